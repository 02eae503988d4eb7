// The fields that the user fills in: their choices, and their values as one state.

/** @import { Catalogue, Job, State, Target } from "./protocol.js" */
import { byId, part, toast } from "./dom.js";
import { offerTypes, readRanges, writeRanges } from "./ranges.js";

export class Fields {
  #formula = byId("formula", HTMLTextAreaElement);
  #target = byId("target", HTMLSelectElement);
  #within = byId("within", HTMLInputElement);
  #form = byId("form", HTMLSelectElement);
  #name = byId("name", HTMLInputElement);
  #clamp = byId("clamp", HTMLInputElement);
  #natives = byId("natives", HTMLInputElement);
  #loose = byId("loose", HTMLInputElement);
  #own = byId("own", HTMLTextAreaElement);
  #bindings = byId("bindings", HTMLInputElement);
  #function = byId("function", HTMLInputElement);

  #targets;

  /** @param {Catalogue} catalogue */
  constructor({ targets, types, functions, assumedRange, defaultTolerance }) {
    this.#targets = targets;
    this.#target.append(...targets.map(({ games, name }) => new Option(games, name)));
    offerTypes(types);
    this.#within.placeholder = defaultTolerance;
    part("assumed").textContent = assumedRange;
    part("functions").textContent = functions.join(" ");

    this.#target.addEventListener("input", () => this.#offerForms(""));
  }

  get target() {
    return /** @type {Target} */ (this.#targets[this.#target.selectedIndex]);
  }

  /** @returns {Omit<State, "view">} */
  read() {
    return {
      job: {
        formula: this.#formula.value,
        target: this.#target.value,
        ranges: readRanges(),
        within: this.#within.value,
        form: this.#form.value,
        name: this.#name.value,
        clamp: this.#clamp.checked,
        natives: this.#natives.checked,
        loose: this.#loose.checked,
      },
      own: { text: this.#own.value, bindings: this.#bindings.value, function: this.#function.value },
    };
  }

  /** @param {State} state */
  write({ job, own }) {
    const index = this.#targets.findIndex(({ name }) => name === job.target);
    if (index < 0) toast("The link names no target that this page has. Choose one.");
    this.#target.selectedIndex = Math.max(index, 0);
    this.#offerForms(job.form);
    this.#formula.value = job.formula;
    writeRanges(job.ranges);
    this.#within.value = job.within;
    this.#name.value = job.name;
    this.#clamp.checked = job.clamp;
    this.#natives.checked = job.natives;
    this.#loose.checked = job.loose;
    this.#own.value = own.text;
    this.#bindings.value = own.bindings;
    this.#function.value = own.function;
  }

  /** @param {Partial<Pick<Job, "formula" | "ranges" | "within">>} change */
  change({ formula = this.#formula.value, ranges, within = this.#within.value }) {
    this.#formula.value = formula;
    this.#within.value = within;
    if (ranges) writeRanges(ranges);
  }

  /** @param {string} chosen */
  #offerForms(chosen) {
    const options = this.target.forms.map(([form, label]) => new Option(label, form, false, form === chosen));
    this.#form.replaceChildren(...options);
  }
}
