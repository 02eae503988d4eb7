// A number field and a slider for each input.

/** @import { Control, Row } from "./protocol.js" */
import { element, part } from "./dom.js";

export class Controls {
  /** What the user set, by name. It outlives its input, as a range does. @type {Map<string, string>} */
  #typed = new Map();
  /** @type {{ control: Control, field: HTMLInputElement, slider: HTMLInputElement }[]} */
  #rows = [];
  #onInput;

  /** @param {() => void} onInput */
  constructor(onInput) {
    this.#onInput = onInput;
  }

  get typed() {
    return [...this.#typed];
  }

  /** @param {Row[]} values */
  set typed(values) {
    this.#typed = new Map(values);
    this.#fill();
  }

  /** Null where a field holds no number. */
  get numbers() {
    return this.#rows.map(({ field }) => (Number.isFinite(field.valueAsNumber) ? field.valueAsNumber : null));
  }

  /** @param {Control[]} controls */
  show(controls) {
    // Fields that stay the same keep the focus.
    if (JSON.stringify(controls) === JSON.stringify(this.#rows.map(({ control }) => control))) return;
    this.#rows = controls.map((control, index) => this.#row(control, `control-${index}`));
    const views = this.#rows.map(({ control, field, slider }) => {
      const label = element("label", { htmlFor: field.id }, [control.name]);
      return element("div", { className: "control" }, [label, field, slider]);
    });
    part("controls").replaceChildren(...views);
    this.#fill();
  }

  /** @param {string[]} values one for each control */
  moveTo(values) {
    this.#rows.forEach(({ control }, index) => this.#typed.set(control.name, values[index] ?? ""));
    this.#fill();
    this.#onInput();
  }

  /** @param {boolean[]} strays */
  flag(strays) {
    this.#rows.forEach(({ field }, index) => (field.ariaInvalid = strays[index] ? "true" : null));
  }

  #fill() {
    for (const { control, field, slider } of this.#rows) {
      field.value = slider.value = this.#typed.get(control.name) || control.start;
    }
  }

  /**
   * @param {Control} control
   * @param {string} id
   */
  #row(control, id) {
    const { name, low, high } = control;
    const [min, max, step] = control.slider;
    const field = element("input", { id, type: "number", step: "any" });
    const slider = element("input", { type: "range", ariaLabel: `${name} slider`, min, max, step });
    const take = () => {
      this.#typed.set(name, field.value);
      this.#onInput();
    };
    field.addEventListener("input", () => {
      if (field.value) slider.value = field.value;
      take();
    });
    slider.addEventListener("input", () => {
      const { value, valueAsNumber } = slider;
      field.value = valueAsNumber < Number(low) ? low : valueAsNumber > Number(high) ? high : value;
      take();
    });
    return { control, field, slider };
  }
}
