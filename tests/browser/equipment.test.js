// Graphs, links, stacks, points, cards, dice and fog, played by clicking.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Club, testOnBothScreens } from "./support.js";

const club = new Club();
before(() => club.open());
after(() => club.close());

const MOVING = { reducedMotion: "no-preference" };

/** The cards or dice of a store that lie face up. */
function cardsIn(person, store) {
  const names = (cards) => cards.map((card) => card.dataset.cell.split(":")[1]).filter(Boolean);
  return person.page.locator(`.board [data-cell^="${store}:"]`).evaluateAll(names);
}

test("a graph: a mill takes a man", async (t) => {
  const person = await (await club.visit(t)).start("nine-mens-morris");
  await person.play("a1", "b2", "d1", "d2", "g1");
  assert.deepEqual(await person.targets(), ["b2", "d2"]);
  await person.play("b2");
  assert.deepEqual([await person.pieceOn("g1"), await person.pieceOn("b2")], ["white man", null]);
});

testOnBothScreens("links: the fourth side claims a box", async (t, screen) => {
  const person = await (await club.visit(t, screen)).start("dots-and-boxes");
  await person.play("a1s", "a1w", "a1n", "a1e");
  assert.equal(await person.pieceOn("a1"), "red box");
  assert.deepEqual([await person.page.locator(".board .mark").count(), (await person.targets()).length], [4, 20]);
});

test("crossings: a stone is captured, and passing is a button", async (t) => {
  const person = await (await club.visit(t)).start("go");
  await person.play("a2", "a1", "b1");
  assert.equal(await person.pieceOn("a1"), null);
  await person.choose("Pass");
  await person.choose("Pass");
  await person.sees(".headline", "Black wins");
});

test("stacks: a column moves whole, and shows what is under its top", async (t) => {
  const person = await (await club.visit(t, MOVING)).start("lasca");
  await person.play("c3-d4", "e5-c3", "b2-d4");
  assert.deepEqual(
    [await person.pieceOn("d4"), await person.pieceOn("d4_2")],
    ["white soldier\non black soldier", "black soldier"],
  );
  assert.equal(await person.pieceOn("c3"), "white soldier");
});

test("points: each click on a point uses up a die", async (t) => {
  const person = await (await club.visit(t, MOVING)).start("backgammon");
  const dice = await cardsIn(person, "dice");
  assert.equal(dice.length, 2);
  await person.click((await person.targets())[0]);
  const [to] = await person.targets();
  await person.play(to);
  assert.notEqual(await person.pieceOn(to), null);
  assert.equal((await cardsIn(person, "dice")).length, 1);
  assert.equal(await person.page.locator(".board .piece").count(), 30);
});

testOnBothScreens("cards: one's hand is at the bottom, and a card is played by clicking it", async (t, screen) => {
  const seats = ["random", "here", "random", "random"];
  const person = await (await club.visit(t, screen)).start("whist", { seats });
  await person.sees(".headline", "West (you)");
  await person.sees(".team", "East and West");
  const [hand, playable] = [await cardsIn(person, "west.hand"), await person.targets()];
  assert.deepEqual([hand.length, await cardsIn(person, "south.hand")], [13, []]);
  const [led] = await cardsIn(person, "south.played");
  assert.ok((await person.centre(playable[0]))[1] > (await person.centre(`south.played:${led}`))[1]);

  await person.click(hand.map((card) => `west.hand:${card}`).find((card) => !playable.includes(card)));
  await person.sees(".notice", "must follow suit");
  await person.play(playable[0]);
  assert.equal((await cardsIn(person, "west.hand")).length, 12);
});

test("a bid is hinted at, and is made by key or by click", async (t) => {
  const person = await (await club.visit(t, MOVING)).start("goofspiel", { seats: ["here", "random"] });
  await person.press("Hint");
  await person.page.locator('.hinted[data-cell^="clubs.hand:"]').waitFor();
  await person.page.locator('[data-cell="clubs.hand:6"]').press("ArrowRight");
  await person.page.keyboard.press("Enter");
  await person.page.locator('[data-cell="clubs.bid:7"]').waitFor();
  assert.equal((await cardsIn(person, "spades.bid")).length, 1);
  await person.click("clubs.hand:13");
  await person.page.locator('[data-cell="clubs.bid:13"]').waitFor();
});

test("payoffs are shown at the end, with the cards", async (t) => {
  const person = await (await club.visit(t)).start("kuhn-poker", { seats: ["here", "random"] });
  assert.deepEqual(await cardsIn(person, "second.hand"), []);
  await person.choose("Resign");
  await person.sees(".side", "Payoff: -1");
  assert.equal((await cardsIn(person, "second.hand")).length, 1);
});

test("fog hides the other side", async (t) => {
  const person = await (await club.visit(t, MOVING)).start("chess", { seats: ["here", "random"], rules: ["fog"] });
  await person.play("e2-e3");
  await person.sees(".board .fog", "");
  assert.deepEqual([await person.pieceOn("e3"), await person.pieceOn("e8")], ["white pawn", null]);
});

test("a position is set up with stacks and dice", async (t) => {
  const person = await (await (await club.visit(t)).start("backgammon")).openWorkshop();
  await person.press("Set up a position");
  await person.press("Clear");
  for (const [brush, ...cells] of [
    ["White man", "k1", "k1", "k1"],
    ["Black man", "k2", "k1"],
    ["Erase", "k1"],
  ]) {
    await person.press(brush);
    await person.click(...cells);
  }
  await person.page.getByText("Tokens in dice").click();
  await person.page.locator("dialog details[open]").getByLabel("3", { exact: true }).fill("2");
  await person.page.getByLabel("To move").selectOption("white");
  await person.press("Play from here");
  await person.page.locator("dialog").waitFor({ state: "hidden" });
  await person.page.locator('[data-cell="dice:3"]').nth(1).waitFor();
  assert.equal(await person.page.locator(".board .piece").count(), 4);
  await person.click("k1", "n1");
  await person.choose("Done");
  assert.equal(await person.pieceOn("n1"), "white man");
});

test("a position is set up with links", async (t) => {
  const person = await (await (await club.visit(t)).start("dots-and-boxes")).openWorkshop();
  await person.press("Set up a position");
  await person.press("Line");
  await person.click("a1s", "a1w", "a1n");
  await person.press("Play from here");
  await person.page.locator(".table .mark").nth(2).waitFor({ state: "attached" });
  await person.play("a1e");
  assert.equal(await person.pieceOn("a1"), "blue box");
});

test("a position is set up from a deal, by taking cards out", async (t) => {
  const person = await (await (await club.visit(t)).start("goofspiel")).openWorkshop();
  await person.press("Set up a position");
  await person.page.locator("dialog .board").waitFor();
  await person.click("clubs.hand:13");
  await person.page.locator('dialog [data-cell="clubs.hand:13"]').waitFor({ state: "detached" });
  await person.press("Play from here");
  await person.page.locator('[data-cell="clubs.hand:13"]').waitFor({ state: "detached" });
  await person.page.locator('[data-cell="clubs.hand:12"].target').waitFor();
});
