// The one-file page, opened from disk. `src/hosts/web/build-page --engine-only` must have been run.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { Club, HOUSERULES, testOnBothScreens } from "./support.js";

const ENGINE = resolve(import.meta.dirname, "../../target/page/houserules.wasm.gz");
const NO_CENTRE = "## Keep out of the </script><b>centre</b>.\nrule no_centre { forbid move(to) when to is b2 }\n";
const AROUND_THE_CENTRE = ["a1", "a2", "a3", "b1", "b3", "c1", "c2", "c3"];

const club = new Club();
before(() => club.launch());
after(() => club.close());

function run(...words) {
  return execFileSync(HOUSERULES, words, { cwd: club.folder, encoding: "utf8", stdio: "pipe" });
}

function publish(...words) {
  run("publish", ...words, "--engine", ENGINE, "--output", "page.html");
  return pathToFileURL(join(club.folder, "page.html")).href;
}

/** From the set-up that the page opens on. */
async function play(person, seats = ["here", "here"]) {
  await person.page.locator("dialog .primary:enabled").waitFor();
  for (const [seat, occupant] of seats.entries()) await person.page.selectOption(`#seat-${seat}`, occupant);
  await person.press("Play");
  await person.page.locator(".table[data-version]").waitFor();
  return person;
}

/** At a table with a house rule, in a browser that says it has so many cores. */
async function atWorkshop(t, cores) {
  club.write("no-centre.rules", NO_CENTRE);
  const person = await play(await club.visit(t, { link: publish("tic-tac-toe", "--with", "no-centre.rules") }));
  const claim = (value) => Object.defineProperty(navigator, "hardwareConcurrency", { value, configurable: true });
  await person.page.evaluate(claim, cores);
  return person.openWorkshop();
}

async function hasWorkers(person, count) {
  while (person.page.workers().length > count) await person.page.waitForTimeout(50);
}

/** A link from a release whose shipped rules were other ones says so. */
async function dismissWarning(person) {
  await person.page.locator("dialog .primary:enabled").waitFor();
  const warning = person.page.getByRole("dialog", { name: "Changed rules" });
  if (await warning.count()) await warning.getByRole("button", { name: "Close" }).click();
  return person;
}

async function downloaded(person, button) {
  const [download] = await Promise.all([person.page.waitForEvent("download"), person.press(button)]);
  const path = join(club.folder, `downloaded-${download.suggestedFilename()}`);
  await download.saveAs(path);
  return path;
}

