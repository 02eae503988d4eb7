// Opens the built page from disk in a headless browser, with no network, and finds its parts as a user would.

/** @import { BrowserContextOptions, Download, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { chromium, firefox } from "playwright-core";

export const PAGE = new URL("../dist/index.html", import.meta.url);

/** @param {string} program */
function pathOf(program) {
  return execFileSync("which", [program], { encoding: "utf8" }).trim();
}

export function launch() {
  const executablePath = process.env.CHROMIUM ?? pathOf("chromium");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export function launchFirefox() {
  return firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX ?? pathOf("firefox-esr") });
}

export class Visit {
  /** Uncaught errors, dialogs and requests for anything but the page. @type {string[]} */
  #mishaps = [];

  /**
   * @param {import("playwright-core").Browser} browser
   * @param {string} address
   * @param {BrowserContextOptions} options
   */
  static async open(browser, address = PAGE.href, options = {}) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ offline: true, permissions, ...options });
    context.setDefaultTimeout(120_000);
    const visit = new Visit(await context.newPage());
    await visit.page.goto(address);
    await visit.script();
    return visit;
  }

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.formula = this.box("Formula");
    this.target = this.select("Target");
    this.region = page.getByRole("region", { name: "Script" });
    this.trial = page.getByRole("region", { name: "Try it" });
    this.curve = page.getByRole("img", { name: "Curve of" });
    this.plot = page.getByRole("img", { name: "Plot of" });
    this.ladder = page.getByRole("region", { name: "Other tolerances" });
    this.remarks = page.locator("#remarks");
    page.on("pageerror", (error) => this.#mishaps.push(String(error)));
    page.on("console", (message) => message.type() === "error" && this.#mishaps.push(message.text()));
    page.on("dialog", (dialog) => {
      this.#mishaps.push(`a dialog: ${dialog.message()}`);
      dialog.dismiss();
    });
    page.on("request", (request) => {
      if (!request.url().startsWith("blob:") && !request.isNavigationRequest()) this.#mishaps.push(request.url());
    });
  }

  /** @param {string} name */
  box(name) {
    return this.page.getByRole("textbox", { name });
  }

  /** @param {string} name */
  select(name) {
    return this.page.getByRole("combobox", { name });
  }

  /** @param {string | RegExp} name */
  button(name) {
    return this.page.getByRole("button", { name });
  }

  /**
   * @param {string} input
   * @param {string} from
   * @param {string} to
   */
  async range(input, from, to) {
    await this.box(`${input} from`).fill(from);
    await this.box(`${input} to`).fill(to);
  }

  /** @param {string} name */
  number(name) {
    return this.trial.getByRole("spinbutton", { name, exact: true });
  }

  /** @param {string} name */
  slider(name) {
    return this.trial.getByRole("slider", { name: `${name} slider`, exact: true });
  }

  /** @param {string} label */
  rung(label) {
    return this.ladder
      .getByRole("button", { disabled: false })
      .filter({ has: this.page.getByText(label, { exact: true }) });
  }

  /**
   * Waits until an output's exact value is `exact`, to six digits, and gives the script's.
   * @param {string} output
   * @param {number} exact
   */
  async tried(output, exact) {
    const found = await this.page.waitForFunction(
      ({ output, exact }) => {
        const rows = /** @type {HTMLTableRowElement[]} */ ([
          ...document.querySelectorAll("#attempt[aria-busy=false] tr"),
        ]);
        const cells = rows.find((row) => row.cells[0]?.textContent === output)?.cells;
        return Math.abs(Number(cells?.[2]?.textContent) - exact) <= 1e-6 * Math.abs(exact) && cells?.[1]?.textContent;
      },
      { output, exact },
    );
    return Number(await found.jsonValue());
  }

  /** @param {import("playwright-core").Locator} control */
  async tabTo(control) {
    for (let presses = 0; !(await control.evaluate((it) => it === document.activeElement)); presses++) {
      assert.ok(presses < 60, `Tab never reaches ${control}`);
      await this.page.keyboard.press("Tab");
    }
  }

  /**
   * Pastes from the clipboard, where the cursor is.
   * @param {string} text
   */
  async paste(text) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.keyboard.press("Control+V");
  }

  /** The script, once it is up to date. */
  async script() {
    return (await this.region.and(this.page.locator("[aria-busy=false]")).textContent()) ?? "";
  }

  /** The errors and notes, once they are up to date. */
  async messages() {
    await this.script();
    return this.remarks.innerText();
  }

  /** What is said of the user's own script, once it is up to date. */
  measurement() {
    return this.page.locator("#measurement[aria-busy=false]").innerText();
  }

  /**
   * What a button saves, by name.
   * @param {string | RegExp} button
   */
  async saved(button, count = 1) {
    /** @type {Download[]} */
    const downloads = [];
    const all = this.page.waitForEvent("download", (download) => downloads.push(download) === count);
    await this.button(button).click();
    await all;
    /** @type {Record<string, Buffer>} */
    const files = {};
    for (const download of downloads) files[download.suggestedFilename()] = await readFile(await download.path());
    return files;
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async close() {
    await this.page.context().close();
    assert.deepEqual(this.#mishaps, []);
  }
}
