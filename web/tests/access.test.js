// By keyboard, on a phone, and in light and dark.

import assert from "node:assert/strict";
import { emit } from "./command-line.js";
import { scenario } from "./scenario.js";

scenario("the keyboard alone goes from a formula to a copied script", async (visit) => {
  const { keyboard } = visit.page;
  await visit.tabTo(visit.target);
  await keyboard.type("Fallout");
  await visit.tabTo(visit.formula);
  await keyboard.press("Control+A");
  await keyboard.type("exp(x)");
  await visit.tabTo(visit.box("x from"));
  for (const key of ["0", "Tab", "2", "Enter"]) await keyboard.press(key);
  const expected = await emit("exp(x)", "fallout4", "--in", "x=0..2");
  assert.equal(await visit.script(), expected);
  await visit.tabTo(visit.button("Copy"));
  await keyboard.press("Enter");
  await visit.page.getByText("Copied").waitFor();
  assert.equal(await visit.clipboard(), expected);
  await visit.tabTo(visit.region);
  await visit.tabTo(visit.box("Your own script"));
});

scenario(
  "a phone never scrolls the page sideways",
  async (visit) => {
    await visit.formula.fill(`sin(${"long_name_".repeat(8)})`);
    await visit.select("Form").selectOption("script");
    await visit.script();
    await visit.curve.waitFor();
    await visit.plot.waitFor();
    await visit.page.getByText("What can I write?").click();
    assert.equal(await visit.page.evaluate(() => document.documentElement.scrollWidth), 320);
  },
  { viewport: { width: 320, height: 640 } },
);

scenario(
  "each control of the workbench fits a dark phone, and works by the keyboard alone",
  async (visit) => {
    const { page } = visit;
    const { keyboard } = page;
    /** @type {(control: import("playwright-core").Locator, ...keys: string[]) => Promise<void>} */
    const use = async (control, ...keys) => {
      await visit.tabTo(control);
      const { x, width } = (await control.boundingBox()) ?? assert.fail(`${control} is not shown`);
      assert.ok(x >= 0 && x + width <= 390, `${control} is cut off`);
      assert.notEqual(
        await control.evaluate((it) => getComputedStyle(it.closest(".editor") ?? it).outlineStyle),
        "none",
      );
      for (const key of keys) await keyboard.press(key);
    };
    await use(page.getByRole("searchbox"), ..."falloff");
    await use(visit.button(/^LinearFalloff/), "Enter");
    assert.match(await visit.script(), /LinearFalloff/);

    await use(visit.formula, "Control+A");
    await keyboard.insertText("fn Spread(a in 0..100, b in 1..5) {\nout near = sind(a) * b\nout far = a / b\n}");
    await use(page.getByLabel("Loose"), "Space");
    await visit.script();
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), use(page.getByLabel("CSV file"), "Space")]);
    await chooser.setFiles([]);
    await use(visit.select("Output"), "ArrowDown");
    await use(visit.select("Along the axis"), "ArrowDown");
    await page.getByRole("img", { name: "Curve of far against b" }).waitFor();
    await use(visit.number("a"), "Control+A", "4", "1");
    await use(visit.slider("b"), "End", "ArrowLeft");
    await visit.tried("far", 41 / 4.99);
    await use(visit.rung("0.01"), "Enter");
    await visit.ladder.getByRole("button", { pressed: true }).waitFor();
    assert.match(await visit.formula.inputValue(), /within 0.01 \{/);
    assert.ok(await visit.rung("0.01").evaluate((it) => it === document.activeElement));
    await visit.plot.waitFor();
    for (const picture of [visit.curve, visit.plot]) {
      const { x, width } = (await picture.boundingBox()) ?? assert.fail();
      assert.ok(x >= 0 && x + width <= 390);
    }
    const ends = await visit.curve
      .locator("text")
      .evaluateAll((texts) =>
        texts.flatMap((text) => [text.getBoundingClientRect().left, text.getBoundingClientRect().right]),
      );
    assert.ok(ends.every((end) => end >= 0 && end <= 390));
    await use(visit.button("worst input"), "Enter");
    assert.notEqual(await visit.number("a").inputValue(), "41");

    await use(visit.select("Recipe"), "Home");
    await visit.page.getByRole("img", { name: "against angle" }).waitFor();
    await use(visit.select("Earlier work"), "ArrowDown");
    assert.match(await visit.script(), /Spread/);
    await use(visit.button("Forget all"), "Enter");
    await visit.select("Earlier work").waitFor({ state: "hidden" });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  },
  { viewport: { width: 390, height: 800 }, colorScheme: "dark" },
);

scenario("the colours follow the system's, and text keeps a contrast of 4.5", async (visit) => {
  /** @type {(selector: string, property: "color" | "backgroundColor" | "fill" | "stroke") => Promise<number>} */
  const luminance = async (selector, property) => {
    const first = visit.page.locator(selector).first();
    const colour = await first.evaluate((it, property) => getComputedStyle(it)[property], property);
    const [red = 0, green = 0, blue = 0] = (colour.match(/\d+/g) ?? []).map((part) => (Number(part) / 255) ** 2.2);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  await visit.rung("0.1").waitFor();
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    await visit.page.emulateMedia({ colorScheme });
    const paper = await luminance("#script", "backgroundColor");
    assert.equal(paper < 0.5, colorScheme === "dark");
    for (const text of ["#script", ".comment", ".hint", ".met", "a", "#values td", "#rungs code"]) {
      const contrast = ((await luminance(text, "color")) + 0.05) / (paper + 0.05);
      assert.ok(Math.max(contrast, 1 / contrast) >= 4.5, `${text} in ${colorScheme}`);
    }
    for (const [part, property] of /** @type {const} */ ([
      ["text", "fill"],
      [".script", "stroke"],
      ["circle", "fill"],
    ])) {
      const contrast = ((await luminance(`#sketch ${part}`, property)) + 0.05) / (paper + 0.05);
      assert.ok(Math.max(contrast, 1 / contrast) >= 4.5, `the curve's ${part} in ${colorScheme}`);
    }
  }
});
