// Finds recipes by the words of their names and comments.

/** @import { Catalogue, Recipe } from "./protocol.js" */
import { byId, element, part } from "./dom.js";

const MOST_FOUND = 8;
/** Shorter words, such as "to", count only when there is no other. */
const SHORTEST_WORD = 3;
/** What a word counts for in a recipe's name, its summary, the rest of its text, and its group's title and comment. */
const WEIGHTS = [8, 4, 2, 1];

/**
 * @param {Catalogue["groups"]} groups
 * @param {(name: string) => void} onPick
 */
export function offerSearch(groups, onPick) {
  const box = byId("search", HTMLInputElement);
  // The last of a group is all of it.
  const entries = groups.flatMap(({ title, about, recipes }) =>
    recipes.slice(0, -1).map((recipe) => {
      const texts = [recipe.name, recipe.summary, recipe.source, `${title} ${about}`];
      return { recipe, words: texts.map(wordsOf) };
    }),
  );

  /** @param {Recipe} recipe */
  function item({ name, summary }) {
    const onclick = () => {
      box.value = "";
      list();
      onPick(name);
      part("recipe").focus();
    };
    const text = [element("strong", {}, [name]), " ", element("span", { className: "hint" }, [summary])];
    return element("li", {}, [element("button", { type: "button", onclick }, text)]);
  }

  function list() {
    const typed = wordsOf(box.value);
    const long = typed.filter((word) => word.length >= SHORTEST_WORD);
    const stems = (long.length > 0 ? long : typed).map((word) => word.replace(/(?<=\w{4})(ing|e?s|e)$/, ""));
    const scored = entries.map(({ recipe, words }) => ({ recipe, score: scoreOf(words, stems) }));
    const found = scored.filter(({ score }) => score > 0).sort((one, other) => other.score - one.score);
    part("found").replaceChildren(...found.slice(0, MOST_FOUND).map(({ recipe }) => item(recipe)));
    part("found").hidden = found.length === 0;
    const count = found.length > MOST_FOUND ? `The best ${MOST_FOUND} of ${found.length}:` : `${found.length} found:`;
    const none = box.value.trim() && "No recipe has those words. Try others, or write your own formula.";
    part("found-count").textContent = found.length > 0 ? count : none;
  }

  box.addEventListener("input", list);
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter") part("found").querySelector("button")?.click();
  });
}

/**
 * `LeadTarget` gives "leadtarget", "lead" and "target".
 * @param {string} text
 */
function wordsOf(text) {
  const words = [text, text.replace(/(?<=[a-z])(?=[A-Z])/g, " ")].join(" ").toLowerCase();
  return [...new Set(words.match(/[\p{L}\d]+/gu))];
}

/**
 * Each stem counts once, where it first starts a word.
 * @param {string[][]} words
 * @param {string[]} stems
 */
function scoreOf(words, stems) {
  const places = stems.map((stem) => words.findIndex((some) => some.some((word) => word.startsWith(stem))));
  return places.reduce((score, place) => score + (WEIGHTS[place] ?? 0), 0);
}
