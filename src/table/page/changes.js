// What others have changed at a table. Each stays on the screen until it has been read, even across a reload.

import { Notice, box, button, element } from "./dom.js";

/** @import { ShownChange } from "./types" */

export class ChangeList {
  notice = new Notice();
  root = this.notice.root;

  /**
   * @param {string} key The seat's.
   * @param {() => unknown} showRules
   */
  constructor(key, showRules) {
    // Enough of the key to tell tables apart.
    this.name = `houserules-read-${key.slice(0, 8)}`;
    this.showRules = showRules;
  }

  /** @param {ShownChange[]} changes */
  draw(changes) {
    const unread = changes.filter(({ id }) => id > Number(localStorage.getItem(this.name) ?? -1));
    if (unread.length === 0) return this.notice.say();
    const dismiss = () => {
      localStorage.setItem(this.name, String(unread.at(-1)?.id));
      this.notice.say();
    };
    const buttons = box("buttons", button("OK", dismiss), button("Read the rules", this.showRules));
    this.notice.say(...unread.map(({ text }) => element("p", {}, text)), buttons);
  }
}
