// Nothing is lost when a tab is closed or the server is killed.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before } from "node:test";
import { Club, testOnBothScreens } from "./support.js";

const club = new Club();
before(() => club.open());
after(() => club.close());

testOnBothScreens("a game with secrets goes on in the same tabs after a kill", async (t, screen) => {
  const host = await (await club.visit(t, screen)).start("evade", { seats: ["here", "link"], clock: "300" });
  const guest = await club.visit(t, { ...screen, link: await host.invitation("north") });
  await host.play("b1-e1");
  await guest.sees(".headline", "(you)");
  await guest.play("a6-b6");
  const { link } = club;
  await club.kill();
  await guest.sees(".connection", "The connection is lost");
  await host.sees(".connection", "The connection is lost");
  await club.serve();
  assert.equal(club.link, link);
  await host.page.locator(".table:not(.stale)").waitFor();
  await host.sees(".headline", "South (you) to move");
  await host.choose("Check");
  assert.equal(await host.pieceOn("e1"), "south Evader");
  await host.play("c1-c2");
  await guest.sees(".headline", "North (you) to move");
  assert.equal(await guest.pieceOn("e1"), "south piece");

  await host.page.getByRole("link", { name: "Houserules" }).click();
  await host.press("Close Evade");
  await guest.sees(".connection", "No game has this link");
});

testOnBothScreens("a save that is opened seats a guest", async (t, screen) => {
  const host = await (await club.visit(t, screen)).start("checkers");
  await host.play("b6-a5");
  const [download] = await Promise.all([host.page.waitForEvent("download"), host.press("Save")]);
  await download.saveAs(join(club.folder, "game.save"));
  await host.page.getByRole("link", { name: "Houserules" }).click();
  await host.page.locator("input[type=file]").setInputFiles(join(club.folder, "game.save"));
  await host.page.selectOption("#seat-1", "link");
  await host.press("Play on");
  const guest = await club.visit(t, { ...screen, link: await host.invitation("white") });
  await guest.play("c3-d4");
  await host.sees(".steps", "2 / 2");
});

testOnBothScreens("a draft outlasts its tab and its server", async (t, screen) => {
  await club.clear();
  const first = await (await (await club.visit(t, screen)).start("checkers")).openWorkshop();
  const isKept = first.page.waitForResponse(/workshop\/draft/);
  await first.editor.fill("# half a thought");
  await isKept;
  await first.page.close();
  await club.kill();
  await club.serve();
  const second = await club.visit(t, screen);
  await second.page.locator('[data-game="checkers"]').click();
  await second.press("Edit the rules");
  await second.sees(".tabs", "checkers.rules •");
  assert.equal(await second.editor.inputValue(), "# half a thought");
});
