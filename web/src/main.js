// Starts the page, and brings the results and the link up to date as the fields change.

/** @import { Catalogue, Job, Remark, State } from "./protocol.js" */
import { Address } from "./address.js";
import { Compiler, loadModule } from "./compiler.js";
import { part } from "./dom.js";
import { EarlierWork } from "./earlier-work.js";
import { Emitting } from "./emitting.js";
import { Fields } from "./fields.js";
import { Ladder } from "./ladder.js";
import { Measuring } from "./measuring.js";
import { RecipePicker } from "./recipe-picker.js";
import { remarkView } from "./remarks.js";
import { offerTables } from "./tables.js";
import { Workbench } from "./workbench.js";

const MS_AFTER_TYPING = 150;

/**
 * @param {WebAssembly.Module} module
 * @param {Catalogue} catalogue
 */
function runPage(module, catalogue) {
  const fields = new Fields(catalogue);
  const address = new Address((state) => open(state));
  const earlierWork = new EarlierWork((state) => open(state));
  const picker = new RecipePicker(catalogue, replace);
  const compiler = new Compiler(module);
  const workbench = new Workbench(compiler, new Ladder(new Compiler(module), edit), () => address.follow(read()));
  const emitting = new Emitting(compiler, new Compiler(module), workbench);
  const measuring = new Measuring(module);
  let timer = 0;
  let isScriptOutdated = false;

  /** @returns {State} */
  function read() {
    return { ...fields.read(), view: workbench.view };
  }

  /**
   * @param {boolean} affectsScript
   * @param {number} delay
   */
  function refresh(affectsScript, delay = 0) {
    const state = read();
    isScriptOutdated ||= affectsScript;
    if (affectsScript) emitting.outdate(fields.target);
    measuring.outdate(state);
    address.follow(state);
    picker.follow(state.job);
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (isScriptOutdated) emitting.update(state.job, fields.target);
      isScriptOutdated = false;
      measuring.update(state);
    }, delay);
  }

  /** @param {Partial<Job>} change */
  function edit(change) {
    fields.change(change);
    earlierWork.noteEdit();
    refresh(true);
  }

  /**
   * For a change that takes the formula away.
   * @param {Partial<Job>} change
   */
  function replace(change) {
    earlierWork.keep(read());
    fields.change(change);
    refresh(true);
  }

  /** @param {State} state */
  function open(state) {
    earlierWork.keep(read());
    fields.write(state);
    workbench.view = state.view;
    picker.open(state.job);
    refresh(true);
  }

  for (const form of [part("job"), part("own-job")]) {
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", (event) => {
      if (event.target instanceof Element && event.target.closest(".chooser")) return;
      earlierWork.noteEdit();
      refresh(form.id === "job", isKeystroke(event) ? MS_AFTER_TYPING : 0);
    });
  }
  offerTables(new Compiler(module), {
    beforePaste: () => earlierWork.keep(read()),
    onTable: (formula, isPasted) => {
      if (!isPasted) earlierWork.keep(read());
      picker.open({ ...read().job, formula });
      edit({ formula });
    },
  });
  part("plugin").addEventListener("click", () => emitting.savePlugin(fields.read().job));
  addEventListener("pagehide", () => earlierWork.keep(read()));
  open(address.state);
  part("starting").hidden = true;
  part("main").hidden = false;
}

/**
 * Another is likely to follow a keystroke, but not a paste or a choice.
 * @param {Event} event
 */
function isKeystroke(event) {
  return event instanceof InputEvent && (event.data?.length === 1 || event.inputType.startsWith("deleteContent"));
}

/** @param {Remark} remark */
function failToStart(remark) {
  part("starting").replaceChildren(remarkView(remark));
}

try {
  const module = await loadModule();
  const compiler = new Compiler(module);
  /** @param {Catalogue} catalogue */
  const catalogue = (catalogue) => {
    compiler.cancel();
    runPage(module, catalogue);
  };
  compiler.ask({ ask: "catalogue" }, { catalogue }, failToStart);
} catch (error) {
  const help = ["open the page in Chrome, Edge, Firefox or Safari from 2024 or later, with WebAssembly allowed"];
  failToStart({ severity: "error", message: String(error), help });
}
