// What passes between the page and the kernel. The Python side is in base.py and its subclasses.

import type { Controls } from "./controls.js";
import type { Attributes } from "./dom.js";
import type { Line } from "./line.js";
import type { SceneStore } from "./scene_store.js";

export type Point = number[];
export type Norm = number | "inf";

/** The part of anywidget's model that we use. Only `get_model` of the manager is promised. */
export interface Model {
  get(name: "_shown" | "_setup" | "_esm" | "_css"): string;
  on(event: string, listener: (...args: never[]) => void): void;
  off(event: string, listener: (...args: never[]) => void): void;
  send(content: object, callbacks: undefined, buffers: ArrayBuffer[]): void;
  set(name: "_edits", value: number): void;
  save_changes(): void;
  widget_manager?: {
    get_model(id: string): Promise<{ comm_live?: boolean }> | undefined;
    kernel?: { status: string; connectionStatus: string; isDisposed: boolean } | null;
    context?: { path: string };
  };
}

/** What every widget publishes. A receipt is for the last message from one page. */
export interface Shown {
  model: string;
  receipts: Record<string, { number: number; error: string }>;
}

/** What a widget publishes whose state the page owns. The answer is for that very state. */
export interface Owned extends Shown {
  state: unknown;
  answer: unknown;
  author: string;
  revision: number;
  /** Whether an observer has changed the state that its author sent. */
  isAmended: boolean;
}

/** What the frame and the controls need of a widget's state. */
export interface AnyStore {
  state: unknown;
  line: Line<Shown>;
  listeners: Set<(error?: string, cause?: Element) => void>;
  canUndo: boolean;
  isInStep: boolean;
  apply(action: unknown, how: { cause?: Element; gesture?: string }): void;
  undo(): void;
  awaits(control: Element): boolean;
  catchUp(): void;
}

// The Explorer and the darts

export interface ScenePoint {
  id: number;
  label: string;
  family: number;
  at: Point;
}

/** `function` is the index of a user's own function among those that Python has seen. */
export interface Rule {
  name: string;
  nu?: number[];
  own?: boolean;
  function?: number;
}

export interface Scene {
  points: ScenePoint[];
  r: number;
  rules: Rule[];
  box: Point[] | null;
  view: Point[];
  selected: number;
  axioms: boolean;
  norm: Norm;
  /** The names of the coordinates, if they have any. */
  axes?: string[];
}

/** The page's state. Undo is a list of these. */
export interface Figure {
  scene: Scene;
  /** What Reset goes back to. */
  start: Scene;
  startReady: Ready | null;
  ready: Ready | null;
  /** Names the piece of work that this state belongs to, for the browser's storage. */
  work: string;
  /** How many scenes code had assigned when this state began. */
  assigned: number;
  step: number;
  show: string;
  /** The key of the axiom that is open. */
  axiom: string;
  throws: number;
  clears: number;
  /** Settings of rules that are not on show, for when they come back. */
  spareNu: number[];
  spareBox: Point[] | null;
}

export type Edit = (figure: Figure) => Figure;
export type SceneControls = Controls<SceneStore>;

export interface Frame {
  points: [id: number, label: string, family: number, at: Point][];
  growth: Point[] | null;
  box: Point[];
  /** Only a story that changes the radius has one. */
  r: number | null;
  selected: number;
  reading: string;
}

export interface Ready {
  name: string;
  title: string;
  caption: string;
  slider: string;
  /** The key of the axiom that it opens on, and the scene at its first step. */
  axiom: string;
  scene: Scene;
  compares: boolean;
  view: Point[];
  frames: Frame[];
  framesByNorm: Record<string, Frame[]>;
}

export interface About {
  title: string;
  picture: "points" | "discs" | "rings" | "regions" | "graph" | "links";
  /** What the rule calls r, if it uses it. */
  length: string;
  /** In units of r. */
  locality: number;
  takesNu: boolean;
  takesNorm: boolean;
}

export interface Limits {
  points: number;
  coordinates: number;
  labelLength: number;
  fileBytes: number;
  smallest: number;
  largest: number;
  throws?: number;
}

export interface SceneSetup {
  /** What the reader of a file of points had to say. */
  notes?: string[];
  name: string;
  controls: string[];
  /** Whether the name is that of a notebook's cell, which no other figure anywhere has. */
  isNamedByCell: boolean;
  start: Scene;
  /** The name of the ready scene that `start` belongs to, if any. */
  startReady: string;
  assigned: number;
  undoSteps: number;
  notUndone: string[];
  rules: Record<string, About>;
  ownRules: Rule[];
  shapesOfNu: Record<string, number[]>;
  colours: string[];
  limits: Limits;
  /** Only the darts have one. */
  seed?: number;
  axioms?: Axiom[];
  stories?: Record<string, Ready>;
  template?: string;
  /** The id of the prediction for whose guess the verdicts wait. */
  waitsFor?: string;
  /** What an exercise asks of the scene: a measure, a hint, and the least and greatest value. */
  demands?: [string, string, number, number][];
}

