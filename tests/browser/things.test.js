// Shapes, tiles, piles, picks and score sheets, played by touch; and a game printed on paper.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { Club, testOnBothScreens } from "./support.js";

const club = new Club();
before(() => club.open());
after(() => club.close());

const PIXELS_A_MILLIMETRE = 96 / 25.4;

/** A tap where the screen has touch, and else a click. */
async function touch(person, screen, ...cells) {
  for (const cell of cells) {
    const point = await person.centre(cell);
    await (screen.hasTouch ? person.page.touchscreen.tap(...point) : person.page.mouse.click(...point));
  }
}

function ghost(person) {
  return person.page.locator(".ghost > g").evaluateAll((parts) => parts.map((part) => part.dataset.over).sort());
}

testOnBothScreens("a shape is turned, and placed where its ghost was", async (t, screen) => {
  const person = await (await club.visit(t, screen)).start("pentominoes");
  await touch(person, screen, "supply:i");
  if (screen.hasTouch) await touch(person, screen, "d4");
  else await person.page.mouse.move(...(await person.centre("d4")));
  const unturned = await ghost(person);
  await person.press("Turn");
  const turned = await ghost(person);
  assert.deepEqual([unturned.join(), turned.join()].toSorted(), ["b4,c4,d4,e4,f4", "d2,d3,d4,d5,d6"]);
  await person.changing(() => touch(person, screen, "d4"));
  const laid = await person.page.locator(".board .piece").evaluateAll((all) => all.map((it) => it.dataset.cell).sort());
  assert.deepEqual(laid, turned);
});

testOnBothScreens("dice are picked to be rolled again, and a box is filled", async (t, screen) => {
  const person = await (await club.visit(t, screen)).start("yacht");
  const die = async () => (await person.targets()).find((name) => name.startsWith("dice:"));
  await person.changing(async () => touch(person, screen, await die()));
  await person.changing(async () => touch(person, screen, await die()));
  assert.equal(await person.page.locator(".board .picked").count(), 2);
  await person.choose("Done");
  await person.changing(() => touch(person, screen, "ann.card:choice"));
  assert.match(await person.page.locator('[data-cell="ann.card:choice"] text').textContent(), /^\d+$/);
});

testOnBothScreens("a card goes from pile to pile, and the stock is tapped", async (t, screen) => {
  club.write(
    "piles.rules",
    `game piles
    players solo
    cards suit in [hearts], rank in 1..4
    store stock of cards in order
    store columns of cards in order in a row of 2
    setup { add [hearts_3, hearts_4] to stock; add hearts_1 to columns(1); add hearts_2 to columns(2) }
    move turn_up { need any stock; send top of stock to columns(1) }
    move shift(from in columns, card in from, to in columns where to is not from) { send card from from to to }
    look turn_up on stock`,
  );
  const person = await (await club.visit(t, screen)).start("piles.rules", { seats: ["here"] });
  await person.changing(() => touch(person, screen, "column_1:hearts_1", "column_2:hearts_2"));
  await person.changing(() => touch(person, screen, "stock:hearts_4"));
  for (const card of ["column_2:hearts_1", "column_1:hearts_4"])
    assert.equal(await person.page.locator(`[data-cell="${card}"]`).count(), 1);
});

test("a card in the market is not taken for its twin in the hand, and can be read", async (t) => {
  club.write(
    "market.rules",
    `game market
    players solo
    cards table
      | name  | cost | text        |
      | Goose | 4    | It is loud. |
      | Apple | 1    |             |
    store stall of cards
    store hand of cards for each player
    setup { add cards to stall; add cards to my hand }
    move buy(card in stall) { send card from stall to my hand }`,
  );
  const person = await (await club.visit(t)).start("market.rules", { seats: ["here"] });
  assert.deepEqual(await person.targets(), ["stall:apple", "stall:goose"]);
  await person.page.mouse.move(...(await person.centre("stall:goose")));
  await person.sees(".magnified", "It is loud.");
});

test("Print gives cards of true size, a page for each sheet, and a deck as an image", async (t) => {
  const person = await (await club.visit(t)).start("kuhn-poker", { seats: ["here", "random"] });
  const saved = async (page, press) => (await Promise.all([page.waitForEvent("download"), press()]))[0];
  const file = join(club.folder, "kuhn.html");
  await (await saved(person.page, () => person.press("Print"))).saveAs(file);

  const page = await person.page.context().newPage();
  await page.goto(pathToFileURL(file).href);
  const image = await saved(page, () => page.getByRole("button", { name: "kuhn-poker-back.png" }).click());
  assert.equal(image.suggestedFilename(), "kuhn-poker-back.png");

  await page.emulateMedia({ media: "print" });
  const measure = (card) => [card.getBBox().width, card.getBBox().height].map((it) => it * card.getScreenCTM().a);
  const size = await page.locator(".sheet .stock").first().evaluate(measure);
  assert.deepEqual(
    size.map((pixels) => (pixels / PIXELS_A_MILLIMETRE).toFixed(1)),
    ["63.0", "88.0"],
  );
  await page.locator(".text").evaluate((rulebook) => rulebook.remove());
  for (const format of ["A4", "Letter"]) {
    const pages = (await page.pdf({ format })).toString("latin1").match(/\/Type \/Page\b/g);
    assert.equal(pages.length, await page.locator(".sheet").count());
  }
});
