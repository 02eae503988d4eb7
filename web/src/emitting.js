// Keeps the script and its figures in step with the formula.

/** @import { Compiler } from "./compiler.js" */
/** @import { Workbench } from "./workbench.js" */
/** @import { Job, Outcome, Remark, Replies, Target } from "./protocol.js" */
import { byId, element, part, stepList, withCode } from "./dom.js";
import { markText } from "./editor.js";
import { FiguresView, verdictOn } from "./figures.js";
import { showRanges } from "./ranges.js";
import { flagFields, remarkView } from "./remarks.js";
import { saveFiles } from "./save.js";
import { ScriptView } from "./script-view.js";

export class Emitting {
  #compiler;
  /** A second one, so that asking for a plugin does not end the drawing of the plots. */
  #assembler;
  #script = new ScriptView();
  #figures = new FiguresView(part("figures"));

  #workbench;

  /**
   * @param {Compiler} compiler
   * @param {Compiler} assembler
   * @param {Workbench} workbench it shares `compiler`, which holds what was compiled
   */
  constructor(compiler, assembler, workbench) {
    this.#compiler = compiler;
    this.#workbench = workbench;
    this.#assembler = assembler;
  }

  /** @param {Target} target */
  outdate(target) {
    this.#compiler.cancel();
    this.#assembler.cancel();
    this.#script.outdate(target);
    this.#workbench.outdate();
    this.#setBusy(true);
    markText("formula");
    part("status").textContent = "Compiling…";
    part("plugin-notes").replaceChildren();
  }

  /**
   * @param {Job} job
   * @param {Target} target
   */
  update(job, target) {
    /** @param {Outcome} outcome */
    const show = (outcome) => {
      this.#show(outcome, target);
      this.#workbench.show(outcome, job);
      for (const index of outcome.functions.keys()) {
        this.#compiler.follow({ ask: "plot", function: index }, { plot: (plot) => this.#figures.addPlot(plot) });
      }
    };
    this.#compiler.ask({ ask: "emit", job }, { outline: showOutline, outcome: show }, (crash) =>
      show({ remarks: [crash], functions: [], script: null }),
    );
  }

  /** @param {Job} job */
  savePlugin(job) {
    const notes = part("plugin-notes");
    notes.replaceChildren("Assembling the plugin…");
    /** @param {Remark} remark */
    const refusal = (remark) => notes.replaceChildren(remarkView(remark));
    /** @param {Replies["plugin"]} plugin */
    const plugin = ({ name, bytes, steps }) => {
      saveFiles([{ name, content: new Uint8Array(bytes) }]);
      const title = element("p", {}, withCode(`With \`${name}\` there is nothing to paste:`));
      notes.replaceChildren(element("div", { className: "remark note" }, [title, stepList(steps)]));
    };
    this.#assembler.ask({ ask: "plugin", job }, { plugin, refusal }, refusal);
  }

  /**
   * @param {Outcome} outcome
   * @param {Target} target
   */
  #show({ remarks, functions, script }, target) {
    part("remarks").replaceChildren(...remarks.map(remarkView));
    flagFields(byId("job", HTMLFormElement), remarks);
    markText("formula", remarks);
    this.#script.show(script, target);
    this.#figures.show(functions);
    part("accuracy").hidden = functions.length === 0;
    const failure = functions.length > 0 ? "None: the tolerance cannot be met." : "None until the error is mended.";
    part("status").replaceChildren(
      ...(script ? verdictOn(functions) : [element("span", { className: "missed" }, [failure])]),
    );
    this.#setBusy(false);
  }

  /** @param {boolean} isBusy */
  #setBusy(isBusy) {
    for (const id of ["script", "remarks", "figures", "steps"]) part(id).ariaBusy = String(isBusy);
  }
}

/** @param {Replies["outline"]} outline */
function showOutline({ isExpression, inputs }) {
  part("expression").hidden = !isExpression;
  part("job").classList.toggle("source", !isExpression);
  if (inputs) showRanges(inputs);
}
