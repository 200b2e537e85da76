// What every table does, whatever its game.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Club, HOUSERULES, PHONE } from "./support.js";

const club = new Club();
before(() => club.open());
after(() => club.close());

test("a piece is dragged, or moved by keyboard alone", async (t) => {
  const person = await (await club.visit(t, { reducedMotion: "no-preference" })).start("checkers");
  const { mouse, keyboard } = person.page;
  await person.changing(async () => {
    await mouse.move(...(await person.centre("b6")));
    await mouse.down();
    await mouse.move(...(await person.centre("a5")), { steps: 4 });
    await mouse.up();
  });
  assert.equal(await person.pieceOn("a5"), "black man");
  await person.page.locator('.cell[data-cell="a1"]').focus();
  await person.changing(async () => {
    for (const key of ["ArrowUp", "ArrowUp", "Enter", "ArrowRight", "Escape"]) await keyboard.press(key);
    await person.page.locator('.cell[data-cell="g3"]').focus();
    for (const key of ["Enter", "ArrowUp", "Enter"]) await keyboard.press(key);
  });
  assert.equal(await person.pieceOn("g3"), null);
  await person.changing(async () => {
    await person.page.getByLabel("Type a move").fill("D6 C5");
    await keyboard.press("Enter");
  });
  assert.equal(await person.pieceOn("c5"), "black man");
});

test("castling is the king's move, and a promotion is asked with buttons", async (t) => {
  club.write("late.rules", "rule late for chess { after setup { remove([f1, g1, a7, a8, a2]); put pawn on a7 } }");
  const person = await (await club.visit(t)).start("chess", { rules: ["late.rules"] });
  await person.play("e1-g1", "h7-h6");
  assert.equal(await person.pieceOn("f1"), "white rook");
  await person.play("a7-a8");
  await person.choose("Knight");
  assert.equal(await person.pieceOn("a8"), "white knight");
});

test("history, undo, hint, refresh and rematch", async (t) => {
  const person = await (await club.visit(t)).start("checkers", { seats: ["here", "easy"], clock: "300" });
  await person.play("b6-a5");
  await person.sees(".steps", "2 / 2");
  await person.page.reload();
  await person.press("To the start");
  await person.sees(".steps", "0 / 2");
  assert.equal(await person.pieceOn("a5"), null);
  await person.press("Back to the game");
  await person.sees(".steps", "2 / 2");
  await person.press("Hint");
  await person.sees(".notice", /Try \d+-\d+ \([a-h]\d[-x][a-h]\d\)/);
  await person.choose("Undo");
  await person.sees(".steps", "0 / 0");
  await person.choose("Resign");
  await person.sees(".headline", "White wins: Black resigned.");
  await person.choose("Rematch");
  await person.sees(".headline", "White (you) to move");
});

test("a save goes to the terminal and back", async (t) => {
  const person = await (await club.visit(t)).start("checkers");
  await person.play("b6-a5");
  const [download] = await Promise.all([person.page.waitForEvent("download"), person.press("Save")]);
  const path = join(club.folder, "game.save");
  await download.saveAs(path);
  execFileSync(HOUSERULES, ["play", "--resume", path], { input: "c3-d4\n", stdio: "pipe" });
  await person.page.getByRole("link", { name: "Houserules" }).click();
  await person.page.locator("input[type=file]").setInputFiles(path);
  await person.press("Play on");
  await person.sees(".steps", "2 / 2");
  assert.equal(await person.pieceOn("d4"), "white man");
});

test("two browsers play, and a guest's traffic is the same wherever the host's Evaders are", async (t) => {
  const guestsTraffic = async (evaders) => {
    const host = await (await club.visit(t)).start("evade", { seats: ["here", "link"] });
    const guest = await club.visit(t, { link: new URL(club.link).origin });
    const bodies = [];
    await guest.sees(".notice", "needs the owner's link");
    // News holds only a version and who is connected, and comes as often as time dictates.
    const keep = (response) => response.url().endsWith("/news") || bodies.push(response.text().catch(() => ""));
    guest.page.on("response", keep);
    await guest.page.goto(await host.page.getByLabel("The link for north").inputValue());
    await guest.sees(".headline", "South to choose evaders");
    const turns = [
      [host, evaders],
      [guest, "a6-b6"],
      [host, "c1-c2"],
      [guest, "c6-c5"],
      [host, "c2-c3"],
      [guest, "c5-c4"],
      [host, "c3-c4"],
    ];
    for (const [mover, move] of turns) {
      await mover.sees(".headline", "(you)");
      await mover.play(move);
    }
    await guest.sees(".headline", "North (you) to move");
    await guest.press("Save");
    await guest.sees(".notice", "A save holds every secret");
    await guest.press("Hint");
    await guest.sees(".notice", "Try");
    await guest.click("c4");
    await guest.sees(".notice.bad", "c4");
    assert.equal(await guest.button("Workshop").count(), 0);
    return (await Promise.all(bodies)).sort();
  };
  const traffic = await guestsTraffic("a1-b1");
  assert.ok(traffic.filter((body) => body.includes("<svg")).length >= 8);
  assert.deepEqual(await guestsTraffic("c1-f1"), traffic);
});

test("an undo between two browsers needs both", async (t) => {
  const host = await (await club.visit(t)).start("checkers", { seats: ["here", "link"] });
  const guest = await club.visit(t, { link: await host.page.getByLabel("The link for white").inputValue() });
  await host.play("b6-a5");
  await host.press("Undo");
  await guest.sees(".status", "Black asks to take back a move.");
  assert.equal(await guest.pieceOn("a5"), "black man");
  await guest.press("Agree");
  await host.sees(".steps", "0 / 0");
});

test("two people at one screen hide their secrets in turn", async (t) => {
  const person = await (await club.visit(t)).start("evade");
  await person.play("a1-b1");
  await person.press("Hide my secrets");
  await person.page.locator(".cell.target").first().waitFor();
  assert.doesNotMatch(await person.page.locator(".log").innerText(), /a1|b1/);
});

test("it fits a phone, and takes taps", async (t) => {
  const person = await (await club.visit(t, PHONE)).start("checkers");
  await person.changing(async () => {
    for (const cell of ["b6", "a5"]) await person.page.touchscreen.tap(...(await person.centre(cell)));
  });
  await person.press("Workshop");
  assert.equal(await person.page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("text from a rule file is never markup", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  club.write(
    "markup.rules",
    `## ${markup}
    game markup "${markup}" by "${markup}" extends checkers
    ## ${markup}
    tag hat
    look hat symbol "<b>"
    setup { add hat to pieces }`,
  );
  const person = await (await club.visit(t)).start("markup.rules");
  await person.press("Workshop");
  await person.press("Rules");
  await person.sees(".rulebook .goal", markup);
  assert.equal(await person.page.locator(".masthead h1").textContent(), markup);
  assert.equal(await person.pieceOn("a1"), `white man\nhat: ${markup}`);
  assert.equal(await person.page.locator("img[src=x], svg b").count(), 0);
});
