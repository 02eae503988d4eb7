// Pasting one's own script.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { scenario } from "./scenario.js";

scenario("a faulty script gets its error, its cost and the line at fault", async (visit) => {
  const script = await readFile(new URL("../../examples/copied-sine.mwscript", import.meta.url), "utf8");
  await visit.box("Your own script").fill(script);
  await visit.box("Bindings").fill("answer=sine");
  assert.match(await visit.measurement(), /no input or output answer.*write the binding NAME=VARIABLE/is);

  await visit.box("Bindings").fill("result");
  assert.match(await visit.measurement(), /not a binding/);

  await visit.box("Bindings").fill('"result=sine", angle = angle');
  const measurement = await visit.measurement();
  // Its series at 3.14 is 0.524, where the sine is 0 and the tolerance 0.0001.
  assert.match(measurement, /21 operations, out of tolerance.*largest error\s+5240 times.*angle = 180/s);
  assert.doesNotMatch(measurement, /CRLF|--/);
  assert.deepEqual(await visit.page.locator("#own-marks mark").allTextContents(), ["1 / 5040"]);
  await visit.page.getByRole("region", { name: "Measurement" }).getByRole("img").waitFor();
});

scenario("the measurement follows the formula and the chosen function", async (visit) => {
  const body = (/** @type {string} */ name) => `Float Function ${name}(Float x)\nReturn Math.${name}(x)\nEndFunction\n`;
  await visit.target.selectOption("papyrus");
  await visit.box("Your own script").fill(body("sin") + body("cos"));
  assert.match(await visit.measurement(), /in the Function field: sin, cos/);
  await visit.box("Function").fill("cos");
  assert.match(await visit.measurement(), /^Your script: .*out of tolerance/);
  await visit.formula.fill("cosd(angle)");
  assert.match(await visit.measurement(), /^Your script: .*within tolerance/);
});
