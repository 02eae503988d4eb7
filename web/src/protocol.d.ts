// What the page and the module in web/wasm say to each other.

export interface Range {
  name: string;
  type: string;
  from: string;
  to: string;
}

export interface Job {
  formula: string;
  target: string;
  ranges: Range[];
  within: string;
  form: string;
  name: string;
  clamp: boolean;
  natives: boolean;
  loose: boolean;
}

export interface OwnScript {
  text: string;
  bindings: string;
  function: string;
}

/** What "Try it" and the curve are set to. Each is by name, so it outlives a change of the formula. */
export interface View {
  /** An output, as `Function.output`. */
  curve: string;
  along: string;
  /** What was typed for each input. */
  values: Row[];
}

/** Everything that the user has filled in. */
export interface State {
  job: Job;
  own: OwnScript;
  view: View;
}

export type Request =
  | { ask: "catalogue" }
  | { ask: "emit" | "plugin"; job: Job }
  | { ask: "measure"; job: Job; own: OwnScript }
  | { ask: "file"; text: string; name: string }
  | { ask: "paste"; text: string; rest: string }
  | { ask: "ladder"; job: Job; function: number; output: number }
  | { ask: "cost"; job: Job; function: string }
  // These two are about the last `emit`.
  | { ask: "plot"; function: number }
  | { ask: "try"; function: number; output: number; along: number | null; values: (number | null)[] };

/** The body of each kind of reply. */
export interface Replies {
  catalogue: Catalogue;
  outline: { isExpression: boolean; inputs: string[] | null };
  outcome: Outcome;
  plot: { name: string; svg: string };
  plugin: { name: string; bytes: number[]; steps: string[] };
  refusal: Remark;
  /** A whole source. */
  table: string;
  ladder: { about: string; rungs: Rung[] };
  /** The cost and how it is known, or null where there is no script. */
  cost: Row | null;
  /** Each row is an output's name, the script's value, the exact one and their difference. */
  attempt: { rows: string[][]; notes: string[]; strays: boolean[] };
  sketch: Sketch;
  /** Across, and then the height on each line. */
  marker: [number, Place[]] | null;
}

export type Handlers = { [Kind in keyof Replies]?: (body: Replies[Kind]) => void };

export interface Catalogue {
  targets: Target[];
  groups: { title: string; about: string; recipes: Recipe[] }[];
  types: string[];
  functions: string[];
  assumedRange: string;
  defaultTolerance: string;
}

export interface Recipe {
  name: string;
  label: string;
  summary: string;
  source: string;
}

export interface Target {
  name: string;
  games: string;
  /** Each with its label, and the usual one first. */
  forms: Row[];
  /** What starts a comment. */
  comment: string;
  hasPlugin: boolean;
}

export interface Outcome {
  remarks: Remark[];
  functions: Figures[];
  /** Null after an error or a missed tolerance. */
  script: Script | null;
}

export interface Script {
  text: string;
  files: { name: string; text: string }[];
  globals: { name: string; type: string }[];
  steps: string[];
}

export type Row = [string, string];

export interface Figures {
  name: string;
  cost: string;
  assurance: string;
  controls: Control[];
  inputs: Row[];
  /** `worst` has a value for each control. */
  outputs: { name: string; isMet: boolean; assurances: string[]; rows: Row[]; worst: string[] }[];
  choices: Row[];
}

export interface Control {
  name: string;
  low: string;
  high: string;
  start: string;
  slider: [min: string, max: string, step: string];
}

export interface Rung {
  label: string;
  isChosen: boolean;
  change: { formula: string } | { within: string };
}

/** A fraction of an axis, from the left or from the bottom. Null where there is no value. */
export type Place = number | null;

export interface Axis {
  title: string;
  ticks: [place: number, label: string][];
}

export interface Sketch {
  across: Axis;
  up: Axis;
  error: Axis;
  places: number[];
  lines: { name: string; exact: Place[]; script: Place[] }[];
  errors: Place[];
  allowed: [number, number];
  /** Indices of `places`. */
  dots: number[];
}

export interface Remark {
  severity: "error" | "warning" | "note";
  message: string;
  help: string[];
  field?: { id: "formula" | "within" | "name" | "own" | "bindings" } | { id: "range"; input: string };
  place?: { start: number; end: number; line: number; column: number } | null;
}
