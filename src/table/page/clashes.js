// Looks, whenever the typing stops, for a rule whose tests fail beside the others and for promises that can be broken.

import { Denial } from "./api.js";
import { button, element, fill } from "./dom.js";

/** @import { ShownClash } from "./types" */
/** @import { Workshop } from "./workshop.js" */

const PAUSE_MS = 1500;

export class ClashList {
  root = element("ul", { className: "problems clashes", ariaLive: "polite" });
  /** The files' text, as it was when the list was made. */
  text = "";
  timer = 0;
  /** One search runs at a time. @type {Promise<unknown>} */
  searching = Promise.resolve();

  /** @param {Workshop} workshop */
  constructor(workshop) {
    this.workshop = workshop;
  }

  /** @param {boolean} loads Whether the rules load as they now are. */
  follow(loads) {
    const { ruleFiles } = this.workshop;
    clearTimeout(this.timer);
    if (this.text === ruleFiles.wholeText) return;
    this.text = "";
    fill(this.root);
    // The shipped rules are known to go together.
    const isChanged = ruleFiles.list.some(
      (file) => !file.is_shipped || file.original || ruleFiles.drafts.has(file.name),
    );
    if (loads && isChanged) this.timer = setTimeout(() => this.search(), PAUSE_MS);
  }

  search() {
    return (this.searching = this.searching.then(() => this.searchNow()));
  }

  async searchNow() {
    const { workshop } = this;
    const text = workshop.ruleFiles.wholeText;
    if (text === this.text || workshop.subject.leaving.aborted) return;
    try {
      const { clashes } = await workshop.askEdited("clashes", {});
      if (text !== workshop.ruleFiles.wholeText) return;
      this.text = text;
      fill(this.root, ...clashes.map((clash) => this.item(clash)));
    } catch (error) {
      if (!(error instanceof Denial)) throw error;
      // Rules that do not load are told of in any case.
      if (error.status === 422) return;
      const again = button(`⚠ The rules have not been tried together. ${error.message}`, () => this.search());
      fill(this.root, element("li", {}, again));
    }
  }

  /** @param {ShownClash} clash */
  item({ problem, moves, game }) {
    const { workshop } = this;
    const item = workshop.problemItem(problem);
    const show = () => workshop.notice.attempt(() => workshop.interplay.showGame(game ?? { moves: moves ?? [] }));
    const label = game ? "Show the test's game" : "Show the game that breaks it";
    if (moves || game) item.append(button(label, show, { className: "remedy" }));
    return item;
  }
}
