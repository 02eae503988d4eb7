// Making mistakes and mending them.

import assert from "node:assert/strict";
import { emit } from "./command-line.js";
import { scenario } from "./scenario.js";

scenario("an error marks its place, after characters of any width, and can be mended", async (visit) => {
  await visit.formula.fill("# é 😀\n2 × π × sqr(angle)");
  assert.match(await visit.messages(), /unknown function sqr.*Line 2, column 9.*sqrt/s);
  assert.equal(await visit.script(), "");
  assert.ok(await visit.button("Copy").isDisabled());
  assert.equal(await visit.page.locator("#value-rows td, #rungs button, [aria-busy=true]").count(), 0);
  assert.equal(await visit.page.locator("#formula-marks mark").textContent(), "sqr");

  await visit.button("Line 2").click();
  await visit.page.keyboard.type("sqrt");
  assert.equal(await visit.script(), await emit("# é 😀\n2 × π × sqrt(angle)", "mwscript", "--in", "angle=0..360"));
  assert.equal(await visit.messages(), "");
  assert.equal(await visit.page.locator("[aria-invalid], mark").count(), 0);
});

scenario("a bad range or tolerance is shown at its field, in the page's terms", async (visit) => {
  for (const [from, to, message] of /** @type {const} */ ([
    ["9", "1", /runs backward/],
    ["0", "", /only one end/],
    ["0..1", "2", /Error/],
    ["0", "1,5", /Error/],
  ])) {
    await visit.range("angle", from, to);
    assert.match(await visit.messages(), message);
    assert.doesNotMatch(await visit.messages(), /--/);
    assert.equal(await visit.box("angle to").getAttribute("aria-invalid"), "true");
  }
  await visit.range("angle", "0", "90");
  await visit.box("Tolerance").fill("close");
  assert.match(await visit.messages(), /expected a tolerance/);
  assert.equal(await visit.box("Tolerance").getAttribute("aria-invalid"), "true");
  assert.equal(await visit.box("angle to").getAttribute("aria-invalid"), null);
});

scenario("a missed tolerance gives figures and no script", async (visit) => {
  await visit.box("Tolerance").fill("1e-12");
  assert.equal(await visit.script(), "");
  assert.match(await visit.messages(), /Error/);
  assert.match(await visit.page.getByRole("region", { name: "Accuracy" }).innerText(), /MISSED/);
  for (const name of ["Copy", "Download", "plugin"]) assert.ok(await visit.button(name).isDisabled());
});

scenario("a warning is marked at its place, and advice gives the formula as it should be typed", async (visit) => {
  await visit.formula.fill("angle * 15% + 3");
  assert.match(await visit.messages(), /^Warning: .*Line 1/s);
  assert.match((await visit.page.locator("#formula-marks mark.warning").textContent()) ?? "", /%/);
  assert.notEqual(await visit.script(), "");
  await visit.formula.fill("\\frac{angle}{200}");
  assert.match(await visit.messages(), /angle\)? ?\/ ?\(?200/);
});

scenario("a note comes with the script", async (visit) => {
  await visit.formula.fill("1 / angle");
  assert.match(await visit.messages(), /^Note/);
  assert.equal(await visit.script(), await emit("1 / angle", "mwscript", "--in", "angle=0..360"));
});

scenario("the stack holds the deepest input that the limits allow", async (visit) => {
  const brackets = "abs(1 - ".repeat(100) + "angle" + ")".repeat(100);
  await visit.target.selectOption("papyrus");
  await visit.formula.fill(brackets);
  assert.equal(await visit.script(), await emit(brackets, "papyrus", "--in", "angle=0..360"));
  await visit.formula.fill(`(${brackets})`);
  assert.match(await visit.messages(), /nested more than 100 deep/);

  await visit.formula.fill("angle");
  const sum = "(".repeat(63) + "angle" + " + 0.0".repeat(430) + ")".repeat(63);
  const blocks = "If angle >= 0.0\n".repeat(249) + `Return ${sum}\n` + "EndIf\n".repeat(249);
  await visit.box("Your own script").fill(`Float Function F(Float angle)\n${blocks}Return 0.0\nEndFunction`);
  assert.match(await visit.measurement(), /^Your script: \d+ operations, (\d+ instructions, )?within tolerance/);
});

scenario("a trap gives a message, and the next compile a fresh worker", async (visit) => {
  await visit.page.evaluate(() => {
    const send = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      const isRequest = typeof message === "string" && JSON.parse(message).ask === "emit";
      if (isRequest) Worker.prototype.postMessage = send;
      send.call(this, isRequest ? "not JSON" : message);
    };
  });
  await visit.formula.fill("a + b");
  assert.match(await visit.messages(), /the compiler stopped: panicked/);
  assert.equal(await visit.script(), "");
  await visit.formula.fill("a - b");
  assert.equal(await visit.script(), await emit("a - b", "mwscript"));
});
