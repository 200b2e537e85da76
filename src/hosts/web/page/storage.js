// The files, drafts and games in the browser's storage. One tab at a time has them, or two would undo each other's work.

const PREFIX = "houserules-1:";
const TAB_IN_CHARGE = "houserules-tab-in-charge";
const THIS_TAB = String(Math.random());

export class BrowserStorage {
  /** As they should be, even where the storage is too full. @type {Record<string, string>} */
  entries = {};
  /** @type {Set<string>} */
  unstored = new Set();

  /** @param {() => void} lost It is called when another tab takes over. */
  constructor(lost) {
    localStorage.setItem(TAB_IN_CHARGE, THIS_TAB);
    for (const [key, text] of Object.entries(localStorage)) {
      if (key.startsWith(PREFIX)) this.entries[key.slice(PREFIX.length)] = text;
    }
    for (const event of ["storage", "focus", "pageshow"]) addEventListener(event, () => this.isInCharge || lost());
  }

  get isInCharge() {
    return localStorage.getItem(TAB_IN_CHARGE) === THIS_TAB;
  }

  /**
   * Says whether everything is now stored. What did not fit before is tried again.
   * @param {import("./engine.js").Changes} changes
   */
  keep(changes) {
    for (const [name, text] of Object.entries(changes)) {
      if (text === null) delete this.entries[name];
      else this.entries[name] = text;
      this.unstored.add(name);
    }
    for (const name of this.isInCharge ? this.unstored : []) {
      try {
        if (name in this.entries) localStorage.setItem(PREFIX + name, this.entries[name]);
        else localStorage.removeItem(PREFIX + name);
        this.unstored.delete(name);
      } catch {
        // It is full, and the caller says so.
      }
    }
    return this.unstored.size === 0;
  }
}
