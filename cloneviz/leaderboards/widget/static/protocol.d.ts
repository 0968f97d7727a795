// What passes between the leaderboard's page and the kernel.

import type { Point, Shown } from "../../../widgets/static/protocol";

export type { Model, Point, Row } from "../../../widgets/static/protocol";

/** Every command names its target. */
export type Command = { data?: ArrayBuffer } & (
  | { do: "undo" | "discard" }
  | { do: "open_example" | "upload" | "upload_groups" | "set_rule"; name: string }
  | { do: "rank"; r?: number | string; by?: string; gaps?: string }
  | { do: "attack"; model?: string; copies?: number | string; noise?: number | string }
  | { do: "settle"; answer: Answer }
  | { do: "use"; knowledge: string[] }
  | { do: "set_group"; task: string; group: string }
  | { do: "select_task"; task: string }
  | { do: "select_model"; model: string }
  | { do: "open_tab"; tab: string }
  | { do: "export"; kind: string }
);

/** Arguments of `read_scores`, which are added to those that were given before. */
export type Answer = Record<string, unknown>;

export interface ShownTable extends Shown {
  canUndo: boolean;
  colours: string[];
  uploadLimit: number;
  tab: string;
  /** The tabs and the controls that this figure shows. */
  tabs: string[];
  controls: string[];
  table: string;
  rule: string;
  /** What the rule calls r, if it uses it. */
  length: string;
  choices: {
    tables: Record<string, string>;
    rules: Record<string, string>;
    by: string[];
    gaps: string[];
  };
  r: number;
  usualR: number;
  by: string;
  gaps: string | null;
  tasks: string[];
  weights: number[];
  map: Point[];
  task: number;
  group: string;
  ifDropped: string;
  /** Of "errors" and "groups": those that the table has, and those that the weights use. */
  known: string[];
  used: string[];
  why: {
    model: string;
    /** `change` is the length of the bar, and is 0 for the totals. */
    parts: { name: string; text: string; change: number }[];
    isLowerBetter: boolean;
    story: string;
    worth: string;
    radii: string[][];
  } | null;
  hasVoters: boolean;
  private: number;
  partners: number[][];
  /** Each model's name and plain rank. */
  models: [string, number][];
  /** The two rankings, as HTML. */
  chart: string;
  unlisted: string;
  attack: {
    model: string;
    task: string;
    copies: number;
    mostCopies: number;
    noise: number;
    remark: string;
    /** The model's rank before and after, then its best task's weight before and after. */
    cards: Record<string, number[]>;
  };
  notes: { text: string; isDoubt: boolean; answers: { text: string; answer: Answer }[] }[];
  /** The name of an upload that gives no table yet. The notes then say why. */
  unread: string;
  preview: Preview | null;
}

/** How an upload was read. */
export interface Preview {
  given: { text: string; option: string }[];
  missing: string;
  encoding: string;
  columns: { name: string; role: string; reason: string; canName: boolean }[];
  rows: { name: string; role: string; cells: string[] }[];
}
