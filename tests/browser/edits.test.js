// No edit or game is lost in the workshop, and it says when the board plays something else.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, before, beforeEach, test } from "node:test";
import { Club, HOUSERULES, testOnBothScreens } from "./support.js";

const club = new Club();
before(() => club.open());
beforeEach(() => club.clear());
after(() => club.close());

const rule = (body) => `rule mine for checkers {\n  ${body}\n}\n`;
const EARLY_KINGS = rule("after step { make piece king }");
const NOT_IN_PLAY = "The board does not play mine.rules as shown here";

async function atMyTable(t, screen) {
  club.write("mine.rules", rule(""));
  const person = await (await club.visit(t, screen)).start("checkers", { rules: ["mine.rules"] });
  await person.play("b6-a5");
  return person.openWorkshop();
}

async function playFromSetUp(person) {
  await person.page.locator("dialog .primary:enabled").waitFor();
  await person.page.selectOption("#seat-1", "here");
  await person.page.locator("dialog .primary").click();
  await person.page.locator(".table[data-version]").waitFor();
  await person.play("b6-a5");
  return person.pieceOn("a5");
}

test("a rule that is edited at an opened save goes to its own file", async (t) => {
  const person = await atMyTable(t);
  const [download] = await Promise.all([person.page.waitForEvent("download"), person.press("Save")]);
  await download.saveAs(join(club.folder, "game.save"));
  await person.goToGallery();
  await person.page.locator("input[type=file]").setInputFiles(join(club.folder, "game.save"));
  await person.press("Play on");
  await person.openWorkshop();
  await person.editor.fill(EARLY_KINGS);
  await person.choose("Save file");
  assert.deepEqual([club.read("mine.rules"), await person.pieceOn("a5")], [EARLY_KINGS, "black king"]);
});

test("Play from here leaves a game that was played from a position", async (t) => {
  const person = await atMyTable(t);
  const playFromHere = async () => {
    const before = person.page.url();
    await person.press("Set up a position");
    await person.press("Play from here");
    await person.page.waitForURL((url) => url.href !== before);
    await person.sees(".steps", "0 / 0");
  };
  await playFromHere();
  await person.play("c3-d4");
  await playFromHere();
  await person.page.goBack();
  await person.sees(".steps", "1 / 1");
});

test("pending snapshots outlast an undo, and go with a copy", async (t) => {
  const person = await atMyTable(t);
  await person.press("Make a test");
  await person.sees(".tabs", "mine.rules •");
  await Promise.all([person.page.waitForResponse(/workshop\/check/), person.press("Undo edit")]);
  await person.press("Redo edit");
  await person.press("Run tests");
  await person.sees(".results", /[1-9]\d* passed, 0 failed/);
  club.write("mine.rules", rule("# on disk"));
  await person.press("Keep mine as a copy");
  await person.sees(".output", "mine-copy-1.rules");
  const report = execFileSync(HOUSERULES, ["test", "mine-copy-1.rules"], { cwd: club.folder, encoding: "utf8" });
  assert.equal(report, "1 passed, 0 failed\n");
});

testOnBothScreens("a file that changed while its table was closed is said not to be in play", async (t, screen) => {
  const person = await atMyTable(t, screen);
  await person.goToGallery();
  await person.sees("h2", "In progress");
  club.write("mine.rules", EARLY_KINGS);
  await person.page.goBack();
  await person.sees(".output", NOT_IN_PLAY);
  assert.equal(await person.pieceOn("a5"), "black man");
  await person.press("Edit the version in play");
  assert.equal(await person.editor.inputValue(), rule(""));
  await person.press("Undo edit");
  await person.choose("Apply");
  await person.page.getByText(NOT_IN_PLAY).waitFor({ state: "hidden" });
  assert.equal(await person.pieceOn("a5"), "black king");
});

test("Choose seats and a new game play the edits that are not saved, unless they are turned down", async (t) => {
  club.write("mine.rules", rule(""));
  const person = await club.visit(t);
  await person.page.getByRole("link", { name: "mine.rules" }).click();
  await person.sees(".sheet", "rule mine");
  await person.editor.fill(EARLY_KINGS);
  await person.press("Choose seats…");
  assert.equal(await playFromSetUp(person), "black king");

  const setUp = async () => {
    await person.goToGallery();
    await person.page.locator('[data-game="checkers"]').click();
    await person.page.locator('[id="with-mine.rules"]').check();
  };
  await setUp();
  await person.sees("dialog", "The workshop has edits to mine.rules");
  assert.equal(await playFromSetUp(person), "black king");
  await setUp();
  await person.page.getByLabel("Use my unsaved edits").uncheck();
  assert.equal(await playFromSetUp(person), "black man");
  await person.openWorkshop();
  await person.sees(".output", NOT_IN_PLAY);

  await person.editor.fill("rule mine {");
  await person.sees(".problems", "mine.rules");
  await setUp();
  await person.sees("dialog", "Your unsaved edits cannot be played");
  assert.equal(await playFromSetUp(person), "black man");
});