function drop(person, name, text) {
  return person.page.evaluate(
    ([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, text],
  );
}

testOnBothScreens("a published game opens with its house rule, plays, and outlasts the tab", async (t, screen) => {
  club.write("no-centre.rules", NO_CENTRE);
  const link = publish("tic-tac-toe", "--with", "no-centre.rules");
  const person = await club.visit(t, { ...screen, link });
  await person.sees("dialog", "Keep out of the </script><b>centre</b>.");
  assert.equal(await person.page.locator("option[value=link]").count(), 0);
  await play(person, ["here", "random"]);
  assert.deepEqual(await person.targets(), AROUND_THE_CENTRE);
  await person.play("a1");
  await person.page.locator(".board .piece").nth(1).waitFor();
  await person.page.reload();
  await person.page.locator(".board .piece").nth(1).waitFor();
  assert.ok(await person.pieceOn("a1"));
});

test("a seed gives the same game as on the command line", async (t) => {
  const movesIn = (save) => /^moves = \[.*?^\]/ms.exec(readFileSync(resolve(club.folder, save), "utf8"))[0];
  const rule = "rule luck { after turn { choose to in empty at random; put stone on to } }";
  club.write("luck.rules", rule);
  const choice = ["hex", "--set", "size=4", "--with", "luck.rules", "--seed", "12345678901234567"];
  const person = await play(await club.visit(t, { link: publish(...choice) }), ["easy", "random"]);
  await person.page.locator(".table.over").waitFor();
  run("play", ...choice, "--players", "easy,random", "--save", "terminal.save");
  assert.match(movesIn("terminal.save"), /chance/);
  assert.equal(movesIn(await downloaded(person, "Save")), movesIn("terminal.save"));
});

test("a dropped file is edited, tested, kept, downloaded and deleted", async (t) => {
  const person = await club.visit(t, { link: publish() });
  await person.sees(".card", "Checkers");
  const rules = 'rule mine for tic_tac_toe { forbid move(to) when to is b2 }\ntest "eight" { expect 8 legal moves }\n';
  await drop(person, "mine.rules", rules);
  await person.sees(".sheet .keyword", "forbid");
  await person.press("Run tests");
  await person.sees(".output", "4 passed, 0 failed");
  await person.editor.fill(rules.replace("b2", "centre"));
  await person.sees(".problems", "nothing is named `centre`");
  await person.page.reload();
  await person.sees(".problems", "nothing is named `centre`");
  await person.editor.fill(rules.replace("b2", "a1"));
  await person.press("Simulate");
  await person.page.locator(".shares").waitFor();
  assert.equal(readFileSync(await downloaded(person, "Download"), "utf8"), rules.replace("b2", "a1"));
  await person.press("Delete");
  await person.sees(".card", "Checkers");
  assert.equal(await person.page.getByText("mine.rules").count(), 0);
});

test("a rule is judged while the board stays alive", async (t) => {
  const person = await atWorkshop(t, 2);
  await person.press("Judge");
  await person.play("a1");
  await person.sees(".verdict", /no.centre/i);
  await hasWorkers(person, 1);
});

test("a trial stops the one before, on any number of cores, and outlives workers that fail", async (t) => {
  const person = await atWorkshop(t, 64);
  // The engine and two of its workers are sound, one more cannot load, and the browser refuses the rest.
  await person.page.evaluate(() => {
    window.Worker = class extends Worker {
      constructor(address) {
        if (++window.started > 4) throw new RangeError("too many");
        super(window.started === 3 ? URL.createObjectURL(new Blob(["throw 1"], { type: "text/javascript" })) : address);
      }
    };
  });
  for (const trial of ["Judge", "Simulate"]) {
    await person.page.evaluate(() => (window.started = 0));
    await person.press(trial);
    await person.page.waitForFunction(() => window.started === 17);
  }
  await person.page.locator(".shares").waitFor();
  await hasWorkers(person, 1);
  assert.equal(await person.page.locator(".verdict").count(), 0);

  await person.page.evaluate(() => {
    window.started = 3;
    Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 });
  });
  await person.press("Simulate");
  await person.sees(".notice", "will not start another worker");
});

test("Share gives a file and a link that hold the rules as they are edited", async (t) => {
  const person = await play(await club.visit(t, { link: publish("tic-tac-toe") }));
  await person.openWorkshop();
  await person.editor.fill(`${await person.editor.inputValue()}\n${NO_CENTRE}`);
  await person.press("Share");
  const link = await person.page.getByLabel("Link", { exact: true }).inputValue();
  const file = pathToFileURL(await downloaded(person, "Download tic-tac-toe.html")).href;
  for (const address of [link, file]) {
    const friend = await play(await club.visit(t, { link: address }));
    assert.deepEqual(await friend.targets(), AROUND_THE_CENTRE);
    await friend.play("a1");
  }
});

test("a link in the first format opens, and a damaged link is explained", async (t) => {
  const page = publish();
  const linkTo = (text) => `${page}#shared=${deflateSync(text).toString("base64url")}`;
  const kept = readFileSync(resolve(import.meta.dirname, "../compat/shared-1.json"), "utf8");
  const person = await club.visit(t, { link: linkTo(kept) });
  await person.sees("dialog", "A king must be jumped twice");
  const parcel = JSON.parse(kept);
  const faults = {
    "cut short or damaged": linkTo(kept).slice(0, -20),
    "more than any game can": linkTo(" ".repeat(6_000_000)),
    "a newer Houserules": linkTo(JSON.stringify({ ...parcel, version: 2 })),
    "games/checkers.rules is neither": linkTo(
      JSON.stringify({ ...parcel, files: { ...parcel.files, "games/checkers.rules": "" } }),
    ),
  };
  for (const [words, link] of Object.entries(faults)) {
    await person.page.goto(link);
    await person.sees("dialog", words);
  }
});

