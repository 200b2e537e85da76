// The editor's bar for finding text.

import { box, button, element } from "./dom.js";

/** @import { Editor } from "./editor.js" */
/** @import { Token } from "./types" */

export class Finder {
  input = element("input", { placeholder: "Find", ariaLabel: "Text to find", autocapitalize: "off" });
  count = element("small", { role: "status" });
  root = box(
    "finder repeating",
    this.input,
    this.count,
    button("↑", () => this.step(-1), { ariaLabel: "Previous match" }),
    button("↓", () => this.step(1), { ariaLabel: "Next match" }),
    button("✕", () => this.close(), { className: "quiet", ariaLabel: "Stop finding" }),
  );
  /** Where the present match starts, or the place after which to look for one. */
  from = 0;

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.root.hidden = true;
    this.input.oninput = () => this.step(0);
    this.input.onkeydown = (event) => {
      if (event.key === "Enter") this.step(event.shiftKey ? -1 : 1);
      else if (event.key === "Escape") this.close();
      else return;
      event.preventDefault();
    };
  }

  open() {
    const { text, start, end } = this.editor.version;
    if (end > start && !text.slice(start, end).includes("\n")) this.input.value = text.slice(start, end);
    this.from = start;
    this.root.hidden = false;
    this.input.select();
    this.input.focus();
    this.step(0);
  }

  close() {
    const current = this.matches().find(([, , kind]) => kind.includes("current"));
    this.root.hidden = true;
    this.editor.copy.colour({ found: [] });
    if (current) this.editor.select(current[0], current[1]);
    else this.editor.input.focus();
  }

  /**
   * Capitals do not count.
   * @returns {Token[]}
   */
  matches() {
    const wanted = this.root.hidden ? "" : this.input.value;
    const pattern = new RegExp(wanted.replaceAll(/[^\w\s]/g, "\\$&"), "gi");
    const starts = wanted ? [...this.editor.text.matchAll(pattern)].map((match) => match.index) : [];
    const current = Math.max(
      0,
      starts.findIndex((start) => start >= this.from),
    );
    this.count.textContent = starts.length > 0 ? `${current + 1} of ${starts.length}` : wanted && "No match";
    return starts.map((start, index) => [start, start + wanted.length, index === current ? "found current" : "found"]);
  }

  /** @param {number} by */
  step(by) {
    const found = this.matches();
    const current = found.findIndex(([, , kind]) => kind.includes("current"));
    if (found.length > 0) [this.from] = found[(current + by + found.length) % found.length];
    this.editor.copy.colour({ found: this.matches() });
    this.editor.copy.root.querySelector(".current")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}
