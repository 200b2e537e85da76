// What the routes pass on from other parts of Houserules, as far as the page reads it. docs/formats.md has the rest.

export type Completion = { word: string; category: string; detail: string; doc: string };
export type Hover = { summary: string; doc: string; code: string; hooks: string[] };
export type ReferenceEntry = { topic: string; forms: string[]; meaning: string; is_example: boolean };

export type Counts = Record<string, Record<string, number>>;
export type Position = {
  turn: string | null;
  pieces: Record<string, string>;
  stores: Counts;
  state: { marks?: Counts; piles?: Record<string, string[]>; vars?: Record<string, unknown> };
};

export type Encounter = {
  rule: string;
  other: string;
  why_not: string | null;
  on: string | null;
  moves: { by: string; move: string }[];
  acts: { rule: string; turn: number; what: string }[];
  turns: number[] | null;
  skips: boolean;
  other_order: { moves: { by: string; move: string }[]; first: string; differences: string[] } | null;
};
export type Interplay = { pairs: Encounter[] };

export type Share = { name: string; value: number; interval: [number, number] };
export type Simulation = {
  games: number;
  players: string[];
  results: Share[];
  lengths: Record<string, number>;
  findings: string[];
};
export type Judgement = {
  rule: string | null;
  verdict: "strong" | "weak" | "fair" | "favours_seat" | "no_effect" | "unclear";
  sentence: string;
  findings: string[];
  games: number;
  bot: string;
  even: number;
  is_settled: boolean;
  scores: Share[];
  standing?: Share[];
  clauses?: Share[];
};
export type Tuned = {
  verdict: "found" | "no_value" | "unclear";
  sentence: string;
  findings: string[];
  set: Record<string, string | number>;
  aim: number;
  bot: string;
  curve: Share[];
};
