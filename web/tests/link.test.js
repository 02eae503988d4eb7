// Links, and text that would be markup if it were taken for it.

import assert from "node:assert/strict";
import { PAGE, Visit } from "./browser.js";
import { emit, mathscribe } from "./command-line.js";
import { browser, scenario } from "./scenario.js";

const HOSTILE = `</script></textarea></text><img src=x onerror=alert(1) class=planted><b class="planted">&amp;`;

/** @param {Visit} visit */
function values({ page }) {
  return page.locator("input:visible, select:visible, textarea").evaluateAll((fields) => {
    return /** @type {HTMLInputElement[]} */ (fields).map(({ value, checked }) => [value, checked]);
  });
}

scenario("a link restores every field", async (visit) => {
  await visit.formula.fill("# 50% & more, é+😀\n__proto__ * 2 + sqrt(n)");
  await visit.range("__proto__", "-pi", "1e+2");
  await visit.select("n type").selectOption("int");
  await visit.range("n", "1", "9");
  await visit.box("Tolerance").fill("1% or 0.01");
  await visit.target.selectOption("fallout4");
  await visit.select("Form").selectOption("snippet");
  await visit.box("Name").fill("Linked");
  await visit.page.getByLabel("Clamp").check();
  await visit.page.getByLabel("game's own").uncheck();
  await visit.page.getByLabel("Loose").check();
  await visit.number("n").fill("7");
  await visit.select("Along the axis").selectOption("n");
  await visit.box("Your own script").fill("; mine\n");
  await visit.box("Bindings").fill("n=count");
  await visit.box("Function").fill("Mine");
  await visit.page.getByRole("link", { name: "Share link" }).click();
  await visit.page.getByText("Copied").waitFor();
  assert.equal(await visit.clipboard(), visit.page.url());

  const other = await Visit.open(browser, visit.page.url());
  assert.match(await other.script(), /Function Linked/);
  assert.equal(await other.script(), await visit.script());
  assert.deepEqual(await values(other), await values(visit));
  await other.close();
});

scenario("a link of the first release restores the same fields", async (visit) => {
  const job = "formula=k*sqrt(x)&target=ut99&form=snippet&within=1%25&name=Old&clamp=on&natives=off";
  const ranges = "k.type=int&k.from=1&k.to=9&x.type=float&x.from=0&x.to=2*pi";
  await visit.page.goto(`${PAGE}#${job}&${ranges}&own=%2F%2F+mine&bindings=k%3Dn&function=Mine`);
  await visit.box("k from").waitFor();
  const options = "--form snippet --within 1% --name Old --clamp --no-native --in k:int=1..9 --in x=0..2*pi".split(" ");
  assert.equal(await visit.script(), await emit("k*sqrt(x)", "ut99", ...options));
  const typed = ["Your own script", "Bindings", "Function"].map((name) => visit.box(name).inputValue());
  assert.deepEqual(await Promise.all(typed), ["// mine", "k=n", "Mine"]);
});

scenario("the address follows the fields, and the fields a new address", async (visit) => {
  await visit.formula.fill("a * b");
  await visit.page.waitForURL(/formula=a\+\*\+b/);
  await visit.page.goto(`${PAGE}#formula=x%2B1&target=udk&x.from=0&x.to=1`);
  await visit.box("x from").waitFor();
  assert.equal(await visit.script(), await emit("x+1", "udk", "--in", "x=0..1"));
});

scenario("markup in a formula stays text in the script, the plot and the errors", async (visit) => {
  const source = `# ${HOSTILE}\nfn F(x in 0..2) = if x <1 then x else 1`;
  await visit.formula.fill(source);
  assert.equal(await visit.script(), await mathscribe(["emit", "-", "-t", "mwscript"], source));
  await visit.plot.evaluate((image) => /** @type {HTMLImageElement} */ (image).decode());
  await visit.formula.fill(`x + \ud83d ${HOSTILE}`);
  assert.match(await visit.messages(), /Line 1/);
  assert.equal(await visit.page.locator(".planted").count(), 0);
});

scenario("markup in a link stays text, and a broken link does no harm", async (visit) => {
  const keys = ["target", "form", "within", "name", "x.type", "x.from", "x.to", `${HOSTILE}.to`, "own", "bindings"];
  const fragment = new URLSearchParams([["formula", "x"], ...keys.map((key) => [key, HOSTILE])]);
  await visit.page.goto(`${PAGE}#${fragment}&%E0%A4=%`);
  await visit.page.getByText("names no target").waitFor();
  assert.equal(await visit.box("x from").inputValue(), HOSTILE);
  assert.ok((await visit.messages()).includes(`${HOSTILE} cannot be a name`));
  await visit.box("Name").clear();
  assert.match(await visit.messages(), /Error/);
  await visit.measurement();
  assert.equal(await visit.page.locator(".planted").count(), 0);
});
