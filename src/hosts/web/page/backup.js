// The work that exists only in this browser, which may erase it: what there is, and a download of it all.

import { call } from "../../../table/page/api.js";
import { Notice, box, button, download } from "../../../table/page/dom.js";
import { attempt } from "./plumbing.js";
import { crc32, zip } from "./zip.js";

/** @import { BrowserStorage } from "./storage.js" */

/** The fingerprint that each entry had when it was last downloaded, or came from a file or a link. */
const ELSEWHERE = "houserules-elsewhere-1";

export class Backup {
  button = button("", () => this.download(), { className: "urgent", hidden: true });
  notice = new Notice();
  /** Whether the browser has promised to keep the storage; null until it is asked. @type {boolean | null} */
  isLasting = null;
  /** @type {Record<string, number>} */
  elsewhere = JSON.parse(localStorage.getItem(ELSEWHERE) ?? "{}");

  /** @param {BrowserStorage} storage */
  constructor(storage) {
    this.storage = storage;
    this.draw();
  }

  draw() {
    const entries = Object.entries(this.storage.entries).map(([key, text]) => ({ key, ...describe(key, text) }));
    const work = entries.filter(({ key, print }) => print !== null && print !== this.elsewhere[key]);
    const files = [...new Set(work.flatMap(({ file }) => file ?? []))];
    const games = work.filter(({ file }) => !file).length;
    const list = [...files, ...(games > 0 ? [games === 1 ? "1 game" : `${games} games`] : [])].join(", ");
    const risk = this.isLasting
      ? "Clearing its data would erase them."
      : "It has not promised to keep them: Safari erases a page's data after a week without a visit.";
    const words = `Only this browser has: ${list}. ${risk}`;
    this.notice.drawOnce([list, risk], () => {
      const label = `Download my work (${files.length + games})`;
      Object.assign(this.button, { hidden: !list, title: words, textContent: label });
      const all = button("Download it all", () => this.download());
      this.notice.say(list && words, list && box("buttons", all));
    });
    if (list && this.isLasting === null) void this.askToLast();
  }

  /** Some browsers ask the user, so this waits until there is something to keep. */
  async askToLast() {
    this.isLasting = false;
    this.isLasting = (await navigator.storage?.persist?.().catch(() => false)) ?? false;
    this.draw();
  }

  /** @param {Record<string, string>} entries Those of which there is now a copy outside this browser. */
  noteElsewhere(entries) {
    for (const [key, text] of Object.entries(entries)) this.elsewhere[key] = describe(key, text).print ?? 0;
    try {
      localStorage.setItem(ELSEWHERE, JSON.stringify(this.elsewhere));
    } catch {
      // The storage is full. After a reload, the work only counts as not downloaded.
    }
    this.draw();
  }

  download() {
    return attempt("Not downloaded", async () => {
      const entries = { ...this.storage.entries };
      const { drafts, saves } = await call("work", {});
      const stored = Object.entries(entries).filter(([key]) => key.startsWith("file:"));
      const files = [
        ...stored.map(([key, text]) => ({ name: key.slice("file:".length), text })),
        ...drafts.map(({ name, text }) => ({ name: `unsaved edits/${name}`, text })),
        ...saves.map(({ name, text }) => ({ name: `saves/${name}`, text })),
      ];
      download(`houserules-${new Date().toISOString().slice(0, 10)}.zip`, zip(files));
      this.noteElsewhere(entries);
    });
  }
}

/**
 * The rule file that an entry is part of, if any, and a fingerprint of the work in it, if there is any.
 * @param {string} key
 * @param {string} text
 * @returns {{ file: string | null, print: number | null }}
 */
export function describe(key, text) {
  const print = () => crc32(new TextEncoder().encode(text));
  if (key.startsWith("file:")) return { file: key.slice("file:".length).replace(/snapshot$/, "rules"), print: print() };
  try {
    const { content } = JSON.parse(text);
    if (key.startsWith("kept:draft-")) return { file: content.path, print: print() };
    // A table is stored anew even when it is only looked at, so the version of its game stands for it.
    const isBare = !content.game_version && !/^position = /m.test(content.save);
    return { file: null, print: isBare ? null : content.game_version };
  } catch {
    return { file: null, print: null };
  }
}
