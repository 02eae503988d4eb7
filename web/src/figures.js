// The measured errors, the operation count and the plots.

/** @import { Figures, Replies, Row } from "./protocol.js" */
import { element } from "./dom.js";

export class FiguresView {
  #holder;
  /** @type {Map<string, HTMLElement>} */
  #plots = new Map();

  /** @param {HTMLElement} holder */
  constructor(holder) {
    this.#holder = holder;
  }

  /** @param {Figures[]} functions */
  show(functions) {
    for (const image of this.#holder.querySelectorAll("img")) URL.revokeObjectURL(image.src);
    this.#plots.clear();
    const views = functions.map(({ name, cost, inputs, outputs, choices }) => {
      const plot = element("figure", {}, [element("p", { className: "hint" }, ["Drawing the plot…"])]);
      this.#plots.set(name, plot);
      const details = [...inputs.map(([input, range]) => /** @type {Row} */ ([input, `in ${range}`])), ...choices];
      return element("div", { className: "function" }, [
        element("h3", {}, [`${name}: ${cost}`]),
        element("div", { className: "outputs" }, outputs.map(outputView)),
        plot,
        element("details", { hidden: details.length === 0 }, [
          element("summary", {}, ["Ranges and methods"]),
          rowsView(details),
        ]),
      ]);
    });
    this.#holder.replaceChildren(...views);
  }

  /**
   * As an image, an SVG can run nothing and load nothing, whatever text it holds.
   * @param {Replies["plot"]} plot
   */
  addPlot({ name, svg }) {
    const src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    this.#plots.get(name)?.replaceChildren(element("img", { src, alt: `Plot of the error of ${name}` }));
  }
}

/**
 * One line on the cost and the tolerances.
 * @param {Figures[]} functions
 */
export function verdictOn(functions) {
  const [first, second] = functions;
  const isMet = functions.every(({ outputs }) => outputs.every((output) => output.isMet));
  const assurances = isMet ? ` (${[...new Set(functions.map(({ assurance }) => assurance))].join(" or ")})` : "";
  return [second ? `${functions.length} functions` : (first?.cost ?? ""), ", ", metOrMissed(isMet), assurances];
}

/** @param {boolean} isMet */
function metOrMissed(isMet) {
  return element("span", { className: isMet ? "met" : "missed" }, [isMet ? "within tolerance" : "out of tolerance"]);
}

/** @param {Figures["outputs"][number]} output */
function outputView({ name, isMet, assurances, rows }) {
  return element("div", {}, [
    element("p", {}, [element("code", {}, [name]), " is ", metOrMissed(isMet)]),
    ...assurances.map((sentence) => element("p", {}, [sentence])),
    rowsView(rows),
  ]);
}

/** @param {Row[]} rows */
function rowsView(rows) {
  const cells = rows.flatMap(([label, text]) => [element("dt", {}, [label]), element("dd", {}, [text])]);
  return element("dl", {}, cells);
}
