// Makes a table of a chosen file, or of columns that are pasted as the formula.

/** @import { Compiler } from "./compiler.js" */
/** @import { Remark, Request } from "./protocol.js" */
import { byId, part } from "./dom.js";
import { remarkView } from "./remarks.js";

/** As on the command line. It only stops a wrong file from filling the memory. */
const MOST_BYTES = 16_000_000;

/**
 * @param {Compiler} compiler
 * @param {{ beforePaste: () => void, onTable: (formula: string, isPasted: boolean) => void }} listeners
 */
export function offerTables(compiler, { beforePaste, onTable }) {
  const formula = byId("formula", HTMLTextAreaElement);
  const chooser = byId("csv", HTMLInputElement);

  /** @param {Remark} remark */
  function refusal({ severity, message, help }) {
    part("table-notes").replaceChildren(remarkView({ severity, message, help }));
    part("table-notes").scrollIntoView({ block: "nearest" });
  }

  /** @param {Request} request */
  function ask(request) {
    compiler.ask(request, { table: (source) => onTable(source, request.ask === "paste"), refusal }, refusal);
  }

  formula.addEventListener("beforeinput", ({ data }) => {
    compiler.cancel();
    part("table-notes").replaceChildren();
    if (!data?.trim().includes("\n")) return;
    beforePaste();
    const { value, selectionStart, selectionEnd } = formula;
    ask({ ask: "paste", text: data, rest: value.slice(0, selectionStart) + value.slice(selectionEnd) });
  });
  chooser.addEventListener("input", () => {
    const [file] = chooser.files ?? [];
    // Otherwise the same file could not be chosen again once it is mended.
    chooser.value = "";
    part("table-notes").replaceChildren();
    if (!file) return;
    /** @param {string} problem */
    const refuse = (problem) => refusal({ severity: "error", message: `${file.name} ${problem}`, help: [] });
    if (file.size > MOST_BYTES) return refuse(`is larger than the limit of ${MOST_BYTES} bytes`);
    // Unlike `file.text()`, it reads the UTF-16 that Excel saves.
    const reader = new FileReader();
    reader.onload = () => ask({ ask: "file", text: String(reader.result), name: file.name });
    reader.onerror = () => refuse("cannot be read");
    reader.readAsText(file);
  });
}
