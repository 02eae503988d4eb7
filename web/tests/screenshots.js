// `node web/tests/screenshots.js FOLDER` pictures the page in several states. The README shows the top of `light.png`.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { launch, PAGE, Visit } from "./browser.js";

const folder = process.argv[2] ?? ".";
const copiedSine = await readFile(new URL("../../examples/copied-sine.mwscript", import.meta.url), "utf8");
const desktop = { width: 1680, height: 900 };
const phone = { width: 390, height: 740 };

/** @type {[string, typeof desktop, "light" | "dark", (visit: Visit) => Promise<unknown>][]} */
const SCENES = [
  ["light", desktop, "light", async () => {}],
  ["recipe", desktop, "dark", pickRecipe],
  ["error", desktop, "light", (visit) => visit.formula.fill("exp(-(dist / radius)^2) * sqr(power)")],
  ["measuring", desktop, "dark", measure],
  ["phone", phone, "light", async () => {}],
  ["phone-dark", phone, "dark", pickRecipe],
];

/** @param {Visit} visit */
async function pickRecipe(visit) {
  await visit.select("Recipe").selectOption("HeadingAndPitch");
  await visit.select("Form").selectOption("script");
}

/** @param {Visit} visit */
async function measure(visit) {
  await visit.box("Your own script").fill(copiedSine);
  await visit.box("Bindings").fill("result=sine");
  await visit.page.getByRole("region", { name: "Measurement" }).getByRole("img").waitFor();
}

const browser = await launch();
for (const [name, viewport, colorScheme, act] of SCENES) {
  const visit = await Visit.open(browser, PAGE.href, { viewport, colorScheme });
  await act(visit);
  if (await visit.script()) {
    await visit.plot.first().waitFor();
    await visit.ladder.getByText("Compiling…").last().waitFor({ state: "detached" });
  }
  await visit.page.screenshot({ path: join(folder, `${name}.png`), fullPage: true });
  await visit.close();
}
await browser.close();
