// What passes between the course's own widgets and the kernel.

import type { Owned, Point, Shown } from "../../widgets/static/protocol";

export type { Model } from "../../widgets/static/protocol";

/** By name, each slider's index and each handle's place. */
// biome-ignore lint/suspicious/noExplicitAny: only the name says which of the two a value is.
export type DiagramState = Record<string, any>;

/** Drawings that give their lines and their marks as indices into `parts`. See diagram.py. */
export interface Album {
  parts: never[];
  drawings?: { state: DiagramState; caption: string; lines: number; panels: number[][] }[];
}

export interface DiagramSetup {
  alt: string;
  panels: { width: number; height: number }[];
  beside: "code" | "proof" | "";
  sliders: {
    name: string;
    label: string;
    options: (number | string)[];
    buttons: string[];
    start: number;
  }[];
  handles: { name: string; label: string; start: Point; low: Point; high: Point; colour: string }[];
  recorded: Album | null;
}

export interface ShownDiagram extends Owned {
  state: DiagramState;
  answer: Album;
}

export interface ShownPrediction extends Shown {
  ask: string;
  options: string[];
  answer: string;
  reason: string;
  guess: string | null;
}

/** What some answers to an exercise are told. See answers.py. */
export interface Reply {
  hint: string;
  text?: string;
  /** For each number, the ranges in which it may lie. */
  ranges?: number[][][];
}
