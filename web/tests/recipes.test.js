// For every recipe, the page's script is the command line's, byte for byte.
// The targets take turns. `ALL_TARGETS=1` tries each on all of them.

import assert from "node:assert/strict";
import { mathscribe } from "./command-line.js";
import { scenario } from "./scenario.js";

scenario("every recipe gives the command line's script", async (visit) => {
  const recipes = (await mathscribe(["recipes"])).match(/(?<=^ {2})\w+/gm) ?? assert.fail("no recipes are listed");
  const options = await visit.target.getByRole("option").all();
  const targets = await Promise.all(options.map(async (it) => (await it.getAttribute("value")) ?? ""));
  for (const [index, recipe] of recipes.entries()) {
    const source = await mathscribe(["recipes", recipe]);
    const chosen = targets.filter((_, turn) => process.env.ALL_TARGETS || turn === index % targets.length);
    await visit.select("Recipe").selectOption(recipe);
    for (const target of chosen) {
      await visit.target.selectOption(target);
      const [shown, printed] = await Promise.all([visit.script(), mathscribe(["emit", "-", "-t", target], source)]);
      assert.equal(shown, printed, `${recipe} on ${target}`);
    }
  }
});
