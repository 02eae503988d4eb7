// The page's size, its compile time against the native program's, and how soon a slider is answered:
// `MATHSCRIBE=target/release/mathscribe node web/tests/benchmark.js`.

import { stat } from "node:fs/promises";
import { launch, PAGE, Visit } from "./browser.js";
import { emit, mathscribe } from "./command-line.js";

const ROUNDS = 9;
const TARGET_RATIO = 3;
const TARGET_BYTES = 5_000_000;
const TARGET_SLIDER_MS = 50;
const SLIDER_MOVES = 40;
/** Moving an input that is not along the axis draws the curve again. @type {[recipe: string, input: string][]} */
const SLIDERS = [
  ["Sine", "angle"],
  ["SmoothFalloff", "fade"],
  ["LaunchAngle", "speed"],
  ["TurnToward", "share"],
];
/** @type {[formula: string, from: string, to: string, within: string][]} */
const CASES = [
  ["sind(x)", "0", "360", "1e-4"],
  ["sind(x)", "-3600", "3600", "1e-5"],
  ["atan(x)", "-100", "100", "2e-5"],
  ["asin(x)", "-1", "1", "1e-4"],
  ["exp(x)", "-10", "10", "0.01%"],
  ["ln(x)", "0.01", "100", "1e-4"],
];

/** @param {() => Promise<unknown>} work */
async function milliseconds(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * From a change of the formula until its script is in the document.
 * @param {Visit} visit
 * @returns {Promise<number>}
 */
async function timePage(visit) {
  await idle(visit);
  const time = await visit.page.evaluate(() => {
    const start = performance.now();
    document.getElementById("formula")?.dispatchEvent(new Event("input", { bubbles: true }));
    const script = /** @type {HTMLElement} */ (document.getElementById("script"));
    return new Promise((resolve) => {
      new MutationObserver(() => resolve(performance.now() - start)).observe(script, { childList: true });
    });
  });
  await idle(visit);
  return time;
}

/**
 * The plot and the other tolerances come after the script, and would slow down whatever is timed next.
 * @param {Visit} visit
 */
async function idle({ page, ladder }) {
  await page.locator("#figures[aria-busy=false] img").waitFor();
  await page.locator("#ladder[aria-busy=false]").waitFor();
  await ladder.getByText("Compiling…").last().waitFor({ state: "detached" });
}

/**
 * From each move of a slider until the values and the point on the curve are in the document, in order of time.
 * @param {import("playwright-core").Locator} slider
 */
function timeSlider(slider) {
  return slider.evaluate(async (/** @type {HTMLInputElement} */ slider, moves) => {
    const times = [];
    const sketch = /** @type {HTMLElement} */ (document.getElementById("sketch"));
    for (let move = 0; move < moves; move++) {
      const start = performance.now();
      slider.value = String(Number(slider.min) + ((Number(slider.max) - Number(slider.min)) * move) / moves);
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      await new Promise((resolve) => new MutationObserver(resolve).observe(sketch, { attributes: true }));
      times.push(performance.now() - start);
      await new Promise(requestAnimationFrame);
    }
    return times.sort((one, other) => one - other);
  }, SLIDER_MOVES);
}

if (!process.env.MATHSCRIBE) throw new Error("set MATHSCRIBE to the path of a release build");
const browser = await launch();
const visit = await Visit.open(browser);
console.log("| Formula | Within | Native, ms | Page, ms | Ratio |\n|---|---|---|---|---|");
for (const [formula, from, to, within] of CASES) {
  await visit.formula.fill(formula);
  await visit.range("x", from, to);
  await visit.box("Tolerance").fill(within);
  let [page, whole, startUp] = [Infinity, Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    page = Math.min(page, await timePage(visit));
    const options = ["--in", `x=${from}..${to}`, "--within", within];
    whole = Math.min(whole, await milliseconds(() => emit(formula, "mwscript", ...options)));
    startUp = Math.min(startUp, await milliseconds(() => mathscribe(["--version"])));
  }
  const native = whole - startUp;
  const figures = [native.toFixed(0), page.toFixed(0), (page / native).toFixed(2)];
  console.log(`| \`${formula}\` on ${from}..${to} | ${within} | ${figures.join(" | ")} |`);
  if (page > TARGET_RATIO * native) process.exitCode = 1;
}

console.log("\n| Recipe | Slider | Median, ms | Slowest, ms |\n|---|---|---|---|");
for (const [recipe, input] of SLIDERS) {
  await visit.select("Recipe").selectOption(recipe);
  await visit.script();
  // The other tolerances may still be compiling, as they would be for a user.
  await visit.plot.waitFor();
  const times = await timeSlider(visit.slider(input));
  const [median = NaN, slowest = NaN] = [times[SLIDER_MOVES / 2], times.at(-1)];
  console.log(`| ${recipe} | \`${input}\` | ${median.toFixed(0)} | ${slowest.toFixed(0)} |`);
  if (slowest > TARGET_SLIDER_MS) process.exitCode = 1;
}

const { size } = await stat(PAGE);
console.log(`\nThe file has ${size} bytes.`);
if (size >= TARGET_BYTES) process.exitCode = 1;
await visit.close();
await browser.close();
