// Chooses between the user's own formula, the recipes, and the user's edits of them. None overwrites another.

/** @import { Catalogue, Job, Recipe } from "./protocol.js" */
import { byId, element, part, withCode } from "./dom.js";
import { offerSearch } from "./recipe-search.js";
import { recall, store } from "./storage.js";

/** @typedef {Pick<Job, "formula" | "ranges">} Draft */

/** Follows a recipe's name, in the value of the option for its edited text. */
const EDITED = ", edited";

export class RecipePicker {
  #select = byId("recipe", HTMLSelectElement);
  #edits = element("optgroup", { label: "Your edits" });
  /** @type {(Recipe & { about: string })[]} */
  #recipes;
  /** What the user wrote, by the value of its option: "" for their own formula. */
  #drafts = new Map(recall("sessionStorage", "drafts", /** @type {[string, Draft][]} */ ([])));

  /**
   * @param {Catalogue} catalogue
   * @param {(draft: Partial<Draft>) => void} onPick
   */
  constructor({ groups }, onPick) {
    this.#recipes = groups.flatMap(({ about, recipes }) => recipes.map((recipe) => ({ ...recipe, about })));
    this.#select.append(new Option("None", ""));
    for (const { title, recipes } of groups) {
      const options = recipes.map(({ label, name, summary }) =>
        element("option", { value: name, title: summary }, [label]),
      );
      this.#select.append(element("optgroup", { label: title }, options));
    }
    for (const value of this.#drafts.keys()) this.#offer(value);

    const pick = () => {
      const source = this.#recipes.find(({ name }) => name === this.#select.value)?.source;
      onPick(this.#drafts.get(this.#select.value) ?? { formula: source ?? "" });
    };
    this.#select.addEventListener("input", pick);
    offerSearch(groups, (name) => {
      this.#select.value = name;
      pick();
    });
  }

  /**
   * For a formula that comes from elsewhere, and so is no edit of what is shown.
   * @param {Draft} draft
   */
  open({ formula }) {
    this.#select.value = [...this.#drafts].find(([, draft]) => draft.formula === formula)?.[0] ?? "";
  }

  /** @param {Draft} draft */
  follow({ formula, ranges }) {
    const chosen = this.#select.value.replace(EDITED, "");
    const value = this.#recipes.find(({ source }) => source === formula)?.name ?? (chosen && chosen + EDITED);
    const recipe = this.#recipes.find(({ name }) => name === value.replace(EDITED, ""));
    if (value !== recipe?.name) {
      this.#offer(value);
      this.#drafts.set(value, { formula, ranges });
      store("sessionStorage", "drafts", [...this.#drafts]);
    }
    this.#select.value = value;
    part("about").replaceChildren(...(recipe ? withCode(recipe.about) : []));
  }

  /** @param {string} value */
  #offer(value) {
    if ([...this.#select.options].some((option) => option.value === value)) return;
    this.#edits.append(new Option(value, value));
    this.#select.firstChild?.after(this.#edits);
  }
}