test("a link and the stored work of the third release open", async (t) => {
  const sample = (path) => resolve(import.meta.dirname, "../compat/release-3", path);
  const link = publish();
  const friend = await play(
    await club.visit(t, { link: link + readFileSync(sample("shared/link.txt"), "utf8").trim() }).then(dismissWarning),
  );
  await friend.play("b6-a5");
  assert.equal(await friend.pieceOn("a5"), "black king");

  const entriesIn = (folder, kind) =>
    readdirSync(sample(folder)).map((name) => [
      `houserules-1:${kind}:${name}`,
      readFileSync(sample(`${folder}/${name}`), "utf8"),
    ]);
  const person = await club.visit(t, { link });
  await person.sees(".card", "Checkers");
  const store = (entries) => entries.forEach(([key, text]) => localStorage.setItem(key, text));
  await person.page.evaluate(store, [...entriesIn("kept", "kept"), ...entriesIn("served", "file")]);
  await person.page.goto(
    `${link}#seat=${JSON.parse(readFileSync(sample("kept/keys.txt"), "utf8")).tables.drafted.host}`,
  );
  await person.page.reload();
  await person.openWorkshop();
  await person.press("Run tests");
  await person.sees(".results", "0 failed");
  assert.match(await person.editor.inputValue(), /Any man.*snapshot/s);
});

testOnBothScreens("work that is nowhere else is shown, and is downloaded with one press", async (t, screen) => {
  club.write("no-centre.rules", NO_CENTRE);
  const person = await club.visit(t, { ...screen, link: publish("tic-tac-toe", "--with", "no-centre.rules") });
  await person.page.evaluate(() => (navigator.storage.persist = async () => (window.wasAskedToLast = true)));
  await play(person);
  const reminder = person.page.getByRole("button", { name: "Download my work" });
  assert.equal(await reminder.count(), 0);
  await person.play("a1");
  await person.openWorkshop();
  await person.press("Make a test");
  await person.sees(".tools", "Download my work (2)");
  assert.equal(await person.page.evaluate(() => window.wasAskedToLast), true);
  await person.goToGallery();
  await person.sees(".notice", /Only this browser has: .*no-centre.rules, 1 game/);

  const archive = await downloaded(person, "Download it all");
  execFileSync("python3", ["-m", "zipfile", "-e", archive, "unpacked"], { cwd: club.folder });
  assert.match(run("test", "unpacked/unsaved edits"), /1 passed, 0 failed/);
  assert.match(run("replay", "unpacked/saves/1-tic-tac-toe.save"), /a1/);
  await person.page.goBack();
  await person.page.reload();
  await person.sees(".headline", "to move");
  assert.equal(await reminder.count(), 0);
  await person.play("a2");
  await reminder.waitFor();
});

test("a reload gives no time back", async (t) => {
  const person = await club.visit(t, { link: publish("tic-tac-toe") });
  await person.page.selectOption("#clock", "300");
  await play(person);
  await person.play("a1");
  await person.sees(".side.deciding time", /4:5[0-5]|4:[0-4]/);
  await person.page.reload();
  const [minutes, seconds] = (await person.page.locator(".side.deciding time").innerText()).split(":").map(Number);
  assert.ok(60 * minutes + seconds < 299);
});

test("a second tab takes the games over from the first", async (t) => {
  const first = await play(await club.visit(t, { link: publish("tic-tac-toe") }));
  await first.play("a1");
  const second = await club.openTab(first.page.context(), first.page.url());
  await second.play("b2");
  await first.press("Use it here");
  await first.page.locator(".board .piece").nth(1).waitFor();
  await second.sees("main", "open in another tab");
});
