// A server on loopback with a folder of its own, and pages that are worked as a person would work them.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { chromium } from "playwright-core";

const target = process.env.CARGO_TARGET_DIR ?? "target";
export const HOUSERULES = process.env.HOUSERULES ?? resolve(import.meta.dirname, "../..", target, "debug/houserules");
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);
const IN_THE_FILE_MENU = ["Download", "Rename", "Take off", "Delete", "Reset"];
export const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };

/** A test at desktop width, and again on a phone. Its body is given the settings for `visit`. */
export function testOnBothScreens(name, body) {
  test(`${name} (desktop)`, (t) => body(t, {}));
  test(`${name} (phone)`, (t) => body(t, PHONE));
}

function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const found = process.env.CHROMIUM ?? folders.map((folder) => join(folder, "chromium")).find(existsSync);
  assert.ok(found, "put `chromium` on PATH, or its path in CHROMIUM");
  return found;
}

export class Club {
  folder = mkdtempSync(join(tmpdir(), "houserules-"));
  /** Script errors, broken content rules and requests to other places, from every page. */
  faults = [];

  async open() {
    await this.serve();
    await this.launch();
  }

  async launch() {
    this.browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
  }

  async serve() {
    const options = { cwd: this.folder, stdio: ["ignore", "pipe", "ignore"] };
    this.server = spawn(HOUSERULES, ["serve", "--port", "0", "--seed", "1"], options);
    [this.link] = await once(createInterface(this.server.stdout), "line");
  }

  async kill() {
    if (this.server?.kill("SIGKILL")) await once(this.server, "exit");
  }

  /** A new server in an empty folder, with no tables and no drafts. */
  async clear() {
    await this.kill();
    rmSync(this.folder, { recursive: true });
    mkdirSync(this.folder);
    await this.serve();
  }

  async close() {
    await this.browser?.close();
    await this.kill();
    rmSync(this.folder, { recursive: true });
    assert.deepEqual(this.faults, []);
  }

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  read(name) {
    return readFileSync(join(this.folder, name), "utf8");
  }

  /** A browser of its own, which is closed with the test `t`, and is the owner's unless given a link. */
  async visit(t, { link = this.link, ...settings } = {}) {
    const defaults = { viewport: { width: 1400, height: 850 }, reducedMotion: "reduce" };
    const context = await this.browser.newContext({ ...defaults, ...settings });
    t?.after(async () => {
      if (!t.passed) for (const page of context.pages()) t.diagnostic(await page.locator("body").innerText());
      await context.close();
    });
    context.setDefaultTimeout(PATIENCE_MS);
    return this.openTab(context, link);
  }

  async openTab(context, link) {
    const page = await context.newPage();
    const isOurs = (url) => url.startsWith("blob:") || url.startsWith(new URL(".", link).href);
    page.on("pageerror", (error) => this.faults.push(error.stack));
    page.on("request", (request) => isOurs(request.url()) || this.faults.push(request.url()));
    page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && this.faults.push(message.text()));
    const person = new Person(page);
    page.on("dialog", (dialog) => person.beforeConfirming().then(() => dialog.accept()));
    await page.goto(link);
    return person;
  }
}

class Person {
  /** What happens while the page waits for an answer to its question. */
  beforeConfirming = async () => {};

  constructor(page) {
    this.page = page;
  }

  /** Goes from the gallery through the set-up dialog. */
  async start(game, { seats = ["here", "here"], rules = [], options = {}, clock, increment } = {}) {
    const { page } = this;
    const ready = () => page.locator("dialog .primary:enabled").waitFor();
    await page.locator(`[data-game="${game}"]`).click();
    await ready();
    for (const rule of rules) await page.locator(`[id="with-${rule}"]`).check().then(ready);
    for (const [name, value] of Object.entries(options)) await page.selectOption(`#option-${name}`, value).then(ready);
    for (const [seat, occupant] of seats.entries()) await page.selectOption(`#seat-${seat}`, occupant);
    if (clock) await page.selectOption("#clock", clock);
    if (increment) await page.selectOption("#increment", increment);
    await this.press("Play");
    await page.locator(".table[data-version]").waitFor();
    return this;
  }

  goToGallery() {
    return this.page.getByRole("link", { name: "Houserules" }).click();
  }

  get editor() {
    return this.page.getByLabel("Rule file", { exact: true });
  }

  /** Answers the dialog that asks for a file's name. */
  async name(name, action = "Create") {
    await this.page.getByLabel("Name", { exact: true }).fill(name);
    await this.page.locator("dialog").getByRole("button", { name: action }).click();
  }

  async openWorkshop() {
    await this.press("Workshop");
    await this.sees(".sheet .keyword", "");
    return this;
  }

  /** The link to a guest's seat. */
  invitation(player) {
    return this.page.getByLabel(`The link for ${player}`).inputValue();
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async press(name) {
    if (IN_THE_FILE_MENU.includes(name)) await this.page.locator(".menu summary").click();
    return this.button(name).click();
  }

  async centre(cell) {
    const measure = (cell) => {
      const face = (document.querySelector("dialog") ?? document).querySelector(
        `.board .cell[data-cell="${cell}"] .face`,
      );
      const { top, bottom } = face.getBoundingClientRect();
      if (top < 50 || bottom > innerHeight) face.scrollIntoView({ block: "center" });
      const { x, y, width, height } = face.getBoundingClientRect();
      return [x + width / 2, y + height / 2];
    };
    await this.page.locator(".board .cell").first().waitFor();
    return this.page.evaluate(measure, cell);
  }

  async click(...cells) {
    for (const cell of cells) await this.page.mouse.click(...(await this.centre(cell)));
  }

  /** Does something, and waits for the game to change. */
  async changing(action) {
    const before = await this.page.locator(".table[data-version]").getAttribute("data-version");
    await action();
    await this.page.locator(`.table:not([data-version="${before}"])`).waitFor();
  }

  /** Makes moves such as `c3-d4` by clicking their cells. */
  async play(...moves) {
    for (const move of moves) await this.changing(() => this.click(...move.split("-")));
  }

  choose(name) {
    return this.changing(() => this.press(name));
  }

  /** Waits for some words to show in a part of the page. */
  sees(selector, hasText) {
    return this.page.locator(selector, { hasText }).first().waitFor();
  }

  /** What hovering over the piece on a cell tells; null if there is none. */
  pieceOn(cell) {
    return this.page.evaluate(
      (cell) => document.querySelector(`.board .piece[data-cell="${cell}"] title`)?.textContent ?? null,
      cell,
    );
  }

  targets() {
    return this.page.locator(".cell.target").evaluateAll((cells) => cells.map((cell) => cell.dataset.cell).sort());
  }

  /** Clicks what the page offers, as a seeded stream of numbers says, to the end or for so many moves. */
  async playAtRandom(mostMoves) {
    const { page } = this;
    let seed = 1;
    const pick = (count) => (seed = (seed * 48271) % 2147483647) % count;
    const moves = () => page.locator(".log li").count();
    while ((await moves()) < mostMoves) {
      await page.locator(".over, .cell.target, .status button").first().waitFor();
      if (await page.locator(".over").count()) return;
      const targets = await this.targets();
      const buttons = page.locator(".status button:not([aria-pressed], .rule-chip, .back)", { hasNotText: "Cancel" });
      if (targets.length > 0) await this.click(targets[pick(targets.length)]);
      else await buttons.first().click();
    }
  }
}
