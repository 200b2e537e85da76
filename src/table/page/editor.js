// A plain text area laid over a coloured copy of its text, with undo, indentation, finding and wrapping.

import { box, button, element } from "./dom.js";
import { Finder } from "./finder.js";
import { indented, outdented, withClosingBrace, withNewLine } from "./indent.js";
import { ColouredCopy } from "./coloured-copy.js";
import { UndoList } from "./undo.js";

/** @import { Version } from "./undo.js" */

const WRAPPING = "houserules-wrapping";

export class Editor {
  input = element("textarea", {
    spellcheck: false,
    autocapitalize: "off",
    ariaLabel: "Rule file",
    ariaDescription: "Tab indents. To leave, press Escape and then Tab.",
  });
  copy = new ColouredCopy();
  finder = new Finder(this);
  root = box("editor", box("sheet", this.copy.root, this.input));
  undo = button("↶", () => this.step("earlier"), { ariaLabel: "Undo edit", title: "Undo (Ctrl+Z)" });
  redo = button("↷", () => this.step("later"), { ariaLabel: "Redo edit", title: "Redo (Ctrl+Shift+Z)" });
  wrap = button("Wrap", () => this.setWrapping(!this.root.matches(".wrapping")), { title: "Wrap long lines" });
  tools = box(
    "buttons repeating",
    this.undo,
    this.redo,
    button("Find", () => this.finder.open(), { title: "Ctrl+F" }),
    this.wrap,
  );
  /** By file. @type {Map<string, UndoList>} */
  undoLists = new Map();
  undoList = new UndoList("");
  /** Escape was the last key, so Tab leaves the editor. */
  isLeaving = false;

  /** @param {(text: string) => void} edited */
  constructor(edited) {
    this.edited = edited;
    this.input.onkeydown = (event) => this.keyDown(event);
    this.input.onbeforeinput = (event) => this.beforeInput(event);
    this.input.oninput = (event) => {
      const { inputType, data } = /** @type {InputEvent} */ (event);
      this.change(this.version, data?.length === 1 || /^deleteContent|Composition/.test(inputType));
    };
    // It is as large as its text, and the editor around it scrolls.
    this.input.onscroll = () => this.input.scrollTo(0, 0);
    this.setWrapping(localStorage.getItem(WRAPPING) !== "false");
  }

  get text() {
    return this.input.value;
  }

  /** @returns {Version} */
  get version() {
    return { text: this.text, start: this.input.selectionStart, end: this.input.selectionEnd };
  }

  /**
   * Shows a file. If its text has changed in some other way than by typing, that too can be undone.
   * @param {string} name
   * @param {string} text
   */
  open(name, text) {
    this.undoList.present = this.version;
    const list = this.undoLists.get(name) ?? new UndoList(text);
    if (list === this.undoList && text === this.text) return;
    const isAnother = list !== this.undoList;
    this.undoLists.set(name, (this.undoList = list));
    list.record({ ...list.present, text });
    this.show();
    if (isAnother) this.scrollTo(list.present.start);
  }

  /**
   * @param {Version} version
   * @param {boolean} [isTyping]
   */
  change(version, isTyping) {
    this.undoList.record(version, isTyping);
    this.show();
    this.edited(this.text);
  }

  /** @param {"earlier" | "later"} way */
  step(way) {
    this.undoList.step(way);
    this.show();
    this.revealCaret();
    this.edited(this.text);
  }

  show() {
    const { present, earlier, later } = this.undoList;
    if (present.text !== this.text) {
      this.input.value = present.text;
      this.input.setSelectionRange(present.start, present.end);
    }
    this.copy.follow(this.text, this.finder.matches());
    this.undo.disabled = earlier.length === 0;
    this.redo.disabled = later.length === 0;
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  select(start, end) {
    this.input.focus({ preventScroll: true });
    this.input.setSelectionRange(start, end);
    this.scrollTo(start);
  }

  /** @param {number} offset */
  scrollTo(offset) {
    const line = /** @type {HTMLElement} */ (this.copy.lineAt(offset));
    this.root.scrollTo(0, line.offsetTop - this.root.clientHeight / 3);
  }

  revealCaret() {
    this.copy.lineAt(this.input.selectionEnd).scrollIntoView({ block: "nearest" });
  }

  /** @param {boolean} wraps */
  setWrapping(wraps) {
    this.root.classList.toggle("wrapping", wraps);
    this.wrap.ariaPressed = String(wraps);
    localStorage.setItem(WRAPPING, String(wraps));
  }

  /** @param {(version: Version) => Version} edit */
  rewrite(edit) {
    this.undoList.present = this.version;
    this.change(edit(this.version));
    this.revealCaret();
  }

  /** @param {KeyboardEvent} event */
  keyDown(event) {
    const wasLeaving = this.isLeaving;
    this.isLeaving = event.key === "Escape" || (wasLeaving && event.key === "Shift");
    const command = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
    if (event.key === "Tab" && !wasLeaving) this.rewrite(event.shiftKey ? outdented : indented);
    else if (command === "z") this.step(event.shiftKey ? "later" : "earlier");
    else if (command === "y") this.step("later");
    else if (command === "f") this.finder.open();
    else return;
    event.preventDefault();
  }

  /** @param {InputEvent} event */
  beforeInput(event) {
    const { inputType, data } = event;
    this.undoList.present = this.version;
    if (inputType === "historyUndo") this.step("earlier");
    else if (inputType === "historyRedo") this.step("later");
    else if (inputType === "insertLineBreak") this.rewrite(withNewLine);
    else if (inputType === "insertText" && data === "}") this.rewrite(withClosingBrace);
    else return;
    event.preventDefault();
  }
}
