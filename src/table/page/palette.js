// The buttons that pick what a click on the board puts there.

import { badge, box, button, element, group, picture, spoken } from "./dom.js";

/** @import { CountedWord, PositionForm } from "./types" */

/** Buttons of which one at a time is pressed. @template Brush */
export class BrushButtons {
  /** @type {HTMLButtonElement[]} */
  all = [];

  /** @param {(brush: Brush) => void} picked */
  constructor(picked) {
    this.picked = picked;
  }

  /**
   * @param {string} label
   * @param {Brush} brush
   * @param {Element} [sign]
   */
  one(label, brush, sign) {
    const pick = () => {
      for (const other of this.all) other.ariaPressed = String(other === made);
      this.picked(brush);
    };
    const made = button(element("span", {}, sign, spoken(label)), pick);
    this.all.push(made);
    return made;
  }

  /**
   * @param {Pick<PositionForm, "pieces" | "tags" | "marks">} palette
   * @param {{ piece: (name: string) => Brush, tag: (tag: CountedWord) => Brush, mark: (mark: CountedWord) => Brush }} brushes
   */
  rows({ pieces, tags, marks }, brushes) {
    /** @type {(title: string, buttons: HTMLElement[]) => HTMLElement | false} */
    const row = (title, buttons) => buttons.length > 0 && group(title, [box("buttons", ...buttons)]);
    return [
      row(
        "Pieces",
        pieces.map((piece) => this.one(piece.name, brushes.piece(piece.name), picture(piece.picture))),
      ),
      row(
        "Tags",
        tags.map((tag) => this.one(tag.name, brushes.tag(tag), badge(tag.emblem))),
      ),
      row(
        "Marks",
        marks.map((mark) => this.one(mark.name.replace(".", " "), brushes.mark(mark), badge(mark.emblem))),
      ),
    ];
  }
}
