// The curve, "Try it" and "Other tolerances".

/** @import { Visit } from "./browser.js" */
import assert from "node:assert/strict";
import { emit, mathscribe } from "./command-line.js";
import { scenario } from "./scenario.js";

const EXAMPLE = ["-e", "sind(angle)", "--in", "angle=0..360", "-t", "mwscript"];

/** @param {number} degrees */
const sine = (degrees) => Math.sin((degrees * Math.PI) / 180);

/**
 * Where the point is, as fractions of the curve's panel from the left and from the bottom.
 * @param {Visit} visit
 */
async function pointOf({ curve }) {
  const [across, down] = await Promise.all(["cx", "cy"].map((name) => curve.locator("circle").getAttribute(name)));
  return { x: parseFloat(across ?? "") / 100, y: 1 - parseFloat(down ?? "") / 100 };
}

scenario("a value gives what `run` gives for the emitted text, beside the exact one", async (visit) => {
  await visit.box("Tolerance").fill("0.05");
  const script = await visit.script();
  await visit.number("angle").fill("41");
  const ran = JSON.parse(await mathscribe(["run", "-", "-t", "mwscript", "--json", "angle=41"], script));
  assert.equal(await visit.tried("result", sine(41)), ran.outputs.SindAngle_result);
  assert.equal(await visit.slider("angle").inputValue(), "41");

  await visit.number("angle").fill("500");
  await visit.trial.getByText("is outside its range, 0..360").waitFor();
  const beyond = JSON.parse(await mathscribe(["run", "-", "-t", "mwscript", "--json", "angle=500"], script));
  assert.equal(Number(await visit.trial.locator("tbody td").first().innerText()), beyond.outputs.SindAngle_result);
  await visit.number("angle").clear();
  await visit.trial.getByText("has no value").waitFor();
});

scenario("a slider moves the point along the curve, and compiles nothing", async (visit) => {
  await visit.plot.waitFor();
  await visit.ladder.getByText("Compiling…").last().waitFor({ state: "detached" });
  const asked = await visit.page.evaluateHandle(() => {
    const [send, asked] = [Worker.prototype.postMessage, new Set()];
    Worker.prototype.postMessage = function (message) {
      asked.add(JSON.parse(message).ask);
      send.call(this, message);
    };
    return asked;
  });
  for (const [angle, height] of /** @type {const} */ ([
    [90, 0.95],
    [270, 0.05],
  ])) {
    await visit.slider("angle").fill(String(angle));
    await visit.tried("result", sine(angle));
    await visit.curve.locator(`circle[cx="${(angle / 3.6).toFixed(2)}%"]`).waitFor();
    assert.ok(Math.abs((await pointOf(visit)).y - height) < 0.01);
  }
  assert.deepEqual(await asked.evaluate((asked) => [...asked]), ["try"]);
});

scenario("one click goes to the worst input of `check`", async (visit) => {
  const [output] = JSON.parse(await mathscribe(["check", ...EXAMPLE, "--json"])).functions[0].outputs;
  await visit.button("worst input").click();
  assert.equal(Number(await visit.number("angle").inputValue()), output.worst_input.angle);
  const exact = sine(Math.fround(output.worst_input.angle));
  const error = Math.abs((await visit.tried("result", exact)) - exact);
  assert.ok(Math.abs(error / output.max_error - 1) < 0.02, `${error} is not ${output.max_error}`);
});

scenario("the curve runs along the chosen input, with the others at their values", async (visit) => {
  await visit.formula.fill("fn F(a in 0..4, n: int in 1..3, v: vec in 0..1) = a * n + v.y");
  await visit.number("v.y").fill("0");
  await visit.number("n").fill("2");
  await visit.number("a").fill("250");
  await visit.select("Along the axis").selectOption("n");
  await visit.number("a").fill("4");
  await visit.tried("result", 8);
  await visit.curve.getByText("12", { exact: true }).waitFor();
  assert.equal(await visit.curve.getAttribute("aria-label"), "Curve of result against n, above its error");
  assert.deepEqual(await pointOf(visit), { x: 0.5, y: 0.5 });
  await visit.number("n").fill("2.5");
  await visit.trial.getByText("whole number").waitFor();
});

scenario("each rung has the cost of `check`, and choosing one sets the tolerance", async (visit) => {
  for (const within of ["0.1", "0.01", "0.001", "0.0001"]) {
    const { operations } = JSON.parse(await mathscribe(["check", ...EXAMPLE, "--within", within, "--json"]))
      .functions[0];
    await visit
      .rung(within)
      .getByText(new RegExp(`^${operations} operations`))
      .waitFor();
  }
  await visit.rung("0.01").click();
  assert.equal(await visit.box("Tolerance").inputValue(), "0.01");
  assert.equal(await visit.script(), await emit("sind(angle)", "mwscript", "--in", "angle=0..360", "--within", "0.01"));
  await visit.box("Tolerance").fill("1e-9");
  await visit.rung("0.000000001").getByText("cannot be met").waitFor();
  await visit.trial.getByText("came nearest").waitFor();
});

scenario("in source, a rung rewrites the `within` of the output that is shown", async (visit) => {
  const source = "fn A(x in 1..2) = floor(x)\nfn B(x in 1..9) within 0.5% = ln(1 + x) # Mine.";
  await visit.formula.fill(source);
  await visit.ladder.getByText("so it has no tolerance").waitFor();
  await visit.select("Output").selectOption("B.result");
  await visit.rung("0.01%").click();
  assert.equal(await visit.formula.inputValue(), source.replace("0.5%", "0.01%"));
  await visit.ladder.getByRole("button", { name: "0.01%", pressed: true }).waitFor();
});
