// The curve, "Try it" and "Other tolerances", which are all about one output of one function.

/** @import { Compiler } from "./compiler.js" */
/** @import { Ladder } from "./ladder.js" */
/** @import { Figures, Job, Outcome, Remark, Replies, View } from "./protocol.js" */
import { Controls } from "./controls.js";
import { byId, element, part, withCode } from "./dom.js";
import { remarkView } from "./remarks.js";
import { SketchView } from "./sketch-view.js";

export class Workbench {
  #compiler;
  #ladder;
  #controls;
  #sketch = new SketchView();
  #curve = byId("curve", HTMLSelectElement);
  #along = byId("along", HTMLSelectElement);
  #chosen = { curve: "", along: "" };
  /** Every output of the last compile. @type {{ figures: Figures, function: number, output: number }[]} */
  #subjects = [];
  /** What was compiled, unless the fields have changed since. @type {Job | undefined} */
  #job;

  /**
   * @param {Compiler} compiler
   * @param {Ladder} ladder
   * @param {() => void} onChange is told when the view changes
   */
  constructor(compiler, ladder, onChange) {
    this.#compiler = compiler;
    this.#ladder = ladder;
    const moved = () => {
      this.#try();
      onChange();
    };
    this.#controls = new Controls(moved);
    this.#curve.addEventListener("input", () => {
      this.#chosen.curve = this.#curve.value;
      this.#showSubject();
      onChange();
    });
    this.#along.addEventListener("input", () => {
      this.#chosen.along = this.#along.value;
      moved();
    });
    part("worst").addEventListener("click", () => {
      const subject = this.#subjects[this.#curve.selectedIndex];
      this.#controls.moveTo(subject?.figures.outputs[subject.output]?.worst ?? []);
    });
  }

  /** @returns {View} */
  get view() {
    return { ...this.#chosen, values: this.#controls.typed };
  }

  set view({ curve, along, values }) {
    this.#chosen = { curve, along };
    this.#controls.typed = values;
  }

  outdate() {
    this.#job = undefined;
    this.#ladder.outdate();
    part("sketch").ariaBusy = part("attempt").ariaBusy = "true";
  }

  /**
   * After an error the last curve stays, dimmed, so that the page does not jump while a formula is being typed.
   * @param {Outcome} outcome
   * @param {Job} job
   */
  show({ functions, script }, job) {
    part("workbench").classList.toggle("stale", functions.length === 0);
    if (functions.length === 0) return this.#withdraw();
    this.#job = job;
    this.#subjects = functions.flatMap((figures, index) =>
      figures.outputs.map((_, output) => ({ figures, function: index, output })),
    );
    const options = functions.flatMap(({ name, outputs }) =>
      outputs.map((output) => {
        const value = `${name}.${output.name}`;
        const label = functions.length === 1 ? output.name : outputs.length === 1 ? name : value;
        return new Option(label, value, false, value === this.#chosen.curve);
      }),
    );
    this.#curve.replaceChildren(...options);
    part("curve-field").hidden = options.length < 2;
    part("nearest").hidden = script !== null;
    part("workbench").hidden = false;
    this.#showSubject();
  }

  #withdraw() {
    this.outdate();
    this.#showAttempt({ rows: [], notes: [], strays: [] });
    this.#ladder.clear();
    part("sketch").ariaBusy = "false";
  }

  #showSubject() {
    const subject = this.#subjects[this.#curve.selectedIndex];
    if (!subject || !this.#job) return;
    const { figures, ...indices } = subject;
    const varying = figures.controls.filter(({ low, high }) => low !== high);
    this.#along.replaceChildren(
      ...varying.map(({ name }) => new Option(name, name, false, name === this.#chosen.along)),
    );
    part("along-field").hidden = varying.length < 2;
    part("worst").hidden = part("sketch").hidden = varying.length === 0;
    part("drawing").hidden = varying.length === 0 && this.#subjects.length === 1;
    this.#controls.show(figures.controls);
    this.#try();
    this.#ladder.update(this.#job, { name: figures.name, ...indices });
  }

  #try() {
    const subject = this.#subjects[this.#curve.selectedIndex];
    if (!subject || !this.#job) return;
    const { figures, ...indices } = subject;
    const along = figures.controls.findIndex(({ name }) => name === this.#along.value);
    this.#compiler.hurry(
      { ask: "try", ...indices, along: along < 0 ? null : along, values: this.#controls.numbers },
      {
        attempt: (attempt) => this.#showAttempt(attempt),
        refusal: ({ severity, message, help }) =>
          this.#showAttempt({ rows: [], notes: [], strays: [] }, { severity, message, help }),
        sketch: (sketch) => this.#sketch.show(sketch),
        marker: (marker) => {
          this.#sketch.mark(marker);
          part("sketch").ariaBusy = "false";
        },
      },
    );
  }

  /**
   * @param {Replies["attempt"]} attempt
   * @param {Remark} [refusal]
   */
  #showAttempt({ rows, notes, strays }, refusal) {
    const lines = rows.map(([name = "", ...values]) =>
      element("tr", {}, [element("th", { scope: "row" }, [name]), ...values.map((text) => element("td", {}, [text]))]),
    );
    part("value-rows").replaceChildren(...lines);
    const warnings = notes.map((note) => element("p", { className: "remark warning" }, withCode(note)));
    part("trial-notes").replaceChildren(...warnings, ...(refusal ? [remarkView(refusal)] : []));
    this.#controls.flag(strays);
    part("attempt").ariaBusy = "false";
  }
}
