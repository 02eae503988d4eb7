// The compiler in a worker, where a newer request ends the one before it.

/** @import { Handlers, Remark, Request } from "./protocol.js" */
import { byId } from "./dom.js";

/** Unpacks the module that is embedded in the page. */
export async function loadModule() {
  const packed = Uint8Array.from(atob(byId("wasm", HTMLScriptElement).text), (byte) => byte.charCodeAt(0));
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}

export class Compiler {
  static #source = URL.createObjectURL(
    new Blob([/** @type {HTMLScriptElement} */ (document.getElementById("worker")).text], { type: "text/javascript" }),
  );

  #module;
  /** @type {Worker | undefined} */
  #worker;
  #isBusy = false;
  /** @type {{ request: Request, handlers: Handlers }[]} */
  #waiting = [];
  /** @type {(remark: Remark) => void} */
  #onCrash = () => {};

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#module = module;
  }

  /**
   * @param {Request} request
   * @param {Handlers} handlers
   * @param {(remark: Remark) => void} onCrash
   */
  ask(request, handlers, onCrash) {
    this.cancel();
    this.#onCrash = onCrash;
    this.#send(request, handlers);
  }

  /**
   * Asks once the requests before it are answered, so that it can build on them.
   * @param {Request} request
   * @param {Handlers} handlers
   */
  follow(request, handlers) {
    this.#waiting.push({ request, handlers });
    this.#sendNext();
  }

  /**
   * The same, but ahead of those that wait, and in place of any of its kind.
   * @param {Request} request
   * @param {Handlers} handlers
   */
  hurry(request, handlers) {
    this.#waiting = [{ request, handlers }, ...this.#waiting.filter((other) => other.request.ask !== request.ask)];
    this.#sendNext();
  }

  /** No reply arrives after this. A running module cannot be interrupted, so its worker is ended. */
  cancel() {
    this.#waiting = [];
    if (!this.#isBusy || !this.#worker) return;
    this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker.terminate();
    this.#worker = undefined;
    this.#isBusy = false;
  }

  #sendNext() {
    const next = this.#isBusy ? undefined : this.#waiting.shift();
    if (next) this.#send(next.request, next.handlers);
  }

  /**
   * @param {Request} request
   * @param {Handlers} handlers
   */
  #send(request, handlers) {
    const worker = (this.#worker ??= this.#start());
    worker.onerror = (event) => this.#crash(event.message ?? "its worker could not start");
    worker.onmessage = ({ data }) => {
      if (data.kind === "panic") return this.#crash(data.body);
      if (data.kind !== "done") return handlers[/** @type {keyof Handlers} */ (data.kind)]?.(data.body);
      this.#isBusy = false;
      this.#sendNext();
    };
    this.#isBusy = true;
    // Half of a surrogate pair has no UTF-8.
    worker.postMessage(
      JSON.stringify(request, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)),
    );
  }

  /** @param {string} cause */
  #crash(cause) {
    this.cancel();
    const help = ["this is a fault in mathscribe: try a smaller formula, and please report this one"];
    this.#onCrash({ severity: "error", message: `the compiler stopped: ${cause}`, help });
  }

  #start() {
    const worker = new Worker(Compiler.#source);
    worker.postMessage(this.#module);
    return worker;
  }
}
