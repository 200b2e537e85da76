// Editing rules beside the board.

import assert from "node:assert/strict";
import { after, before, beforeEach, test } from "node:test";
import { Club, testOnBothScreens } from "./support.js";

const club = new Club();
before(() => club.open());
beforeEach(() => club.clear());
after(() => club.close());

const rule = (body) => `rule mine for checkers {\n  ${body}\n}\n`;
const EARLY_KINGS = rule("after step { make piece king }");

async function openWorkshop(t, file, screen) {
  if (file) club.write(file, rule(""));
  const person = await (await club.visit(t, screen)).start("checkers", { rules: file ? [file] : [] });
  await person.play("b6-a5");
  return person.openWorkshop();
}

async function addHouseRule(person) {
  await person.press("+ House rule");
  await person.name("Mine");
  await person.sees(".sheet", "rule mine for checkers");
}

test("an error shows as it is typed, and an applied rule changes the game", async (t) => {
  const person = await openWorkshop(t);
  await addHouseRule(person);
  await person.editor.fill(`# 🎩\n${EARLY_KINGS.replace("king", "kong")}`);
  await person.sees(".problems", /mine.rules:3:27: .*did you mean `king`/);
  assert.equal(await person.page.locator(".sheet .fault").textContent(), "kong");
  await person.editor.fill(EARLY_KINGS);
  await person.choose("Apply");
  assert.equal(await person.pieceOn("a5"), "black king");
  await person.page.reload();
  await person.sees(".tabs", "mine.rules •");
  await person.press("Save file");
  await person.sees(".output", "Saved mine.rules.");
  assert.equal(club.read("mine.rules"), EARLY_KINGS);
});

test("an edit to a shipped game says at which move the replay fails", async (t) => {
  const person = await openWorkshop(t);
  await person.play("c3-d4");
  await person.editor.fill(`${await person.editor.inputValue()}\nforbid step when to is d4`);
  await person.press("Apply");
  await person.sees(".output", "move 2 (white: step c3 up_right d4) is not legal");
  await person.choose("Apply, and go on from there");
  assert.deepEqual([await person.pieceOn("a5"), await person.pieceOn("d4")], ["black man", null]);
});

test("an edit on disk arrives, and is never overwritten", async (t) => {
  const person = await openWorkshop(t, "disk.rules");
  await person.changing(() => club.write("disk.rules", EARLY_KINGS));
  assert.equal(await person.pieceOn("a5"), "black king");
  assert.equal(await person.editor.inputValue(), EARLY_KINGS);

  await person.editor.fill(rule("# in the page"));
  club.write("disk.rules", rule("# on disk"));
  await person.sees(".output", "changed on disk while you were editing it");
  await person.press("Save file");
  await person.sees(".output", "was left as it is");
  await person.press("Keep mine as a copy");
  await person.sees(".output", "disk-copy-1.rules");
  assert.deepEqual(
    [club.read("disk.rules"), club.read("disk-copy-1.rules")],
    [rule("# on disk"), rule("# in the page")],
  );
});

testOnBothScreens("the move on the board becomes a test, whose changes are accepted one by one", async (t, screen) => {
  const person = await openWorkshop(t, "tested.rules", screen);
  await person.play("c3-d4");
  await person.press("Back");
  await person.sees(".steps", "1 / 2");
  await person.press("Make a test");
  await person.sees(".sheet", /play b6-a5.*snapshot/);
  await person.press("Back to the game");
  await person.sees(".steps", "2 / 2");
  await person.press("Make a test");
  await person.sees(".sheet", "play c3-d4");
  await person.press("Run tests");
  await person.sees(".results", /[1-9]\d* passed, 0 failed/);

  await person.editor.fill((await person.editor.inputValue()).replace(rule("").trim(), EARLY_KINGS));
  await person.sees(".results", "Out of date");
  await person.press("Run again");
  await person.sees(".results", "2 failed");
  const first = person.page.locator(".failure", { hasText: "turn 1" });
  const onA5 = () => first.locator('.piece[data-cell="a5"] .body > title').allTextContents();
  assert.deepEqual(await first.locator("figcaption").allTextContents(), ["Before the move", "After the move"]);
  await person.press("Accept: expect black king on a5");
  await first.getByRole("button", { name: "Accept this snapshot" }).waitFor();
  assert.deepEqual(await onA5(), ["black man", "black king"]);
  await first.getByRole("button", { name: "Enlarge" }).click();
  const marked = await person.page
    .locator("dialog .changed")
    .evaluateAll((cells) => cells.map((it) => it.dataset.cell));
  assert.deepEqual(marked, ["a5", "a5"]);
  await person.press("Close");
  await person.press("Accept this snapshot");
  await person.sees(".results", "1 failed");
  await person.press("Save file");
  await person.sees(".output", "Saved tested.rules");
  assert.match(club.read("tested.snapshot"), /== turn 1.*black king on a5.*== turn 2.*black man on a5/s);
});

