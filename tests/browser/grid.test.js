// Tables of cards, edited as grids and dropped in as CSV files.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Club, testOnBothScreens } from "./support.js";

const club = new Club();
before(() => club.open());
after(() => club.close());

const cell = (person, label) => person.page.getByLabel(label, { exact: true });

function drop(person, name, text) {
  return person.page.locator(".workshop").evaluate(
    (zone, file) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([file.text], file.name));
      zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    { name, text },
  );
}

testOnBothScreens("a new card game's CSV file is edited as a grid", async (t, screen) => {
  await club.clear();
  const person = await club.visit(t, screen);
  await person.press("New game");
  await person.page.getByLabel("A small card game").check();
  await person.name("Woods");
  await person.press("woods.csv");
  await cell(person, "Strength, row 1").fill("much");
  await person.sees(".problems", "row 2, column `Strength`");
  await cell(person, "Strength, row 1").fill("2");
  await person.press("Drop row 2");
  await person.press("+ Card");
  for (const [heading, value] of Object.entries({ Name: "Wolf", Strength: "6", Text: 'Howl, and say "boo".' }))
    await cell(person, `${heading}, row 6`).fill(value);
  await person.press("Save file");
  await person.sees(".output", "Saved woods.csv");
  assert.match(
    club.read("woods.csv"),
    /\nMouse,4,Meadow,2,1,Draw a card\.\nFox,.*\nWolf,,,6,,"Howl, and say ""boo""\."\n$/s,
  );

  await person.press("Run tests");
  await person.sees(".results", /\d+ passed/);

  await drop(person, "export.csv", "Name;Strength;Points\r\nMouse;1;1\r\nOwl;2;1\r\n");
  await person.sees(".output", "woods.csv now holds the cards of export.csv");
  await person.page.waitForFunction(() => document.querySelectorAll(".grid tr").length === 3);
});

test("a table in a rule file keeps its comments, and a dropped file joins it", async (t) => {
  club.write(
    "stalls.rules",
    `game stalls
players ann, bob
cards table
  | name | cost |
  | Mill | 2    | # the cheap one
store deck of cards
setup { add cards to deck }
move buy(card in deck) { take card from deck }
`,
  );
  const person = await (await (await club.visit(t)).start("stalls.rules")).openWorkshop();
  await person.press("Grid");
  await cell(person, "name, row 1").fill("Water Mill");
  await person.press("+ Column");
  await drop(person, "more.csv", "name,cost\nInn,3\n");
  await person.sees(".output", "takes cards from it");
  await person.press("Save file");
  await person.sees(".output", "Saved stalls.rules");
  const table = "  | name       | cost | Column 3 |\n  | Water Mill | 2    |          | # the cheap one\n";
  assert.ok(club.read("stalls.rules").includes(table), club.read("stalls.rules"));
  await person.page.locator('.board [data-cell="deck:inn"]').waitFor();
});
