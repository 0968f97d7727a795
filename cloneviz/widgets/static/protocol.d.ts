// What passes between the page and the kernel. The Python side is in base.py and its subclasses.

import type { Controls } from "./controls.js";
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
  compares: boolean;
  view: Point[];
  frames: Frame[];
  framesByNorm: Record<string, Frame[]>;
}

export interface About {
  title: string;
  picture: "points" | "discs" | "rings" | "regions" | "graph";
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
  name: string;
  controls: string[];
  start: Scene;
  assigned: number;
  undoSteps: number;
  notUndone: string[];
  rules: Record<string, About>;
  ownRules: Rule[];
  shapesOfNu: Record<string, number[]>;
  colours: string[];
  limits: Limits;
  /** A ready scene's answers at each step, for each of these scenes' settings. */
  recorded: { ready: string; scene: Scene; answers: Answer[] }[] | null;
  hasDarts?: boolean;
  axioms?: Omit<Axiom, "readings">[];
  readyTitles?: Record<string, string>;
  ready?: Ready | null;
  template?: string;
}

/** What one rule makes of a scene. The lists are in the order of its points. */
export interface Weighing {
  weights?: number[];
  error?: number;
  /** Why the rule gave no weights. */
  problem?: string;
  regions?: Point[][];
  /** By family, the weight without clones. */
  before?: Record<number, number> | null;
  isStale?: boolean;
  /** Why Python has not answered. */
  note?: string;
}

export interface Reading {
  status: "broken" | "holds" | "idle";
  gap: number | null;
  text: string;
  ids: number[];
  stale?: boolean;
}

export interface Answer {
  panes?: Weighing[];
  /** By axiom, one for each rule. */
  readings?: Record<string, Reading[]>;
  /** The seconds that the quickest of the stale readings should take. */
  quickest?: number | null;
  /** What the attack found, if one led to this scene. */
  report?: string;
  estimates?: number[][];
  darts?: Point[][];
}

export interface ShownScene extends Owned {
  state: Pick<Figure, "scene" | "step" | "axiom" | "throws" | "clears"> & { ready: string };
  answer: Answer;
}

export interface Axiom {
  key: string;
  number: number;
  name: string;
  statement: string;
  isPromised: boolean;
  testsSelection: boolean;
  readings: Reading[];
}

/** `index` is the point's place in a pane's lists. */
export type DrawnPoint = ScenePoint & { colour: string; index: number; familySize: number };
export type DrawnScene = Omit<Scene, "points"> & { points: DrawnPoint[] };

export interface Pane extends About, Weighing, Pick<Answer, "estimates" | "darts"> {
  settings: string;
  norm: Norm;
  areEstimatesStale?: boolean;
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
