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
}

export interface OwnScript {
  text: string;
  bindings: string;
  function: string;
}

/** Everything that the user has filled in. */
export interface State {
  job: Job;
  own: OwnScript;
}

export type Request =
  { ask: "catalogue" } | { ask: "emit" | "plugin"; job: Job } | { ask: "measure"; job: Job; own: OwnScript };

/** The body of each kind of reply. */
export interface Replies {
  catalogue: Catalogue;
  outline: { isExpression: boolean; inputs: string[] | null };
  outcome: Outcome;
  plot: { name: string; svg: string };
  plugin: { name: string; bytes: number[]; steps: string[] };
  refusal: Remark;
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
  inputs: Row[];
  outputs: { name: string; isMet: boolean; rows: Row[] }[];
  choices: Row[];
}

export interface Remark {
  severity: "error" | "warning" | "note";
  message: string;
  help: string[];
  field?: { id: "formula" | "within" | "name" | "own" | "bindings" } | { id: "range"; input: string };
  place?: { start: number; end: number; line: number; column: number } | null;
}
