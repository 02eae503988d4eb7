// Two columns from a spreadsheet become a table.

/** @import { Visit } from "./browser.js" */
import assert from "node:assert/strict";
import { mathscribe } from "./command-line.js";
import { scenario } from "./scenario.js";

/**
 * @param {Visit} visit
 * @param {Buffer} buffer
 */
function choose({ page }, buffer) {
  return page.getByLabel("CSV file").setInputFiles({ name: "bow.csv", mimeType: "text/csv", buffer });
}

/**
 * Waits until the curve passes through a value, and gives the source.
 * @param {Visit} visit
 * @param {number} x
 * @param {number} y
 */
async function sourceThrough(visit, x, y) {
  await visit.number("x").fill(String(x));
  await visit.tried("result", y);
  return visit.formula.inputValue();
}

scenario("pasted columns take the place of an expression, and give the command line's script", async (visit) => {
  await visit.formula.click();
  await visit.paste("Distance\tDamage\r\n0\t120\r\n400\t60,5\r\n2000\t0\r\n");
  const source = await sourceThrough(visit, 400, 60.5);
  assert.equal(await visit.script(), await mathscribe(["emit", "-", "-t", "mwscript"], source));
});

scenario("pasted columns are added to source, and stay as they are inside a table", async (visit) => {
  await visit.formula.fill("fn Curve(y in 0..1) = y\n");
  await visit.paste("1\t2\n3\t8");
  await visit.select("Output").selectOption("Lookup.result");
  assert.match(await sourceThrough(visit, 2, 5), /^fn Curve\(y.*table Curve2 /s);

  await visit.formula.fill("table T {\n");
  await visit.paste("0\t0\n10\t30\n");
  await visit.page.keyboard.type("}\nfn F(x in 0..9) = T(x)");
  assert.equal(await sourceThrough(visit, 2, 6), "table T {\n0\t0\n10\t30\n}\nfn F(x in 0..9) = T(x)");

  await visit.formula.clear();
  await visit.paste("2 * x +\n3 * x");
  assert.equal(await sourceThrough(visit, 1, 5), "2 * x +\n3 * x");
});

scenario("a file gives the same table however it was saved", async (visit) => {
  const files = [
    Buffer.from("0,120\n400,60.5\n2000,0"),
    Buffer.from('\ufeff"Weite";"Größe"\r\n2000;0\r\n0;120\r\n400;"60,5"\r\n;\r\n'),
    Buffer.from("\ufeffx\ty\r\n0\t120\r\n400\t60.5\r\n2000\t0\r\n", "utf16le"),
    Buffer.from("Weite,Größe\r0,120\r400,60.5\r2000,0\r", "latin1"),
  ];
  const sources = new Set();
  for (const file of files) {
    await visit.formula.fill("y");
    await visit.number("y").waitFor();
    await choose(visit, file);
    sources.add(await sourceThrough(visit, 200, 90.25));
  }
  assert.equal(sources.size, 1);
});

scenario("a bad file names its row, as text, and leaves the formula alone", async (visit) => {
  await choose(visit, Buffer.from("0,1\n1,<b class=planted>\n2,3"));
  await visit.page.getByText("row 2 of bow.csv has <b class=planted>, which is not a number").waitFor();
  assert.equal(await visit.formula.inputValue(), "sind(angle)");
  await choose(visit, Buffer.from([0x50, 0x4b, 3, 4, 0, 0xff]));
  await visit.page.getByText("save it as CSV").waitFor();
});
