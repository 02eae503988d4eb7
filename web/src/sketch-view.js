// Draws the curve above its error, from places that the module has worked out.

/** @import { Axis, Place, Replies, Sketch } from "./protocol.js" */
import { element, part, shape } from "./dom.js";

/** In pixels, from a panel's edge. */
const TICK_GAP = 6;
const TITLE_ABOVE = 8;
const TICKS_BELOW = 15;
const TITLE_BELOW = 31;

export class SketchView {
  #marker = shape("svg", { class: "marker", overflow: "visible" });

  /** @param {Sketch} sketch */
  show({ across, up, error, places, lines, errors, allowed, dots }) {
    const curves = lines.map(({ exact, script }, index) =>
      shape("g", { class: `line-${index}` }, [
        shape("path", { class: "exact", d: lineThrough(places, exact) }),
        shape("path", { class: "script", d: lineThrough(places, script) }),
        shape("path", {
          class: "dots",
          d: dots.map((at) => lineThrough(places.slice(at, at + 1), exact.slice(at))).join(""),
        }),
      ]),
    );
    const [bottom, top] = allowed;
    const band = shape("rect", { class: "allowed", x: 0, y: 1 - top, width: 1, height: top - bottom });
    const upper = panelOf(across, up, curves);
    const lower = panelOf(across, error, [band, shape("path", { class: "errors", d: lineThrough(places, errors) })]);
    this.#marker.replaceChildren();
    upper.append(this.#marker);
    const below = { y: "100%", "text-anchor": "middle" };
    lower.append(
      ...across.ticks.map(([x, label]) => shape("text", { ...below, x: percent(x), dy: TICKS_BELOW }, [label])),
      shape("text", { ...below, class: "title", x: "50%", dy: TITLE_BELOW }, [across.title]),
    );

    const ariaLabel = `Curve of ${up.title} against ${across.title}, above its error`;
    const picture = element("div", { role: "img", ariaLabel }, [upper, lower]);
    const lengths = [...up.ticks, ...error.ticks].map(([, label]) => label.length);
    picture.style.setProperty("--label-length", String(Math.max(...lengths)));
    const names = lines.map(({ name }, index) => element("code", { className: `line-${index}` }, [name]));
    const key = "The thin line is the script, and the pale one is exact. Errors in the green band are allowed.";
    part("sketch").replaceChildren(picture, element("p", { className: "hint" }, [...(lines[1] ? names : []), key]));
  }

  /** @param {Replies["marker"]} marker */
  mark(marker) {
    if (!marker) return this.#marker.replaceChildren();
    const [x, heights] = [percent(marker[0]), marker[1]];
    const points = heights.flatMap((y, index) =>
      y === null || y < 0 || y > 1
        ? []
        : [shape("circle", { class: `line-${index}`, cx: x, cy: percent(1 - y), r: 6 })],
    );
    this.#marker.replaceChildren(shape("line", { x1: x, x2: x, y1: 0, y2: "100%" }), ...points);
  }
}

/**
 * @param {Axis} across
 * @param {Axis} up
 * @param {Element[]} content in a unit square
 */
function panelOf(across, up, content) {
  const beside = { x: -TICK_GAP, "text-anchor": "end", "dominant-baseline": "central" };
  return shape("svg", { class: "panel", "aria-hidden": "true" }, [
    ...across.ticks.map(([x]) => shape("line", { x1: percent(x), x2: percent(x), y1: 0, y2: "100%" })),
    ...up.ticks.flatMap(([y, label]) => [
      shape("line", { x1: 0, x2: "100%", y1: percent(1 - y), y2: percent(1 - y) }),
      shape("text", { ...beside, y: percent(1 - y) }, [label]),
    ]),
    shape("text", { class: "title", y: -TITLE_ABOVE }, [up.title]),
    shape("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, content),
  ]);
}

/**
 * It has a gap wherever there is no height. A stretch starts with a line of no length, which shows a lone point.
 * @param {number[]} places
 * @param {Place[]} heights
 */
function lineThrough(places, heights) {
  const steps = places.map((x, index) => {
    const y = heights[index] ?? null;
    if (y === null) return "";
    const point = `${x} ${(1 - y).toFixed(4)}`;
    return (heights[index - 1] ?? null) === null ? `M${point}L${point}` : `L${point}`;
  });
  return steps.join("");
}

/** @param {number} fraction */
function percent(fraction) {
  return `${(100 * fraction).toFixed(2)}%`;
}
