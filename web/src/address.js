// Keeps the page's address and its Share link in step with the fields.

/** @import { Row, State } from "./protocol.js" */
import { byId } from "./dom.js";
import { fromFragment, toFragment } from "./link.js";
import { copyText } from "./save.js";
import { recall, store } from "./storage.js";

/** Browsers limit how often an address may change: Safari to 100 times in 30 seconds. */
const MS_BEFORE_WRITING = 300;
/** Browsers refuse addresses from about a million characters. */
const LONGEST_FRAGMENT = 500_000;

export class Address {
  #link = byId("link", HTMLAnchorElement);
  #timer = 0;
  /** For each address that is behind its fields, what they hold. A reload or Back then finds that. */
  #unwritten = new Map(recall("sessionStorage", "unwritten", /** @type {Row[]} */ ([])));

  /** @param {(state: State) => void} onOpen is told of a link, or of Back or Forward */
  constructor(onOpen) {
    addEventListener("hashchange", () => onOpen(this.state));
    this.#link.addEventListener("click", (event) => {
      event.preventDefault();
      this.#write();
      copyText(this.#link.href, "this page's address");
    });
  }

  get state() {
    return fromFragment(this.#unwritten.get(location.hash) ?? location.hash.slice(1));
  }

  /** @param {State} state */
  follow(state) {
    const fragment = toFragment(state);
    this.#link.hidden = fragment.length > LONGEST_FRAGMENT;
    // What is too long for an address gets one of its own, so that it is never taken for a link's.
    this.#link.href = this.#link.hidden ? `#unshared=${fragment.length}` : `#${fragment}`;
    const { hash } = location;
    this.#remember(hash, fragment);
    clearTimeout(this.#timer);
    // By then the user may have gone to another address.
    this.#timer = setTimeout(() => location.hash === hash && this.#write(), MS_BEFORE_WRITING);
  }

  #write() {
    const fragment = this.#unwritten.get(location.hash);
    this.#remember(location.hash, undefined);
    history.replaceState(null, "", this.#link.href);
    if (this.#link.hidden) this.#remember(location.hash, fragment);
  }

  /**
   * @param {string} hash
   * @param {string | undefined} fragment
   */
  #remember(hash, fragment) {
    if (fragment === undefined) this.#unwritten.delete(hash);
    else this.#unwritten.set(hash, fragment);
    store("sessionStorage", "unwritten", [...this.#unwritten]);
  }
}
