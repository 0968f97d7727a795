// What passes between the page and the kernel. The Python side is in base.py and its subclasses.

export type Point = number[];
export type Norm = number | "inf";

/** Every command names its target. Those of one gesture are undone together. */
export type Command = { gesture?: string } & (
  | { do: "undo" | "reset" | "fit" | "open" | "clear" }
  | { do: "select" | "delete" | "clone"; id: number }
  | { do: "move"; id: number; to: Point }
  | { do: "rename"; id: number; label: string }
  | { do: "near_clones"; id: number; count: number }
  | { do: "add"; at?: Point }
  | { do: "set_r"; r: number | string }
  | { do: "set_box"; box: Point[] }
  | { do: "set_nu"; nu: number[] }
  | { do: "set_norm"; norm: Norm }
  | { do: "set_rule"; side: number; choice: number | null }
  | { do: "show_axioms"; on: boolean }
  | { do: "open_axiom"; key: string }
  | { do: "open_ready" | "open_example" | "upload"; name: string }
  | { do: "go_to_step"; step: number }
  | { do: "audit"; seconds: number; patience?: number }
  | { do: "throw"; count: number }
  | { do: "rank"; r?: number | string; by?: string; gaps?: string }
  | { do: "attack"; model?: string; copies?: number | string; noise?: number | string }
  | { do: "settle"; option: string; value: unknown }
  | { do: "assign"; name: string; role: string }
  | { do: "use"; knowledge: string[] }
  | { do: "set_group"; task: string; group: string }
  | { do: "select_task"; task: string }
  | { do: "open_tab"; tab: string }
  | { do: "export"; kind: string }
  | { do: "slide"; name: string; index: number }
  | { do: "step"; name: string; by: number }
  | { do: "drag"; name: string; to: Point }
);

/** The part of anywidget's model that we use. Only `get_model` of the manager is promised. */
export interface Model {
  get(name: "_shown"): string;
  on(event: string, listener: (...args: never[]) => void): void;
  off(event: string, listener: (...args: never[]) => void): void;
  send(content: object, callbacks: undefined, buffers: ArrayBuffer[]): void;
  widget_manager?: {
    get_model(id: string): Promise<{ comm_live?: boolean }> | undefined;
    kernel?: { status: string; connectionStatus: string; isDisposed: boolean } | null;
  };
}

export interface Shown {
  answers: Record<string, { number: number; error: string }>;
  canUndo: boolean;
  model: string;
  colours: string[];
  uploadLimit: number;
}

export interface ScenePoint {
  id: number;
  label: string;
  family: number;
  at: Point;
}

/** A scene as its file holds it. */
export interface Scene {
  points: ScenePoint[];
  r: number;
  box: Point[] | null;
  view: Point[];
  selected: number;
  axioms: boolean;
}

/** `index` is the point's place in a pane's lists. */
export type DrawnPoint = ScenePoint & { colour: string; index: number };
export type DrawnScene = Omit<Scene, "points"> & { points: DrawnPoint[] };

export interface Pane {
  title: string;
  settings: string;
  picture: "points" | "discs" | "rings" | "regions" | "graph";
  hasLength: boolean;
  norm: Norm;
  hasBalls?: boolean;
  locality: number;
  weights: number[] | null;
  error: number;
  problem: string;
  regions: Point[][];
  choice?: number;
  nu?: number[] | null;
  before?: Record<number, number> | null;
  estimates?: number[][];
  darts?: Point[][];
}

export interface Reading {
  status: "broken" | "holds" | "idle";
  gap: number | null;
  text: string;
  ids: number[];
  stale: boolean;
}

export interface Axiom {
  key: string;
  number: number;
  name: string;
  statement: string;
  isPromised: boolean;
  readings: Reading[];
}

export interface ReadyScene {
  name: string;
  title: string;
  caption: string;
  slider: string;
  step: number;
  steps: number;
  reading: string;
}

export interface ShownScene extends Shown {
  name: string;
  controls: string[];
  scene: Scene;
  usualR: number;
  /** How many bars there is room for under a picture. */
  rows: number;
  panes: Pane[];
  choices?: { rules: string[]; nu: Record<string, number[]>; ready: Record<string, string> };
  axioms?: Axiom[];
  openAxiom?: string;
  quickest?: number | null;
  ready?: ReadyScene;
  throws?: number;
}

export interface RankedModel {
  name: string;
  plain: { rank: number; score: string };
  weighted: { rank: number; score: string };
}

export interface ShownTable extends Shown {
  tab: string;
  tabs: string[];
  table: string;
  choices: { tables: Record<string, string>; by: string[]; gaps: string[] };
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
    parts: { name: string; text: string; gain: number | null }[];
    story: string;
    worth: string;
    radii: string[][];
  } | null;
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
  tasks: { name: string; role: string; remark: string }[];
  models: Preview["tasks"];
}

export interface Row {
  key: number | string;
  label: string;
  /** The most that the label may show, where its column is narrow. */
  letters?: number;
  value: number;
  uniform: number;
  colour: string;
  kind?: string;
  selected?: boolean;
  remark?: string;
  estimate?: number[];
  /** For a family's total: whether its members are listed. */
  isOpen?: boolean;
}

/** The shapes and labels are those of _plots/drawing.py. */
export interface ShownDiagram extends Shown {
  caption: string;
  code: [text: string, isLit: boolean][];
  sliders: { name: string; label: string; options: number[]; index: number; buttons: string[] }[];
  handles: { name: string; label: string; at: Point; low: Point; high: Point; colour: string }[];
  panels: {
    width: number;
    height: number;
    shapes: {
      points: Point[];
      stroke: string;
      fill: string;
      opacity: number;
      width: number;
      dashed: boolean;
    }[];
    labels: {
      at: Point;
      text: string;
      colour: string;
      anchor: string;
      size: number;
      bold: boolean;
    }[];
  }[];
}
