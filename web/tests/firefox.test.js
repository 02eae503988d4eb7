// The main path in the system's own Firefox, which Playwright drives by WebDriver BiDi.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launchFirefox, PAGE, Visit } from "./browser.js";
import { emit } from "./command-line.js";

test("in Firefox, a formula is drawn, tried, given a tolerance, and kept through a recipe and a reload", async () => {
  const browser = await launchFirefox();
  try {
    const visit = await Visit.open(browser, PAGE.href, { offline: false, permissions: [] });
    await visit.formula.fill("exp(-dist / 50)");
    await visit.range("dist", "0", "200");
    await visit.script();
    await visit.page.getByRole("img", { name: "against dist" }).waitFor();
    // Here `fill` would add to what a number field holds.
    await visit.number("dist").press("Control+A");
    await visit.page.keyboard.type("40");
    await visit.slider("dist").press("ArrowRight");
    await visit.tried("result", Math.exp(-41 / 50));
    await visit.rung("0.01").click();
    const expected = await emit("exp(-dist / 50)", "mwscript", "--in", "dist=0..200", "--within", "0.01");
    assert.equal(await visit.script(), expected);

    await visit.page.getByRole("searchbox").fill("falloff");
    await visit.button(/^SmoothFalloff/).click();
    await visit.page.reload();
    assert.match(await visit.script(), /SmoothFalloff/);
    await visit.select("Recipe").selectOption("");
    assert.equal(await visit.script(), expected);
    await visit.close();
  } finally {
    await browser.close();
  }
});
