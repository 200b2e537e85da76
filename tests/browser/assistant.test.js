// The editor's completion, hover and go-to-definition.

import assert from "node:assert/strict";
import { after, before, beforeEach, test } from "node:test";
import { Club, testOnBothScreens } from "./support.js";

const club = new Club();
before(() => club.open());
beforeEach(() => club.clear());
after(() => club.close());

async function edit(t, text, screen) {
  club.write("mine.rules", text);
  const person = await club.visit(t, { ...screen, link: `${club.link}&edit=mine.rules` });
  await person.sees(".sheet .keyword", "rule");
  return person;
}

function putCaret(person, before) {
  return person.editor.evaluate((input, before) => {
    input.focus();
    input.selectionStart = input.selectionEnd = input.value.indexOf(before) + before.length;
  }, before);
}

testOnBothScreens("it suggests what can be hooked, and then what the hook is given", async (t, screen) => {
  const person = await edit(t, "# 🎲\nrule mine for checkers {\n  \n}\n", screen);
  const { page, editor } = person;
  const suggestions = () => page.locator("[role=option] code").allTextContents();
  await putCaret(person, "{\n  ");
  await page.keyboard.type("after ju");
  await person.sees("[role=option]", "Jump one of the same ways over an enemy");
  assert.deepEqual(await suggestions(), ["jump", "jump_over"]);
  await page.keyboard.press("Tab");
  await page.keyboard.type(" when vic");
  await page.locator("[role=option]", { hasText: "victim" }).click();
  await page.keyboard.type(" is ki");
  await person.sees("[role=option]", "a kind of piece");
  await page.keyboard.press("Enter");
  assert.match(await editor.inputValue(), /after jump when victim is ki\n/, "Enter alone picks nothing");
  assert.equal(await page.locator("[role=listbox]").isVisible(), false);
});

testOnBothScreens("it explains a name, and goes to it in the game's file", async (t, screen) => {
  const person = await edit(t, "rule mine for checkers { after jump { win(me) } }", screen);
  const { page, editor } = person;
  await putCaret(person, "after ju");
  await person.press("Explain");
  await person.sees("[role=tooltip]", "Jump one of the same ways over an enemy");
  await person.sees("[role=tooltip]", "after jump at mine.rules:1");
  await person.press("Go to it");
  await person.sees(".tabs [aria-pressed=true]", "checkers.rules");
  const line = await editor.evaluate(({ value, selectionStart }) =>
    value.slice(selectionStart - 5, selectionStart + 5),
  );
  assert.equal(line, "move jump(");
  assert.equal(await page.locator("[role=tooltip]").isVisible(), false);
});

test("the mouse explains what it rests on, and F12 and Ctrl+Space work", async (t) => {
  const person = await edit(t, "rule mine for checkers {\n  after capture { win(me) }\n  forbid step when \n}");
  const { page } = person;
  const { x, y } = await page.locator(".sheet .call", { hasText: "win" }).boundingBox();
  await page.mouse.move(x + 5, y + 5);
  await person.sees("[role=tooltip]", "an action, at prelude.rules");
  await putCaret(person, "step when ");
  await page.keyboard.press("Control+Space");
  await person.sees("[role=option]", "way");
  await page.keyboard.press("Enter");
  assert.match(await person.editor.inputValue(), /step when to\n/);
  await putCaret(person, "for check");
  await page.keyboard.press("F12");
  await person.sees(".tabs [aria-pressed=true]", "checkers.rules");
});

testOnBothScreens(
  "the reference finds the language's words and the game's, in a broken draft too",
  async (t, screen) => {
    const person = await edit(t, "rule mine for checkers { }", screen);
    await person.page.reload();
    await person.sees(".sheet .keyword", "rule");
    assert.doesNotMatch(person.page.url(), /owner/);
    await person.editor.fill("rule mine for checkers { after");
    await person.press("Reference");
    await person.sees(".reference", /Stacking.*Expecting.*In this game/s);
    assert.doesNotMatch(await person.page.locator(".reference").innerText(), /\]\(/);
    await person.page.getByLabel("Look for a word").fill("Landings");
    await person.sees(".reference", /In this game.*landings\(piece, over, way\)/s);
    assert.doesNotMatch(await person.page.locator(".reference").innerText(), /Expecting/);
  },
);

test("a warning shows as an error does", async (t) => {
  const person = await edit(t, "rule mine for evasion_diamond { forbid go(piece) when piece in rank(3) }");
  await person.sees(".problems", /⚠ mine.rules:1.*hooks `go`, but not `switch`/);
});