test("Run again judges the file that was judged, and each of its rules can be judged alone", async (t) => {
  club.write("pair.rules", "rule corner for tic_tac_toe { forbid place(to) when to is b2 }\nrule idle { }\n");
  const person = await (await (await club.visit(t)).start("tic-tac-toe", { rules: ["pair.rules"] })).openWorkshop();
  await person.press("Judge");
  await person.sees(".verdict b", "pair.rules");
  await person.press("tic-tac-toe.rules");
  await person.editor.fill(`${await person.editor.inputValue()}# more\n`);
  await person.press("Run again");
  await person.sees("fieldset:enabled .verdict b", "pair.rules");
  await person.press("Judge Idle alone");
  await person.sees(".verdict b", "idle");
});

testOnBothScreens("a conflict is compared, a rule is taken off, and its file is deleted", async (t, screen) => {
  const person = await atMyTable(t, screen);
  await person.editor.fill(EARLY_KINGS);
  club.write("mine.rules", rule("# on disk"));
  await person.sees(".output", "changed on disk while you were editing it");
  await person.page.reload();
  await person.press("Compare");
  const changed = await person.page.locator(".comparison :is(del, ins)").allTextContents();
  assert.deepEqual(changed, ["  # on disk", "  after step { make piece king }"]);
  await person.choose("Save mine over it");
  assert.deepEqual([club.read("mine.rules"), await person.pieceOn("a5")], [EARLY_KINGS, "black king"]);
  await person.choose("Take off");
  assert.deepEqual([club.read("mine.rules"), await person.pieceOn("a5")], [EARLY_KINGS, "black man"]);
  await person.goToGallery();
  await person.page.getByRole("link", { name: "mine.rules" }).click();
  await person.press("Delete");
  await person.sees(".card", "Checkers");
  assert.throws(() => club.read("mine.rules"));
});

test("an error goes as soon as it is mended", async (t) => {
  const person = await atMyTable(t);
  await person.editor.fill(EARLY_KINGS.replace("king", "kong"));
  await person.sees(".problems", "kong");
  await person.press("Apply");
  await person.sees(".notice.bad", "kong");
  await person.editor.fill(EARLY_KINGS);
  await person.page.locator(".output", { hasText: "kong" }).waitFor({ state: "hidden" });
});

test("a press that comes just after a number is typed is not lost", async (t) => {
  const person = await club.visit(t);
  await person.page.locator('[data-game="hex"]').click();
  await person.page.locator("#option-size").fill("4");
  await person.button("Play").click({ delay: 300 });
  await person.page.locator(".table[data-version]").waitFor();
  assert.equal((await person.targets()).length, 16);
});

testOnBothScreens(
  "a test that fails beside a new rule, and a promise that it breaks, show unasked",
  async (t, screen) => {
    club.write(
      "corners.rules",
      `rule corners for tic_tac_toe { move corner { need a1 in empty; put stone on a1 }; promise count of mine <= 1 + count of enemy because "one stone a turn" }
    test "a corner can be taken" { play corner; expect cross stone on a1 }`,
    );
    club.write("mine.rules", "rule mine for tic_tac_toe { }");
    const link = `${club.link}&edit=tic-tac-toe&with=corners.rules&with=mine.rules`;
    const person = await club.visit(t, { ...screen, link });
    await person.sees(".sheet", "rule mine");
    await person.editor.fill("rule mine { forbid put(to) when to is a1 }");
    await person.sees(".clashes", /corners.rules:2:.*beside `mine`, a test of `corners` fails/);
    await person.editor.fill("rule mine { after place(to) when to is b2 { put stone on c3 and empty } }");
    await person.sees(".clashes", "one stone a turn");
    await person.press("Show the game that breaks it");
    await person.sees(".steps", "1 / 1");
    assert.equal(await person.pieceOn("c3"), "cross stone");
  },
);
