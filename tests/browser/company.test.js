// What one person does to everybody's table: ending a game of a series, dropping out, and changing the rules.

import assert from "node:assert/strict";
import { after, before, beforeEach, test } from "node:test";
import { Club, testOnBothScreens } from "./support.js";

const club = new Club();
before(() => club.open());
beforeEach(() => club.clear());
after(() => club.close());

const TRIO = `game trio
players red, green, blue
board square(5)
piece stone
move drop(to in empty) { put stone on to }
end when no empty { draw }`;

test("a resignation that is confirmed after its game has ended does not lose the next", async (t) => {
  const host = await (await club.visit(t)).start("evade", { seats: ["here", "link"], rules: ["series"], clock: "300" });
  const guest = await club.visit(t, { link: await host.invitation("north") });
  await host.play("b1-e1");
  await guest.sees(".headline", "(you)");
  await guest.play("a6-b6");
  await host.press("Draw");
  await guest.sees(".status", "asks for a draw");
  guest.beforeConfirming = () => host.choose("Resign");
  await guest.press("Resign");
  await guest.sees(".series", "Game 1");
  await guest.sees(".status", "That was meant for the last game");
  assert.deepEqual(await guest.page.locator(".series b").allTextContents(), ["0 – 10"]);
  assert.deepEqual(await guest.page.locator(".side time").allTextContents(), ["5:00", "5:00"]);
  assert.equal(await guest.button("Agree").count(), 0);
});

testOnBothScreens("one who is out is not asked, and a bot stands in for one who has gone", async (t, screen) => {
  club.write("trio.rules", TRIO);
  const red = await (await club.visit(t, screen)).start("trio.rules", { seats: ["here", "link", "link"] });
  const [green, blue] = [
    await club.visit(t, { ...screen, link: await red.invitation("green") }),
    await club.visit(t, { link: await red.invitation("blue") }),
  ];
  await blue.choose("Resign");
  await red.sees(".side.out", "Blue");
  await red.play("a1");
  await red.press("Undo");
  await blue.sees(".status", "Red asks to take back a move.");
  assert.equal(await blue.page.locator(".status button").count(), 0);
  await green.press("Agree");
  await red.sees(".status", "was accepted");

  await red.play("b2");
  await red.page.getByLabel("A bot to stand in for green").selectOption("easy");
  await red.page.locator(".board .piece").nth(1).waitFor();
  await green.sees(".status", "The host has a bot play for Green.");
  await green.choose("Take my seat back");
  await red.sees(".status", "A person plays Green again.");
});

testOnBothScreens("a guest is told of a change to the rules until they have read it", async (t, screen) => {
  const host = await (await club.visit(t)).start("checkers", { seats: ["here", "link"] });
  const guest = await club.visit(t, { ...screen, link: await host.invitation("white") });
  await host.openWorkshop();
  await host.editor.fill(`${await host.editor.inputValue()}\nrule kings { after step { make piece king } }`);
  await host.choose("Apply");
  await host.play("b6-a5");
  await guest.page.reload();
  await guest.sees(".status", "The host has changed the rules: edited the game's own rules.");
  await guest.press("OK");
  await guest.page.reload();
  await guest.sees(".headline", "(you)");
  assert.doesNotMatch(await guest.page.locator(".status").innerText(), /changed the rules/);
});

testOnBothScreens("the gallery tells finished games apart, and closing one can be undone", async (t, screen) => {
  const person = await (await club.visit(t, screen)).start("checkers");
  await person.choose("Resign");
  await person.goToGallery();
  await person.sees("section", new RegExp(`^FinishedCheckersWhite wins.*${new Date().getFullYear()}`));
  await person.press("Close Checkers");
  await person.press("Open Checkers again");
  await person.page.getByRole("link", { name: "Checkers White wins" }).click();
  await person.sees(".headline", "Black resigned");
});

test("a hint and the word that the server is silent go when they no longer hold", async (t) => {
  const person = await (await club.visit(t)).start("checkers");
  await person.play("b6-a5");
  await person.press("Hint");
  await person.sees(".notice", "Try");
  await person.choose("Undo");
  await person.press("Hint");
  await person.sees(".notice", "Try");
  await (await club.openTab(person.page.context(), person.page.url())).choose("Resign");
  await person.page.locator(".notice", { hasText: "Try" }).waitFor({ state: "hidden" });
  await club.kill();
  await person.press("Rules");
  await person.sees(".status", "The server does not answer");
  await club.serve();
  await person.page.locator(".status").getByText("The server does not answer").waitFor({ state: "hidden" });
});
