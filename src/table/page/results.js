// What the last run of tests or simulation found, and whether the files have changed since.

import { Notice, box, button, dialog, element, fill, picture } from "./dom.js";

/** @import { Rewrite, ShownExhibit, ShownFailure, SnapshotChange, TestResults } from "./types" */

/**
 * @typedef {object} Remedies
 * @property {() => void} dismiss
 * @property {(change: SnapshotChange) => unknown} accept
 * @property {(file: string, rewrite: Rewrite) => unknown} rewrite
 */

/** The terminal's advice, for which there are buttons here. */
const ABOUT_UPDATE = /; (if it is right, keep it|drop them) with --update/g;

export class Results {
  staleness = new Notice();
  /** Disabling it disables the buttons inside. */
  body = element("fieldset");
  closer = button("✕", () => this.dismiss(), {
    className: "quiet closer",
    ariaLabel: "Close the results",
    hidden: true,
  });
  enlarger = button("⤢", () => this.enlarge(), {
    className: "quiet enlarger",
    ariaLabel: "Give the results more room",
    hidden: true,
  });
  root = box("results", this.enlarger, this.closer, this.staleness.root, this.body);
  /** The text that the results came from, and how to get them again. @type {{ text: string, rerun: () => unknown } | null} */
  source = null;

  /** @param {Remedies} remedies */
  constructor(remedies) {
    this.remedies = remedies;
  }

  /**
   * @param {TestResults} report
   * @param {Results["source"]} source
   */
  showTests({ passed, failures }, source) {
    const summary = new Notice();
    summary[failures.length > 0 ? "warn" : "say"](`${passed} passed, ${failures.length} failed`);
    this.show(source, summary.root, ...failures.map((failure) => this.failure(failure)));
  }

  /**
   * @param {Results["source"]} source
   * @param {...HTMLElement} parts
   */
  show(source, ...parts) {
    this.source = source;
    this.closer.hidden = this.enlarger.hidden = parts.length === 0;
    fill(this.body, ...parts);
  }

  enlarge(isLarge = this.enlarger.ariaPressed !== "true") {
    this.enlarger.ariaPressed = String(isLarge);
  }

  dismiss() {
    this.enlarge(false);
    this.show(null);
    this.compareWith("");
    this.remedies.dismiss();
  }

  /** On a phone they are below the editor. */
  reveal() {
    this.root.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} text All the files as they now are. */
  compareWith(text) {
    const { source } = this;
    const isStale = source !== null && source.text !== text;
    if (isStale === this.body.disabled) return;
    this.body.disabled = isStale;
    const rerun = button("Run again", () => this.source?.rerun());
    this.staleness.say(...(isStale ? ["Out of date: the files have changed since this ran. ", rerun] : []));
  }

  /** @param {ShownFailure} failure */
  failure({ name, doc, file, exhibits }) {
    const words = element("pre", {}, doc.replaceAll(ABOUT_UPDATE, ""));
    const shown = exhibits.flatMap((exhibit) => [boards(exhibit), this.remedy(exhibit, file)]);
    const [first, second] = exhibits[0]?.boards ?? [];
    // Where the boards show a difference, the words can wait.
    const isPlain = exhibits[0]?.snapshot && second && first.picture !== second.picture;
    const details = element("details", { open: !isPlain }, element("summary", {}, "In words"), words);
    return box("failure", element("b", {}, name), ...shown, details);
  }

  /**
   * @param {ShownExhibit} exhibit
   * @param {string | null} file
   */
  remedy({ snapshot, rewrite }, file) {
    if (snapshot) {
      const label = snapshot.text === null ? `Drop “${snapshot.title}”` : "Accept this snapshot";
      return button(label, () => this.remedies.accept(snapshot));
    }
    return rewrite && file && button(`Accept: expect ${rewrite.text}`, () => this.remedies.rewrite(file, rewrite));
  }
}

/** @param {ShownExhibit} exhibit */
function boards(exhibit) {
  const figures = () => {
    const pictures = exhibit.boards.map((board) => picture(board.picture));
    if (pictures.length === 2) markDifferences(pictures);
    return exhibit.boards.map(({ caption }, at) =>
      element("figure", {}, pictures[at], element("figcaption", {}, caption)),
    );
  };
  const enlarge = button("Enlarge", () => dialog("The boards", box("boards large", ...figures())), {
    className: "quiet",
  });
  return exhibit.boards.length > 0 && box("boards", ...figures(), enlarge);
}

/**
 * Marks each cell that holds other pieces or marks in one picture than in the other.
 * @param {SVGSVGElement[]} pictures
 */
function markDifferences(pictures) {
  const [one, other] = pictures.map((svg) => {
    /** @type {Map<string | null, string>} */
    const contents = new Map();
    for (const part of svg.querySelectorAll("[data-cell]")) {
      const cell = part.getAttribute("data-cell");
      contents.set(cell, (contents.get(cell) ?? "") + part.textContent);
    }
    return contents;
  });
  for (const cell of pictures.flatMap((svg) => [...svg.querySelectorAll(".cell[data-cell]")])) {
    const name = cell.getAttribute("data-cell");
    cell.classList.toggle("changed", one.get(name) !== other.get(name));
  }
}