export type Settings = Pick<Scene, "r" | "norm" | "box">;

/** What one rule makes of a scene. The lists are in the order of its points. */
export interface Weighing {
  weights?: number[];
  error?: number;
  /** Why the rule gave no weights. */
  problem?: string;
  regions?: Point[][];
  /** The ids of two points, and the share of a ball that lies in both of theirs. */
  links?: number[][];
  /** By id, the weights in a scene that this one is compared with. */
  was?: Record<number, number>;
  isStale?: boolean;
  /** Why Python has not answered. */
  note?: string;
}

export type WeighAll = (scenes: Point[][]) => Promise<Weighing[]>;

export interface ShownScene extends Owned {
  state: Pick<Figure, "scene" | "step" | "show" | "axiom" | "throws" | "clears"> & {
    ready: string;
  };
  /** A pane is null if the page can weigh it. */
  answer: { panes?: (Weighing | null)[] };
  /** To the newest request: a list of weighings, or the places and the report of an attack. */
  reply?: { id: string; value: unknown } | null;
}

// The axioms. experiments/bench.js explains the words.

export interface Axiom {
  key: string;
  number: number;
  name: string;
  statement: string;
  isPromised: boolean;
}

/** It has one verdict for each rule. */
export type OpenAxiom = Axiom & { verdicts: Verdict[] };

/** Either a `pair` of the points should weigh the same, or they should weigh what they did `before`. */
export interface Comparison {
  points: ScenePoint[];
  pair?: number[];
  before?: ScenePoint[];
  /** The points that are new count for this one. */
  original?: number;
  /** If not all the points count, those that do. */
  watched?: number[];
  spot?: Point[];
}

export interface Gap {
  comparison: Comparison;
  ids: number[];
  values: number[];
  size: number;
  noise: number;
  isOpen: boolean;
  weights: number[];
  error: number;
  was?: Map<number, number>;
}

export interface Experiment {
  story: string;
  at: (delta: number) => Comparison;
  /** The δ at which its scene is the one on screen. */
  now?: number;
  /** How many clones it adds, if more than one. */
  clones?: number;
}

/** In these points, the weights jump when this one moves along this way. */
export interface Jump {
  points: ScenePoint[];
  point: ScenePoint;
  way: number[];
}

export interface Step {
  value: number;
  gap: Gap;
}

export interface Curve {
  story: string;
  axis: string;
  isLog: boolean;
  steps: Step[];
  /** The index of the step that the verdict speaks of. */
  shown: number;
  now?: number;
  /** g_r's gap is at most δ times this. */
  slope?: number;
}

export interface Verdict {
  status: "broken" | "holds" | "idle";
  text: string;
  ids: number[];
  gap?: number;
  curve?: Curve;
  /** The ids of each point and of the one whose place it takes. */
  arrows?: number[][];
  isStale?: boolean;
}

// What is drawn

/** `index` is the point's place in a pane's lists. */
export type DrawnPoint = ScenePoint & { colour: string; index: number; familySize: number };
export type DrawnScene = Omit<Scene, "points"> & { points: DrawnPoint[] };

export interface Pane extends About, Weighing {
  isFlat: boolean;
  takesVoters: boolean;
  settings: string;
  norm: Norm;
  estimates?: number[][];
  darts?: Point[][];
}

/** All that one rule's pane shows. With a `step`, the scene is that of an experiment. */
export interface Content {
  rule: Rule;
  scene: DrawnScene;
  pane: Pane;
  show: string;
  marked: number[];
  axiom?: OpenAxiom;
  verdict?: Verdict;
  step?: Step;
  /** Whether the experiment stays when the pointer leaves its curve. */
  isKept: boolean;
}

/** Where the bars end, the landscape's contour levels, and the top of the curves. */
export interface Scales {
  bars: number;
  levels: number[];
  gap: number;
}

/** Voters who all vote for `point` and for the same others, or several such cells of one depth. */
export interface Cell {
  point: DrawnPoint;
  depth: number;
  members?: DrawnPoint[];
  keys: number[];
  area: number;
}

/** A landscape's samples, row by row from the lower left corner. */
export interface Grid {
  extent: Point[];
  columns: number;
  rows: number;
  values: Float64Array;
}

export interface Marks {
  shapes: Attributes[];
  tags: Attributes[];
}

export interface Row {
  key: number | string;
  label: string;
  /** The label as it is shown. */
  name?: string;
  value: number;
  was?: number;
  pieces?: { value: number; depth: number; isLit: boolean }[];
  /** Whether the pieces make up the whole bar. */
  isBuilt?: boolean;
  uniform: number;
  colour: string;
  kind?: string;
  selected?: boolean;
  remark?: string;
  estimate?: number[];
  /** For a family's total: whether its members are listed. */
  isOpen?: boolean;
}
