// "Other tolerances": a button for each rung, whose cost is filled in by a compile of its own.

/** @import { Compiler } from "./compiler.js" */
/** @import { Job, Replies, Rung } from "./protocol.js" */
import { arrange, element, part, withCode } from "./dom.js";

const MOST_REMEMBERED = 64;

export class Ladder {
  #compiler;
  #onChoose;
  /** By label. A button is kept from one ladder to the next, and so is the focus on it. @type {Map<string, HTMLElement>} */
  #buttons = new Map();
  /** By request, since choosing a rung brings up the same ones again. @type {Map<string, Replies["cost"]>} */
  #costs = new Map();

  /**
   * @param {Compiler} compiler
   * @param {(change: Rung["change"]) => void} onChoose
   */
  constructor(compiler, onChoose) {
    this.#compiler = compiler;
    this.#onChoose = onChoose;
  }

  /** A rung holds a copy of the formula, so it cannot be chosen until it is up to date. */
  outdate() {
    this.#compiler.cancel();
    for (const button of this.#buttons.values()) button.ariaDisabled = "true";
    part("ladder").ariaBusy = "true";
  }

  clear() {
    this.#buttons.clear();
    for (const id of ["rungs", "ladder-about"]) part(id).replaceChildren();
    part("ladder").ariaBusy = "false";
  }

  /**
   * @param {Job} job
   * @param {{ name: string, function: number, output: number }} subject
   */
  update(job, { name, ...indices }) {
    this.outdate();
    /** @param {Replies["ladder"]} ladder */
    const ladder = ({ about, rungs }) => {
      if (this.#costs.size > MOST_REMEMBERED) this.#costs.clear();
      this.#buttons = new Map(rungs.map((rung) => [rung.label, this.#button(rung, job, name)]));
      arrange(part("rungs"), [...this.#buttons.values()]);
      part("ladder-about").replaceChildren(...withCode(about));
      part("ladder").ariaBusy = "false";
    };
    this.#compiler.ask({ ask: "ladder", job, ...indices }, { ladder }, ({ message }) => {
      ladder({ about: `There are none to show: ${message}`, rungs: [] });
    });
  }

  /**
   * @param {Rung} rung
   * @param {Job} job
   * @param {string} name of the function
   */
  #button({ label, isChosen, change }, job, name) {
    const button = this.#buttons.get(label) ?? element("button", { type: "button" });
    const text = element("span", { className: "hint" }, ["Compiling…"]);
    button.replaceChildren(element("code", {}, [label]), " ", text);
    button.ariaPressed = String(isChosen);
    button.ariaDisabled = null;
    button.onclick = () => button.ariaDisabled || this.#onChoose(change);

    const request = /** @type {const} */ ({ ask: "cost", job: { ...job, ...change }, function: name });
    const key = JSON.stringify(request);
    /** @param {Replies["cost"]} cost */
    const cost = (cost) => {
      this.#costs.set(key, cost);
      text.className = cost ? "" : "missed";
      text.replaceChildren(
        ...(cost ? [cost[0], element("span", { className: "hint" }, [`, ${cost[1]}`])] : ["cannot be met"]),
      );
    };
    const known = this.#costs.get(key);
    if (known === undefined) this.#compiler.follow(request, { cost });
    else cost(known);
    return button;
  }
}
