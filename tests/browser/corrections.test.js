// Taking steps back, moving things by hand, what the table holds up to be seen, and the workshop's findings on the board.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Club, testOnBothScreens } from "./support.js";

const club = new Club();
before(() => club.open());
after(() => club.close());

testOnBothScreens("a turn of backgammon is taken back, and then confirmed", async (t, screen) => {
  const person = await (await club.visit(t, screen)).start("backgammon");
  const step = async () => {
    await person.page.locator(".cell.target").first().waitFor();
    await person.click((await person.targets())[0]);
    await person.click((await person.targets())[0]);
  };
  await person.changing(step);
  await person.choose("Take back");
  assert.equal(await person.page.locator(".log button:not(.rule-chip)").count(), 0);
  await person.changing(step);
  await step();
  await person.sees(".prompt", "That ends your turn.");
  await person.press("Take back");
  await step();
  await person.choose("Done");
  await person.sees(".log", /\d+\/\d+, \d+\/\d+/);
  await person.sees(".caption", /rolls \d and \d/);
});

testOnBothScreens("the host moves things by hand, and a guest is told", async (t, screen) => {
  const host = await (await club.visit(t, screen)).start("nine-mens-morris", { seats: ["here", "link"] });
  const guest = await club.visit(t, { link: await host.invitation("black") });
  await host.press("By hand");
  await host.press("Black man");
  await host.play("a1");
  await host.press("Move a piece");
  await host.page.locator('dialog .board .piece[data-cell="a1"]').waitFor();
  await host.play("a1-d1");
  await host.page.getByLabel("From").selectOption("black.hand");
  await host.page.getByRole("combobox", { name: /^To/ }).selectOption("-");
  await host.choose("Move it");
  await host.changing(() => host.page.getByLabel("Whose turn").selectOption("black"));
  await host.press("Play on");
  await guest.sees(
    ".log",
    /puts Black's man on a1.*on a1 to d1.*from Black's hand to the box.*gives the turn to Black/s,
  );
  assert.equal(await guest.button("By hand").count(), 0);
  await guest.play("g1");
});

test("the host turns a tile and a card by hand", async (t) => {
  club.write(
    "both.rules",
    `game both
    players solo
    board square(3)
    shape bar = "XX"
    cards suit in [hearts], rank in [two]
    store deck of cards in order
    hide contents of deck from everyone
    setup { add cards to deck }
    move place(spot for bar turned in empty) { lay(bar, spot) }`,
  );
  const host = await (await club.visit(t)).start("both.rules", { seats: ["here"] });
  await host.press("By hand");
  await host.press("Solo bar");
  await host.play("b2");
  await host.press("Turn a tile");
  await host.play("b2");
  await host.choose("Turn it face up");
  await host.sees(".log", /turns the tile on b2.*turns the two of hearts face up in the deck/s);
  assert.equal(await host.page.locator('.play .piece[data-cell="b1"]').count(), 1);
});

testOnBothScreens("a trick is held up before it is gathered, and a side has one count", async (t, screen) => {
  club.write(
    "one-trick.rules",
    `game one_trick
    players north_east, south_west
    team both_of_us = [north_east, south_west]
    cards suit in [hearts], rank in [two, three, four]
    store trick of cards
    store hand, won_cards of cards for each player
    setup { add two_of_hearts to hand of north_east; add [three_of_hearts, four_of_hearts] to hand of south_west }
    move lay_down(card in my hand) { take card from my hand; add card to trick }
    after turn when count of trick = 2 { add trick to my won_cards; clear trick; say "{me} takes the trick" }
    redefine score as total count of won_cards of player for each player in team`,
  );
  const person = await (await club.visit(t, screen)).start("one-trick.rules");
  await person.play("north_east.hand:two_of_hearts");
  await person.click("south_west.hand:four_of_hearts");
  await person.sees(".caption", "South west takes the trick.");
  assert.equal(await person.page.locator('.board [data-cell^="trick:"]').count(), 2);
  await person.sees(".team .score", "2");
  assert.equal(await person.page.locator(".score").count(), 1);
  assert.doesNotMatch(await person.page.locator(".panel").innerText(), /_/);
});

testOnBothScreens("a house rule is in sight, and its gaps open on the board", async (t, screen) => {
  club.write(
    "centre.rules",
    `## The centre is closed.
    rule centre for tic_tac_toe { forbid place when to is b2 and no pieces }
    test "not at first" { expect b2 is illegal, a1 is legal }`,
  );
  const person = await (await club.visit(t, screen)).start("tic-tac-toe", { rules: ["centre.rules"] });
  await person.sees(".house-rules", "The centre is closed.");
  await person.openWorkshop();
  await person.press("centre.rules");
  await person.press("Find gaps");
  await person.sees(".results", /The tests notice \d+ of \d+ small changes/);
  const { y } = await person.page.locator(".results").boundingBox();
  assert.ok(y >= 0 && y < person.page.viewportSize().height);
  const link = person.page.url();
  await person.button("Show on the board").first().click();
  await person.page.waitForURL((url) => url.href !== link);
  await person.sees(".board .piece", "");
  await person.sees(".results", "The tests notice");
});

test("a test that fails beside another rule opens on the board", async (t) => {
  club.write(
    "again.rules",
    'rule again for tic_tac_toe { after place when to is b2 { extra_turn(me) } }\ntest "again" { play b2, a1; expect cross on a1 b2 }',
  );
  club.write("sweep.rules", "rule sweep for tic_tac_toe { after place when to is a1 { remove(to) } }");
  const person = await (await club.visit(t)).start("tic-tac-toe", { rules: ["again.rules", "sweep.rules"] });
  await person.openWorkshop();
  await person.press("Show the test's game");
  await person.sees(".log", /b2.*Cross has another turn.*a1/s);
});

test("on a laptop, results leave the editor its room", async (t) => {
  const person = await (await club.visit(t, { viewport: { width: 1366, height: 660 } })).start("tic-tac-toe");
  await person.openWorkshop();
  await person.press("Simulate");
  await person.sees(".results .chart", "");
  assert.ok((await person.page.locator(".editor").boundingBox()).height >= 15 * 20);
});
