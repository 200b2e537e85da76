// Shapes, tiles, piles, picks and score sheets, played by touch; and a game printed on paper.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { Club, PHONE, testOnBothScreens } from "./support.js";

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
  const picked = await person.page.locator('[data-cell$=":picked"]').first().getAttribute("data-cell");
  await person.changing(() => touch(person, screen, picked));
  assert.equal(await person.page.locator(".board .picked").count(), 1);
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

test("a card is clicked wherever its rule takes it from, and can be read", async (t) => {
  club.write(
    "market.rules",
    `game market
    players solo
    cards table
      | name  | cost | text        |
      | Goose | 4    | It is loud. |
      | Apple | 1    |             |
    option long_game in [true, false]
    option first_prize in [top_hat, no_prize]
    store stall, back_room of cards
    store hand of cards for each player
    setup { add cards to stall; add cards to my hand; add goose to back_room }
    move buy_one(card in stall or back_room) { add card to my hand }`,
  );
  const person = await club.visit(t);
  await person.page.locator('[data-game="market.rules"]').click();
  await person.sees("dialog", "First prize");
  assert.doesNotMatch(await person.page.locator("dialog").innerText(), /_|true|false/i);
  await person.press("Play");
  await person.sees(".prompt", "Buy one");
  assert.doesNotMatch(await person.page.locator(".play").innerText(), /_/);
  assert.deepEqual(await person.targets(), ["back_room:goose", "stall:apple", "stall:goose"]);
  await person.page.mouse.move(...(await person.centre("stall:goose")));
  await person.sees(".magnified", "It is loud.");
});

test("Print gives cards of true size, a page for each sheet, and a deck as an image", async (t) => {
  const person = await (await club.visit(t)).start("kuhn-poker", { seats: ["here", "random"] });
  const saved = async (page, press) => (await Promise.all([page.waitForEvent("download"), press()]))[0];
  const file = join(club.folder, "kuhn.html");
  await person.press("Print");
  await (await saved(person.page, () => person.press("Save the file"))).saveAs(file);
  await person.page.getByLabel("An earlier printout", { exact: true }).setInputFiles(file);
  await person.press("Save the file");
  await person.sees("dialog .notice", "Nothing new needs printing.");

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

test("Print in the set-up gives only what a house rule adds, and then only what has changed since", async (t) => {
  club.write("centre.rules", "## The centre is closed.\nrule centre for tic_tac_toe { forbid place when to is b2 }");
  const person = await club.visit(t, PHONE);
  await person.page.locator('[data-game="tic-tac-toe"]').click();
  await person.page.locator('[id="with-centre.rules"]').check();
  const printed = async (what) => {
    await person.press("Print");
    await person.page.getByLabel(what).check();
    const [saved] = await Promise.all([person.page.waitForEvent("download"), person.press("Save the file")]);
    await person.sees("dialog .notice", /Saved|Nothing new/);
    await person.page.keyboard.press("Escape");
    return readFileSync(await saved.path(), "utf8");
  };
  const added = await printed("Only what the house rules and options add");
  assert.deepEqual([added.includes("The centre is closed."), added.includes("· Board")], [true, false]);
  assert.match(await printed("since my last print"), /Nothing new needs printing/);
});