testOnBothScreens("a game and its house rule are started from the gallery, and renamed", async (t, screen) => {
  const person = await club.visit(t, screen);
  await person.press("New game");
  await person.name("chess");
  await person.sees("dialog .notice", "There is a game named chess already");
  await person.name("River race");
  await person.sees(".sheet", 'game river_race "River race"');
  await person.sees(".headline", "to move");
  await person.page.getByRole("link", { name: "Houserules" }).click();
  await person.press("New house rule");
  await person.page.getByLabel("For the game").selectOption("river-race.rules");
  await person.name("Short games");
  await person.sees(".sheet", "rule short_games for river_race");
  await person.press("Play");
  await person.play("a1-a2");
  await person.press("Rename");
  await person.name("Quick", "Rename");
  await person.sees(".tabs [aria-pressed=true]", "quick.rules");
  await person.choose("Apply");
  assert.match(club.read("quick.rules"), /rule short_games/);
  assert.throws(() => club.read("short-games.rules"));
  assert.equal(await person.pieceOn("a2"), "white pawn");
});

testOnBothScreens("a position is set up with pieces, tags and tokens, and played", async (t, screen) => {
  const person = await (await (await club.visit(t, screen)).start("magic-hats")).openWorkshop();
  await person.press("Set up a position");
  await person.press("Clear");
  for (const [brush, ...cells] of [
    ["Black king", "c5"],
    ["White man", "d4", "h2", "a1", "a1"],
    ["Venom", "h2"],
  ]) {
    await person.press(brush);
    await person.click(...cells);
  }
  await person.sees("dialog .board", "venom");
  await person.page.reload();
  await person.press("Set up a position");
  await person.page.getByText("Tokens in white rack").click();
  await person.page.locator("dialog details[open]").getByLabel("Warding").fill("2");
  await person.page.getByLabel("To move").selectOption("white");
  await person.press("Play from here");
  await person.sees(".headline", "White");
  await person.sees(".side", "Warding ×2");
  assert.match(await person.pieceOn("h2"), /^white man\nVenom/);
  assert.deepEqual([await person.pieceOn("c5"), await person.page.locator(".board .piece").count()], ["black king", 3]);
  await person.press("Set up a position");
  await person.press("Clear");
  await person.press("Play from here");
  await person.sees("dialog .notice", "would be over before its first move");
});

test("the judge gives a verdict on a house rule, with its chart and a game that the rule decided", async (t) => {
  const person = await openWorkshop(t);
  await addHouseRule(person);
  await person.editor.fill("rule first_blood for checkers { after capture { win(me) } }");
  await person.press("Judge");
  await person.page.locator(".verdict").waitFor({ timeout: 60_000 });
  await person.sees(".verdict b", /first_blood.*black|white scores \d+%/);
  await person.sees(".verdict .shares", /Black, stronger bots\d+% \(\d+%–\d+%\)/);
  await person.page.reload();
  await person.sees(".verdict b", "first_blood");
  await person.press("See a game that it decided");
  await person.sees("dialog", "Checkers");
});

test("tuning shows the curve and the edit, which one click accepts", async (t) => {
  const toss = "move toss { choose n in 1..4 at random; if n <= odds { win(black) } else { win(white) } }";
  const person = await openWorkshop(t);
  await addHouseRule(person);
  await person.editor.fill(
    `rule coin for checkers {\n  option odds in 1..4 default 4\n  turn { play toss }\n  ${toss}\n}\n`,
  );
  await person.press("Tune");
  await person.page.locator(".tuning").waitFor({ timeout: 60_000 });
  await person.sees(".tuning b", "odds=2");
  await person.sees(".tuning .shares", /odds=4100%/);
  await person.sees(".tuning ins", "default 2");
  await person.press("Accept this edit");
  assert.match(await person.editor.inputValue(), /default 2/);
});

test("a simulation draws its chart", async (t) => {
  const person = await openWorkshop(t);
  await person.press("Simulate");
  await person.sees(".chart", /Black wins\d+% \(\d+%–\d+%\)/);
});

test("a new house rule that is saved before it is applied joins the game, typo or not", async (t) => {
  const person = await openWorkshop(t);
  await addHouseRule(person);
  await person.editor.fill(EARLY_KINGS.replace("king", "kong"));
  await person.press("Save file");
  await person.sees(".output", "It cannot be applied");
  await person.page.reload();
  await person.page.locator(".tabs button", { hasText: "mine" }).click();
  await person.editor.fill(EARLY_KINGS);
  await person.choose("Save file");
  assert.equal(await person.pieceOn("a5"), "black king");
});

test("a saved file with a typo is mended from the gallery", async (t) => {
  club.write("typo.rules", "game typo extends checkers\nrule {");
  const person = await club.visit(t);
  await person.page.locator('[data-game="typo.rules"]').click();
  await person.sees(".problems", "typo.rules:2");
  await person.editor.fill("game typo extends checkers\n");
  await person.press("Save file");
  await person.sees(".output", "Saved typo.rules.");
  await person.press("Play");
  await person.sees(".headline", "to move");
  await person.play("b6-a5");
});
