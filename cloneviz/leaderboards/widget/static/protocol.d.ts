// What passes between the leaderboard's page and the kernel.

import type { Point, Shown } from "../../../widgets/static/protocol";

export type { Model, Point, Row } from "../../../widgets/static/protocol";

/** Every command names its target. */
export type Command = { data?: ArrayBuffer } & (
  | { do: "undo" | "discard" }
  | { do: "open_example" | "upload" | "upload_groups" | "set_rule"; name: string }
  | { do: "rank"; r?: number | string; by?: string; gaps?: string }
  | { do: "attack"; model?: string; copies?: number | string; noise?: number | string }
  | { do: "settle"; option: string; value: unknown }
  | { do: "assign"; key: RoleKey; role: string }
  | { do: "use"; knowledge: string[] }
  | { do: "set_group"; task: string; group: string }
  | { do: "select_task"; task: string }
  | { do: "select_model"; model: string }
  | { do: "open_tab"; tab: string }
  | { do: "export"; kind: string }
);

export interface RankedModel {
  name: string;
  plain: { rank: number; score: string };
  weighted: { rank: number; score: string };
}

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
  models: RankedModel[];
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
  notes: { text: string; isDoubt: boolean }[];
  problem: string;
  preview: Preview | null;
}

/** How an upload was read. */
export interface Preview {
  sheets: string[];
  headers: string[];
  values: Record<string, unknown>;
  /** `more` counts those that are not listed. */
  tasks: { listed: { key: RoleKey; name: string; role: string; remark: string }[]; more: number };
  models: Preview["tasks"];
}

/** The axis, the name, and how many of that name come before it. */
type RoleKey = [string, string, number];
