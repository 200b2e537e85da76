// Each of the five games, played by clicking.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Club } from "./support.js";

const club = new Club();
before(() => club.open());
after(() => club.close());

test("checkers: a refusal says why, and a forced jump captures", async (t) => {
  const person = await (await club.visit(t)).start("checkers");
  await person.click("b6");
  assert.deepEqual(await person.targets(), ["a5", "c5"]);
  await person.play("c5", "e3-d4");
  await person.click("d6", "e5");
  await person.sees(".notice", /^A player who can capture must\. You can play .*Forced capture$/);
  await person.play("c5-e3");
  assert.equal(await person.pieceOn("d4"), null);
  assert.equal(await person.pieceOn("e3"), "black man");
});

test("Evasion!: powers are chosen by clicking, and a chain goes leg by leg", async (t) => {
  const person = await (await club.visit(t)).start("evasion-diamond");
  await person.press("Armor");
  await person.play("e2");
  await person.click("g2");
  await person.choose("Teleporter");
  await person.choose("Mad Hatter");
  for (const power of ["Caboose", "Mad Hatter", "Nonaggression Pact"]) await person.choose(power);
  assert.match(await person.pieceOn("e2"), /^south blue\nArmor: .*jumped twice/);
  await person.sees(".side", "Caboose");

  await person.press("Mad Hatter");
  await person.play("d3-h3");
  assert.equal(await person.pieceOn("h3"), "south green");
  await person.play("f3-e4", "d11-c10", "h3-i4", "c10-b9", "f1-h3");
  await person.sees(".headline", "South goes on");
  assert.deepEqual(await person.targets(), ["j5"]);
  await person.choose("Stop here");
  await person.sees(".headline", "North to move");
});

test("Sorcerer's Apprentice: the opponent puts a hat on in mid-chain, and the chain resumes", async (t) => {
  club.write(
    "double.rules",
    `rule double for magic_hats {
      setup {
        remove(pieces)
        as black { put man on b6 }
        as white { put man on [c5, e3, a1]; add venom to my rack; add warding to my rack }
      }
    }`,
  );
  const person = await (await club.visit(t)).start("magic-hats", { rules: ["double.rules"] });
  await person.play("b6-d4");
  await person.sees(".headline", "White to decide, out of turn");
  await person.click("a1");
  await person.choose("Warding");
  assert.match(await person.pieceOn("a1"), /Warding/);
  assert.equal(await person.pieceOn("f2"), "black man");
  assert.equal(await person.pieceOn("e3"), null);
});

test("Evade: a check shows one's own pawns once, and declining it takes no click", async (t) => {
  const person = await (await club.visit(t)).start("evade", { seats: ["here", "random"] });
  const myMove = () => person.sees(".headline", "South (you) to move");
  await person.play("e1-b1").then(myMove);
  assert.equal(await person.pieceOn("b1"), "south piece");
  await person.choose("Check");
  assert.deepEqual([await person.pieceOn("a1"), await person.pieceOn("b1")], ["south Guard", "south Evader"]);
  await person.play("b1-b2").then(myMove);
  assert.equal(await person.pieceOn("b2"), "south piece");
  await person.page.getByLabel("Check after this move").check();
  await person.play("e1-e2").then(myMove);
  assert.equal(await person.pieceOn("e2"), "south Evader");
});

test("Equi: the grid is an option, and placing needs no click to skip the move", async (t) => {
  const person = await (await club.visit(t)).start("equi", { options: { grid: "square" } });
  await person.click("a1");
  await person.sees(".notice", "may not go in a corner");
  await person.play("d4", "d5", "b2");
  assert.deepEqual([await person.pieceOn("d4"), await person.pieceOn("d5")], ["black territory", "white disc"]);
  assert.deepEqual(await person.page.locator(".score").allTextContents(), ["2", "-3"]);
  await person.play("d5-d3", "f6");
  assert.deepEqual([await person.pieceOn("d4"), await person.pieceOn("f6")], ["white territory", "white territory"]);
});

test("Evasion: a pawn captures the enemy that it stops beside", async (t) => {
  const person = await (await club.visit(t)).start("evasion-grid");
  await person.play("a1-a2", "a9-a8", "a2-a3", "a8-a7", "g1-g2", "a7-a6", "g2-g3", "a6-a5", "g3-g4", "a5-a4");
  assert.deepEqual([await person.pieceOn("a3"), await person.pieceOn("a4")], [null, "light pawn"]);
});

for (const game of ["checkers", "magic-hats", "evasion-diamond", "evasion-grid", "evade", "equi"]) {
  test(`${game} is played to its end by clicking`, async (t) => {
    const person = await (await club.visit(t)).start(game);
    await person.playAtRandom(2000);
    await person.sees(".headline", /(wins|Draw): /);
  });
}
