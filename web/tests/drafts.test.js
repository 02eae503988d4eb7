// Nothing typed is lost.

/** @import { Visit } from "./browser.js" */
import assert from "node:assert/strict";
import { PAGE } from "./browser.js";
import { emit, mathscribe } from "./command-line.js";
import { scenario } from "./scenario.js";

/** @param {Visit} visit */
async function typeOwn(visit) {
  await visit.formula.fill("ln(mine)");
  await visit.range("mine", "1", "7");
}

/** @param {Visit} visit */
async function assertOwnIsBack(visit) {
  await visit.box("mine to").waitFor();
  assert.equal(await visit.script(), await emit("ln(mine)", "mwscript", "--in", "mine=1..7"));
}

scenario("a formula and its ranges outlive a recipe, an edit of that, and reloads", async (visit) => {
  const recipe = visit.select("Recipe");
  const edited = (await mathscribe(["recipes", "Sine"])).replace("3600..3600", "90..90");
  await typeOwn(visit);
  await recipe.selectOption("Sine");
  await visit.page.reload();
  await visit.formula.fill(edited);
  await visit.page.reload();
  await recipe.selectOption("Cosine");
  await visit.page.waitForURL(/Cosine/);
  await visit.page.reload();
  await recipe.selectOption("");
  await assertOwnIsBack(visit);
  await recipe.selectOption("Sine, edited");
  assert.equal(await visit.formula.inputValue(), edited);
  await recipe.selectOption("Sine");
  assert.equal(await visit.formula.inputValue(), await mathscribe(["recipes", "Sine"]));
});

scenario("Back and Forward bring back what was typed a moment before leaving", async (visit) => {
  await typeOwn(visit);
  await visit.page.goto(`${PAGE}#formula=other&target=udk`);
  await visit.box("other from").waitFor();
  await visit.formula.fill("other + 1");
  await visit.page.goBack();
  await assertOwnIsBack(visit);
  await visit.page.goForward();
  await visit.box("other from").waitFor();
  assert.equal(await visit.formula.inputValue(), "other + 1");
  await visit.number("other").fill("41");
  await visit.page.goto("about:blank");
  await visit.page.goBack();
  await visit.tried("result", 42);
});

scenario("what a link took the place of is under Earlier work, in a new tab too", async (visit) => {
  await typeOwn(visit);
  await visit.page.goto(`${PAGE}#formula=other&target=udk`);
  await visit.select("Earlier work").selectOption({ label: "ln(mine) (mwscript)" });
  await assertOwnIsBack(visit);
  const tab = await visit.page.context().newPage();
  await tab.goto(PAGE.href);
  await tab.getByLabel("Earlier work").selectOption({ label: "ln(mine) (mwscript)" });
  assert.equal(await tab.getByLabel("mine to").inputValue(), "7");
});

scenario("text that is too long for a link outlives a reload", async (visit) => {
  const text = `; ${"é".repeat(90_000)}`;
  await visit.box("Your own script").fill(text);
  await visit.page.waitForURL(/unshared/);
  await visit.page.reload();
  await visit.script();
  assert.ok((await visit.box("Your own script").inputValue()) === text);
});

scenario("the page works in a browser that stores nothing", async (visit) => {
  await visit.page.addInitScript(() => {
    for (const area of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, area, {
        get: () => {
          throw new DOMException("denied", "SecurityError");
        },
      });
    }
  });
  await visit.page.reload();
  await typeOwn(visit);
  await visit.select("Recipe").selectOption("Sine");
  await visit.select("Recipe").selectOption("");
  await assertOwnIsBack(visit);
});
