// What the table tells its players, and the workshop's templates and interplay.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { Club, testOnBothScreens } from "./support.js";

const club = new Club();
before(() => club.open());
after(() => club.close());

/** Starts a game from a board that a house rule lays out. */
async function startFrom(t, screen, game, setup, rules = []) {
  club.write("scene.rules", `rule scene for ${game.replace("-", "_")} { ${setup} }`);
  return (await club.visit(t, screen)).start(game, { rules: [...rules, "scene.rules"] });
}

async function type(person, ...moves) {
  for (const move of moves) {
    await person.page.getByLabel("Type a move").fill(move);
    await person.changing(() => person.page.keyboard.press("Enter"));
  }
}

async function downloaded(person, label) {
  const [download] = await Promise.all([person.page.waitForEvent("download"), person.press(label)]);
  return readFileSync(await download.path(), "utf8");
}

testOnBothScreens("chess is typed and logged in SAN, with check, captures and a reason", async (t, screen) => {
  const person = await (await club.visit(t, screen)).start("chess");
  await type(person, "e4", "f5", "exf5", "Nc6", "Qh5+");
  await person.sees(".announcement", "Check");
  assert.equal(await person.page.locator(".side").first().getByTitle("pawn", { exact: true }).count(), 1);
  await type(person, "g6", "f5g6", "h6", "g7");
  await person.sees(".headline", "White wins: checkmate.");
  const log = (await person.page.locator(".log").innerText()).split(/\s+/).join(" ");
  assert.equal(log, "1. e4 f5 2. exf5 Nc6 3. Qh5+ g6 4. fxg6 h6 5. g7#");
  assert.doesNotMatch(await person.page.locator(".panel").innerText(), /quiet|disturbed/i);
  assert.match(await downloaded(person, "Export"), /4\. fxg6 h6 5\. g7# 1-0/);
});

testOnBothScreens("a promotion shows the pieces, and a draw says why", async (t, screen) => {
  const setup = "after setup { remove(pieces); put pawn on f7; put king on g6; as black { put king on h8 } }";
  const person = await startFrom(t, screen, "chess", setup);
  await person.play("f7-f8");
  await person.sees(".question", "Promotion: A pawn that reaches the far row");
  assert.equal(await person.page.locator(".prompt button svg").count(), 4);
  await person.choose("Bishop");
  await person.sees(".log", "f8=B");
  await person.sees(".headline", "Draw: neither side can mate.");
});

testOnBothScreens("special rules are explained where they are picked, asked for and used", async (t, screen) => {
  const person = await (await club.visit(t, screen)).start("evasion-diamond");
  assert.match(await person.button("Caboose").innerText(), /an unbroken line of three/);
  await person.press("Jolt");
  await person.sees(".question", "Now click one of the marked cells.");
  await person.play("e2");
  for (const power of ["Caboose", "Mad Hatter", "Caboose", "Mad Hatter", "Nonaggression Pact"])
    await person.choose(power);
  await person.play("d3-e4", "d11-c10");
  await person.sees(".instruction", "Pick the front piece of a line");
  await person.press("Mad Hatter");
  await person.sees(".instruction", "Pick two of your pieces");
  await person.press("Cancel");
  await person.play("e2-g4");
  await person.choose("Stop here");
  await person.sees(".question", "Jolt: This piece was jolted.");
  await person.choose("Skip");
  await person.sees(".log li:last-child", /2\.\s*South e2-g4\s*Jolt\s*The piece on f3 is jolted\./);
  await person.page.locator(".log li:last-child").getByRole("button", { name: "About Jolt" }).click();
  await person.sees("dialog", "Friends that this piece jumps");
  await person.press("Close");

  await person.press("Rules");
  const inPlay = person.page.locator(".rulebook section", {
    has: person.page.getByText("Special rules", { exact: true }),
  });
  await inPlay.waitFor();
  assert.deepEqual(await inPlay.locator("h3").allTextContents(), [
    "Caboose",
    "Nonaggression Pact",
    "Mad Hatter",
    "Jolt",
  ]);
});

testOnBothScreens("an effect stands under the turn that caused it, and plural names read well", async (t, screen) => {
  club.write(
    "tafl.rules",
    `game tafl
    players swedes, muscovites
    board rectangle(5, 1)
    pieces soldier
    tag rested
    setup { put soldier on a1; as muscovites { put soldier on e1 } }
    move walk(piece in my pieces) { choose to in empty neighbours(piece); go(piece, to) }
    rule dawn { before turn when me is muscovites { add rested to my pieces } }
    end when any (rested and column(4)) { lose(me) because "the guard left its post" }`,
  );
  const person = await (await club.visit(t, screen)).start("tafl.rules");
  await person.play("a1-b1", "e1-d1");
  await person.sees(".log li:last-child", /Muscovites' soldier on e1 gains rested.*Muscovites e1-d1/s);
  await person.sees(".headline", "Swedes win: the guard left its post.");
});

testOnBothScreens("a series shows each game's result and the running score", async (t, screen) => {
  const person = await startFrom(t, screen, "evade", 'after step { win(me) because "a pawn moved" }', [
    "series",
    "no-checking",
  ]);
  for (const move of ["a1-b1", "a6-b6"]) {
    await person.page.locator(".cell.target").first().waitFor();
    await person.play(move);
    await person.press("Hide my secrets");
    await person.button("Hide my secrets").waitFor({ state: "detached" });
  }
  await person.press("I am South: show my view");
  await person.page.locator(".cell.target").first().waitFor();
  await person.play("a1-a2");
  await person.sees(".series", /Game 1\. South wins: a pawn moved\.\s*10 – 0/);
  await person.sees(".game-result", "South 10, North 0.");
  await person.page.locator(".series button").click();
  await person.sees(".headline", "The end of game 1");
  assert.match(await person.pieceOn("a2"), /^south/);
});

testOnBothScreens("set-up has the rulebook, and says which house rules clash", async (t, screen) => {
  const person = await club.visit(t, screen);
  await person.sees('[data-game="evasion-diamond"] strong', "Evasion! (diamond)");
  await person.sees('[data-game="evasion-grid"] strong', "Evasion (grid)");
  await person.page.locator('[data-game="magic-hats"]').click();
  await person.page.locator("#with-select-draft").check();
  await person.page.locator("dialog .primary:enabled").waitFor();
  await person.press("How to play");
  await person.sees(".rulebook h3", "Select Draft");
  assert.equal(await person.page.locator(".rulebook header figure svg").count(), 1);
  await person.page.locator(".rulebook li", { hasText: "Step diagonally" }).locator(".diagram svg").first().waitFor();
  assert.match(await downloaded(person, "Download to print"), /^<!doctype html>.*<h3>Select Draft/s);
  await person.page.getByRole("dialog", { name: "Rules" }).getByRole("button", { name: "Close" }).click();
  await person.page.locator("#with-mixed-draft").check();
  await person.sees(".notice", "“Select draft” and “Mixed draft” cannot be played together.");
  assert.doesNotMatch(await person.page.locator("dialog .notice").innerText(), /error|\.rules/);
});

testOnBothScreens("a hint in Equi names a move", async (t, screen) => {
  const person = await (await club.visit(t, screen)).start("equi");
  await person.press("Hint");
  await person.sees(".notice", /^Try [a-m]\d\.$/);
  await person.play("b2", "c2", "f6");
  await person.press("Hint");
  await person.sees(".notice", /^Try .*[a-m]\d/);
  assert.ok((await person.page.locator(".overlay .hinted").count()) > 0);
});

testOnBothScreens("a rule starts from the game's template, and its interplay opens on the board", async (t, screen) => {
  await club.clear();
  const person = await club.visit(t, screen);
  await person.press("New house rule");
  await person.page.getByLabel("For the game").selectOption("evasion-diamond");
  await person.page.getByLabel("A special rule that goes on a piece.").check();
  await person.name("Ambusher");
  await person.sees(".sheet", "rule ambusher for evasion_diamond");
  assert.match(club.read("ambusher.rules"), /add ambusher to piece_powers/);
  assert.match(club.read("ambusher.snapshot"), /ambusher/);

  await person.press("Interplay");
  await person.sees(".results", /\d+ of \d+ pairs met/);
  await person.sees(".encounter", /Turn \d+, Ambusher: /);
  const openers = person.page.getByRole("button", { name: /^Show on the board/ });
  await openers.first().click();
  await person.sees(".log", "Equip ambusher");
  const link = person.page.url();
  await person.changing(() => openers.nth(1).click());
  assert.equal(person.page.url(), link);
  await person.sees(".tabs [aria-pressed=true]", "ambusher.rules");
});

test("a move is explained until it has been made, and then at a press", async (t) => {
  const person = await (await club.visit(t)).start("tic-tac-toe");
  await person.sees(".instruction", "Fill an empty square.");
  await person.play("a1");
  await person.button("About Place").waitFor();
  assert.equal(await person.page.locator(".instruction").innerText(), "Place");
  await person.press("About Place");
  await person.sees("dialog", "Fill an empty square.");
});
