// A row of fields for each input of a bare expression.

/** @import { Range } from "./protocol.js" */
import { arrange, element, part } from "./dom.js";

/**
 * A row outlives its input, so that a range survives while the formula is being retyped.
 * @type {Map<string, { row: HTMLElement, type: HTMLSelectElement, from: HTMLInputElement, to: HTMLInputElement }>}
 */
const rangeRows = new Map();
/** @type {string[]} */
let inputTypes = [];

/** @param {string[]} types */
export function offerTypes(types) {
  inputTypes = types;
}

/** @returns {Range[]} those that have been filled in */
export function readRanges() {
  return [...rangeRows]
    .map(([name, { type, from, to }]) => ({ name, type: type.value, from: from.value, to: to.value }))
    .filter(({ type, from, to }) => type !== inputTypes[0] || from || to);
}

/** @param {Range[]} ranges */
export function writeRanges(ranges) {
  rangeRows.clear();
  showRanges([]);
  for (const range of ranges) addRow(range);
}

/** @param {string[]} names */
export function showRanges(names) {
  const rows = names.map((name) => (rangeRows.get(name) ?? addRow({ name, type: "", from: "", to: "" })).row);
  arrange(part("ranges"), rows);
  part("inputs").hidden = names.length === 0;
}

/** @param {string} name */
export function rangeFields(name) {
  const fields = rangeRows.get(name);
  return fields ? [fields.from, fields.to] : [];
}

/** @param {Range} range */
function addRow(range) {
  const { name } = range;
  const options = inputTypes.map((type) => new Option(type, type, false, type === range.type));
  const type = element("select", { ariaLabel: `${name} type` }, options);
  const from = element("input", { ariaLabel: `${name} from`, placeholder: "lowest", value: range.from });
  const to = element("input", { ariaLabel: `${name} to`, placeholder: "highest", value: range.to });
  const fitToType = () => (from.disabled = to.disabled = type.value === "bool");
  type.addEventListener("input", fitToType);
  fitToType();
  const cells = [element("code", {}, [name]), type, from, element("span", {}, ["to"]), to];
  const fields = { row: element("div", { className: "range" }, cells), type, from, to };
  rangeRows.set(name, fields);
  return fields;
}
