// What the user had typed before a recipe, a link, a table or leaving took it away. It outlives the tab.

/** @import { State } from "./protocol.js" */
import { byId, part } from "./dom.js";
import { fromFragment, toFragment } from "./link.js";
import { recall, store } from "./storage.js";

const MOST_KEPT = 50;
const LONGEST_LABEL = 80;

export class EarlierWork {
  #select = byId("earlier", HTMLSelectElement);
  /** As the list shows them. Another tab may have stored more since. @type {string[]} */
  #listed = [];
  #isEdited = false;

  /** @param {(state: State) => void} onOpen */
  constructor(onOpen) {
    this.#select.addEventListener("input", () => {
      const fragment = this.#listed[Number(this.#select.value)];
      if (this.#select.value && fragment) onOpen(fromFragment(fragment));
    });
    part("forget").addEventListener("click", () => this.#save([]));
    this.#list(this.#stored());
  }

  noteEdit() {
    this.#isEdited = true;
    this.#select.value = "";
  }

  /**
   * It is kept only if the user has changed it.
   * @param {State} state
   */
  keep(state) {
    if (!this.#isEdited) return;
    this.#isEdited = false;
    const chosen = this.#select.value && this.#listed[Number(this.#select.value)];
    this.#save([...new Set([toFragment(state), ...this.#stored()])].slice(0, MOST_KEPT));
    if (chosen) this.#select.value = String(this.#listed.indexOf(chosen));
  }

  #stored() {
    return recall("localStorage", "earlier", this.#listed);
  }

  /** @param {string[]} fragments the newest first */
  #save(fragments) {
    let count = fragments.length;
    while (!store("localStorage", "earlier", fragments.slice(0, count)) && count > 1) count--;
    this.#list(fragments);
  }

  /** @param {string[]} fragments */
  #list(fragments) {
    this.#listed = fragments;
    const options = fragments.map((fragment, index) => new Option(labelOf(fromFragment(fragment)), String(index)));
    this.#select.replaceChildren(new Option("Choose one to bring it back", ""), ...options);
    part("earlier-field").hidden = fragments.length === 0;
  }
}

/** @param {State} state */
function labelOf({ job: { formula, target } }) {
  const code = formula.slice(Math.max(formula.search(/^fn /m), 0));
  return `${code.slice(0, LONGEST_LABEL).replace(/\s+/g, " ")} (${target})`;
}
