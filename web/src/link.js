// The page's state as the part of a link after `#`, which a browser sends to no server.

/** @import { Row, State } from "./protocol.js" */

/** What the page opens on. */
export const EXAMPLE = "formula=sind(angle)&target=mwscript&angle.from=0&angle.to=360";

/** @param {State} state */
export function toFragment({ job, own, view }) {
  const { formula, target, form, within, name } = job;
  const ranges = job.ranges.filter((range) => formula.includes(range.name));
  const entries = [
    ...Object.entries({ target, form, within, name, clamp: job.clamp ? "on" : "", natives: job.natives ? "" : "off" }),
    ...Object.entries({ loose: job.loose ? "on" : "", curve: view.curve, along: view.along }),
    ...view.values
      .filter(([name]) => formula.includes(name.replace(/\..*/, "")))
      .map(([name, text]) => [`at:${name}`, text]),
    ...ranges.flatMap(({ name, ...fields }) => Object.entries(fields).map(([key, text]) => [`${name}.${key}`, text])),
    ...Object.entries({ own: own.text, bindings: own.bindings, function: own.function }),
  ];
  return new URLSearchParams([["formula", formula], ...entries.filter(([, text]) => text)]).toString();
}

/**
 * @param {string} fragment
 * @returns {State}
 */
export function fromFragment(fragment) {
  const given = new Map(new URLSearchParams(fragment));
  if (!given.has("formula")) return fromFragment(EXAMPLE);
  /** @param {string} key */
  const text = (key) => given.get(key) ?? "";
  const names = new Set([...given.keys()].flatMap((key) => key.match(/^\w+(?=\.(?:type|from|to)$)/) ?? []));
  const ranges = [...names].map((name) => {
    return { name, type: text(`${name}.type`), from: text(`${name}.from`), to: text(`${name}.to`) };
  });
  /** @type {Row[]} */
  const values = [...given].flatMap(([key, text]) => (key.startsWith("at:") ? [[key.slice("at:".length), text]] : []));
  return {
    job: {
      formula: text("formula"),
      target: text("target"),
      ranges,
      within: text("within"),
      form: text("form"),
      name: text("name"),
      clamp: text("clamp") === "on",
      natives: text("natives") !== "off",
      loose: text("loose") === "on",
    },
    own: { text: text("own"), bindings: text("bindings"), function: text("function") },
    view: { curve: text("curve"), along: text("along"), values },
  };
}
