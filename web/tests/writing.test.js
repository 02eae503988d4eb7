// From a formula to a script that the user takes away.

import assert from "node:assert/strict";
import { mkdtemp, readFile, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { PAGE } from "./browser.js";
import { emit, mathscribe } from "./command-line.js";
import { scenario } from "./scenario.js";

const EXAMPLE = ["-e", "sind(angle)", "--in", "angle=0..360"];

test("the page is under 5 MB", async () => {
  assert.ok((await stat(PAGE)).size < 5_000_000);
});

scenario("it opens on a working example, with the figures of `check`, a plot and advice", async (visit) => {
  assert.equal(await visit.script(), await mathscribe(["emit", ...EXAMPLE, "-t", "mwscript"]));
  const report = await mathscribe(["check", ...EXAMPLE, "-t", "mwscript"]);
  const accuracy = visit.page.getByRole("region", { name: "Accuracy" });
  for (const figure of [/\d+ operations/, /(?<=largest error +)\S.*/, /(?<=worst input +)\S.*/]) {
    assert.ok((await accuracy.innerText()).includes(report.match(figure)?.[0] ?? assert.fail(report)));
  }
  await accuracy.getByRole("img").evaluate((image) => /** @type {HTMLImageElement} */ (image).decode());
  assert.match(await visit.page.getByRole("region", { name: "How to use" }).innerText(), /set SindAngle_angle/);
});

scenario("typing an expression gives its inputs fields, and every field counts", async (visit) => {
  const formula = "if armed then base * level^1.5 else pi";
  await visit.formula.clear();
  await visit.formula.pressSequentially(formula);
  await visit.select("armed type").selectOption("bool");
  await visit.range("base", "2.", "10 * pi");
  await visit.select("level type").selectOption("int");
  await visit.range("level", "1", "50");
  await visit.box("Tolerance").fill("0.1%");
  await visit.box("Name").fill("Cost");
  await visit.page.getByLabel("Clamp").check();
  await visit.page.getByLabel("game's own").uncheck();
  await visit.target.selectOption("ut99");
  await visit.select("Form").selectOption("snippet");
  const inputs = ["armed:bool", "base=2.0..10*pi", "level:int=1..50"].flatMap((input) => ["--in", input]);
  const options = ["--within", "0.1%", "--name", "Cost", "--clamp", "--no-native", "--form", "snippet"];
  assert.equal(await visit.script(), await emit(formula, "ut99", ...inputs, ...options));
  assert.deepEqual(await visit.page.locator("#ranges code").allTextContents(), ["armed", "base", "level"]);
});

scenario("source keeps its own ranges and tolerances", async (visit) => {
  const source = "# Squared.\nlet sq(v) = v * v\nfn A(angle in 0..2) = exp(sq(angle))\nfn B(x in 1..2) = ln(x)";
  await visit.box("Tolerance").fill("0.5");
  await visit.formula.fill(source);
  assert.equal(await visit.script(), await mathscribe(["emit", "-", "-t", "mwscript"], source));
  assert.equal(await visit.box("Tolerance").count(), 0);
});

scenario("tables, sums, equations and bits give the command line's script", async (visit) => {
  const source = `table Drop smooth {\n0 120\n400 60\n2000 0\n}
    fn Mixed(d in 0..2000, n: int in 0..255) within 0.5 =
      Drop(d) + sum(i in 1..n & 0xF, 1 / i) + solve(y in 0..20, y^3 + y == d)`;
  await visit.formula.fill(source);
  assert.equal(await visit.script(), await mathscribe(["emit", "-", "-t", "mwscript"], source));
});

scenario("every target is offered by its games, and gives the command line's script", async (visit) => {
  const help = (await mathscribe(["emit", "--help"])).match(/(?<=The game to write for:\n)( +[a-z].*\n)+/)?.[0] ?? "";
  const listed = [...help.matchAll(/^ +(\S+) +(.+?)(?: \(or .*)?$/gm)];
  assert.equal(await visit.target.getByRole("option").count(), listed.length);
  for (const [, target = "", games = ""] of listed) {
    await visit.target.selectOption({ value: target });
    assert.equal((await visit.target.locator(":checked").innerText()).toLowerCase(), games.toLowerCase());
    assert.equal(await visit.script(), await mathscribe(["emit", ...EXAMPLE, "-t", target]));
    assert.equal(await visit.button("plugin").isVisible(), ["mwscript", "morrowind-plain"].includes(target));
  }
});

scenario("a recipe fills the formula, and choosing none brings the user's own back", async (visit) => {
  await visit.select("Recipe").selectOption("Sine");
  assert.equal(await visit.formula.inputValue(), await mathscribe(["recipes", "Sine"]));
  await visit.select("Recipe").selectOption("Cosine");
  await visit.select("Recipe").selectOption("");
  assert.equal(await visit.script(), await mathscribe(["emit", ...EXAMPLE, "-t", "mwscript"]));
});

scenario("a recipe is found by what it is for", async (visit) => {
  const found = visit.page.locator("#found strong");
  const search = visit.page.getByRole("searchbox", { name: "Find a recipe" });
  for (const [words, name] of Object.entries({
    lead: "LeadTarget",
    " Falloff": "LinearFalloff",
    experience: "XpForLevel",
    "bouncing off a surface": "ReflectVelocity",
    xp: "XpForLevel",
  })) {
    await search.fill(words);
    assert.equal(await found.first().innerText(), name);
  }
  await search.press("Enter");
  assert.equal(await visit.formula.inputValue(), await mathscribe(["recipes", "XpForLevel"]));
  await search.fill("(quux");
  await visit.page.getByText("No recipe has those words").waitFor();
});

scenario("the page says whether a figure is proved, what shape is kept, and what Loose gives up", async (visit) => {
  const accuracy = visit.page.getByRole("region", { name: "Accuracy" });
  assert.match(await accuracy.innerText(), /Proved: it holds for every input.*does not overshoot/s);
  await visit.page.getByLabel("Loose").check();
  assert.equal(await visit.script(), await mathscribe(["emit", ...EXAMPLE, "-t", "mwscript", "--loose"]));
  assert.doesNotMatch(await accuracy.innerText(), /overshoot/);
  await visit.formula.fill("fn F(v: vec in 1..9) = rotation(v)");
  await visit.script();
  assert.match(await accuracy.innerText(), /Sampled: .* could still miss/);
  assert.match(await visit.page.locator("#status").innerText(), /sampled/);
});

scenario("the call that is shown has the `out` parameters, and new targets have their own steps", async (visit) => {
  const guide = visit.page.getByRole("region", { name: "How to use" });
  await visit.formula.fill(
    "fn Spread(dist in 0..9, scale in 1..2) {\nout near = dist / scale\nout far = dist * scale\n}",
  );
  for (const [target, step] of Object.entries({
    udk: ".static.Spread(dist, scale, near, far)",
    obse: "let results := Call Spread in_dist, in_scale",
    oblivion: "SetStage Spread",
    starfield: ".Spread(afDist, afScale)",
  })) {
    await visit.target.selectOption(target);
    await visit.script();
    assert.ok((await guide.innerText()).includes(step), await guide.innerText());
  }
});

scenario("Copy and Download keep MWScript's line ends", async (visit) => {
  const script = await mathscribe(["emit", ...EXAMPLE, "-t", "mwscript"]);
  assert.match(script, /\r\n/);
  await visit.button("Copy").click();
  await visit.page.getByText("Copied").waitFor();
  assert.equal(await visit.clipboard(), script);
  assert.deepEqual(await visit.saved("Download"), { "SindAngle.mwscript": Buffer.from(script) });
});

scenario("several files download together, or one at a time", async (visit) => {
  /** @type {{ files: { name: string, text: string }[] }} */
  const { files } = JSON.parse(await mathscribe(["emit", ...EXAMPLE, "-t", "skse-cpp", "--json"]));
  const expected = Object.fromEntries(files.map(({ name, text }) => [name, Buffer.from(text)]));
  await visit.target.selectOption("skse-cpp");
  assert.deepEqual(await visit.saved("Download", 3), expected);
  await visit.select("File").selectOption("SindAngle.psc");
  assert.deepEqual(await visit.saved("Download"), { "SindAngle.psc": expected["SindAngle.psc"] });
  assert.deepEqual(Buffer.from(await visit.script()), expected["SindAngle.psc"]);
});

scenario("a global script comes with its globals", async (visit) => {
  await visit.select("Form").selectOption("script");
  assert.equal(await visit.script(), await mathscribe(["emit", ...EXAMPLE, "-t", "mwscript", "--form", "script"]));
  const globals = await visit.page.locator("#steps ul li").allInnerTexts();
  assert.deepEqual(globals, ["float SindAngle_angle", "float SindAngle_result"]);
});

scenario("the plugin is the command line's", async (visit) => {
  const folder = await mkdtemp(join(tmpdir(), "mathscribe-"));
  const path = join(folder, "SindAngle.esp");
  await mathscribe(["emit", ...EXAMPLE, "-t", "mwscript", "-o", path]);
  const plugin = await readFile(path);
  await rm(folder, { recursive: true });
  assert.deepEqual(await visit.saved("plugin"), { "SindAngle.esp": plugin });
});

scenario("a long compile blocks no typing, offers no stale script, and is superseded", async (visit) => {
  const slow = (/** @type {number} */ index) => `fn F${index}(x in 0..9, y in 1..9) = sin(x * ${index}) + ln(y)`;
  await visit.formula.fill(Array.from({ length: 200 }, (_, index) => slow(index)).join("\n"));
  await visit.box("Tolerance").waitFor({ state: "hidden" });
  assert.equal(await visit.region.getAttribute("aria-busy"), "true");
  for (const name of ["Copy", "Download", "plugin"]) assert.ok(await visit.button(name).isDisabled());
  await visit.formula.fill("a + b");
  assert.equal(await visit.script(), await emit("a + b", "mwscript"));
});
