// The list of words that can stand at the caret. It opens as a word is begun, and narrows as that is typed.

import { element, fill } from "./dom.js";

/** @import { Assistant } from "./assistant.js" */
/** @import { Completion, CompletionList } from "./types" */

const WORD_SO_FAR = /[\p{L}\p{N}_]*$/u;
const REST_OF_WORD = /^[\p{L}\p{N}_]*/u;

export class Suggestions {
  root = element("div", { className: "popup suggestions", role: "listbox", ariaLabel: "Suggestions", hidden: true });
  /** What the engine offered, and the text before the word that it is for. @type {{ before: string, items: Completion[] } | null} */
  offer = null;
  /** @type {Completion[]} */
  shown = [];
  chosen = 0;
  /** Enter starts a new line unless the list was asked for or walked through. */
  isWanted = false;

  /** @param {Assistant} assistant */
  constructor(assistant) {
    this.assistant = assistant;
    const { input } = assistant.editor;
    input.addEventListener("input", (event) => {
      const { inputType, data } = /** @type {InputEvent} */ (event);
      const isTyping = inputType === "insertCompositionText" || (inputType === "insertText" && data?.length === 1);
      if (!this.typed.word) this.close();
      else if (this.offer?.before === this.typed.before) this.draw();
      else if (isTyping) void this.open(false);
      else this.close();
    });
    input.addEventListener("blur", () => this.close());
    // The caret must stay in the editor.
    this.root.onmousedown = (event) => event.preventDefault();
  }

  get isOpen() {
    return !this.root.hidden;
  }

  /** The word up to the caret, and the text before it. */
  get typed() {
    const { text, input } = this.assistant.editor;
    const lineStart = text.lastIndexOf("\n", input.selectionStart - 1) + 1;
    const word = WORD_SO_FAR.exec(text.slice(lineStart, input.selectionStart))?.[0] ?? "";
    return { word, before: text.slice(0, input.selectionStart - word.length) };
  }

  async open(isWanted = true) {
    const offer = { before: this.typed.before, items: /** @type {Completion[]} */ ([]) };
    this.assistant.hide();
    [this.offer, this.isWanted] = [offer, isWanted];
    /** @type {CompletionList | null} */
    const answer = await this.assistant.ask("complete", this.assistant.editor.input.selectionStart);
    offer.items = answer?.items ?? [];
    if (this.offer === offer && offer.before === this.typed.before) this.draw();
  }

  close() {
    this.offer = null;
    this.root.hidden = true;
  }

  draw(chosen = 0) {
    const { word, before } = this.typed;
    const items = this.offer?.items ?? [];
    const isWhole = !this.isWanted && items.some((item) => item.word === word);
    const starting = items.filter((item) => item.word.startsWith(word));
    const holding = items.filter((item) => item.word.includes(`_${word}`) && !item.word.startsWith(word));
    this.shown = isWhole ? [] : [...starting, ...holding];
    this.chosen = (chosen + this.shown.length) % this.shown.length;
    const row = (/** @type {Completion} */ item, /** @type {number} */ index) =>
      element(
        "div",
        { role: "option", ariaSelected: String(index === this.chosen), onclick: () => this.accept(item) },
        element("code", {}, item.word),
        element("small", {}, item.detail),
        index === this.chosen && item.doc && element("p", {}, item.doc),
      );
    fill(this.root, ...this.shown.map(row)).hidden = true;
    if (this.shown.length === 0) return;
    this.assistant.place(this.root, before.length);
    this.root.children[this.chosen].scrollIntoView({ block: "nearest" });
  }

  /**
   * Says whether the key was for the list.
   * @param {KeyboardEvent} event
   */
  takesKey({ key, shiftKey, ctrlKey, metaKey }) {
    const isPlain = !shiftKey && !ctrlKey && !metaKey;
    const step = this.isOpen && isPlain && { ArrowDown: 1, ArrowUp: -1 }[key];
    if (step) {
      this.isWanted = true;
      this.draw(this.chosen + step);
    } else if (this.isOpen && isPlain && (key === "Tab" || (key === "Enter" && this.isWanted))) {
      this.accept(this.shown[this.chosen]);
    } else if (this.isOpen && key === "Escape") {
      this.close();
    } else {
      if (/^(Arrow|Page|Home|End|Enter|Tab|Escape|\})/.test(key) || ctrlKey || metaKey) this.close();
      return false;
    }
    return true;
  }

  /** @param {Completion} item */
  accept({ word }) {
    const { before } = this.typed;
    const caret = before.length + word.length;
    this.close();
    this.assistant.editor.rewrite(({ text }) => ({
      text: before + word + text.slice(before.length).replace(REST_OF_WORD, ""),
      start: caret,
      end: caret,
    }));
  }
}
