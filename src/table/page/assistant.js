// The editor's help from the checked rules: completion, what a word means, and where it is declared.

import { box, button, element, fill, withCode } from "./dom.js";
import { showReference } from "./reference.js";
import { Suggestions } from "./suggestions.js";

/** @import { Explanation, TextPlace } from "./types" */
/** @import { Workshop } from "./workshop.js" */

const HOVER_PAUSE_MS = 400;
const NO_EXPLANATION = "Put the caret in a name or a keyword to have it explained.";

export class Assistant {
  /** The file that the help on show is about. */
  name = "";
  card = element("div", { className: "popup explanation", role: "tooltip", hidden: true });
  /** The start of the word under the mouse. @type {number | null} */
  hovered = null;
  hoverTimer = 0;

  /** @param {Workshop} workshop */
  constructor(workshop) {
    this.workshop = workshop;
    const { input, copy, tools, root } = (this.editor = workshop.editor);
    this.suggestions = new Suggestions(this);
    input.after(this.card, this.suggestions.root);
    const explain = () => {
      input.focus({ preventScroll: true });
      return this.explain(input.selectionStart);
    };
    tools.append(button("?", explain, { ariaLabel: "Explain", title: "Explain the word at the caret (Ctrl+I)" }));
    const lookUp = () => workshop.notice.attempt(async () => showReference(await workshop.askEdited("reference", {})));
    tools.append(button("Reference", lookUp, { title: "The rule language, and what a rule can hook in this game" }));
    // Before the editor's own keys, as Tab and Enter may pick a suggestion.
    root.addEventListener("keydown", (event) => this.keyDown(event), { capture: true });
    input.addEventListener("input", () => {
      this.card.hidden = true;
      if (workshop.notice.root.textContent === NO_EXPLANATION) workshop.notice.say();
    });
    input.addEventListener("click", (event) => {
      this.hide();
      if (event.ctrlKey || event.metaKey) void this.goToDefinition(input.selectionStart);
    });
    input.addEventListener("pointermove", ({ pointerType, buttons, clientX, clientY }) => {
      if (pointerType === "mouse") this.hover(buttons ? null : copy.wordAt(clientX, clientY));
    });
    root.addEventListener("scroll", () => (this.card.hidden = true));
    root.addEventListener("mouseleave", () => this.hover(null));
    this.card.addEventListener("mouseenter", () => clearTimeout(this.hoverTimer));
  }

  hide() {
    clearTimeout(this.hoverTimer);
    this.card.hidden = true;
    this.suggestions.close();
  }

  /**
   * Help is not worth an error: with no answer there is none.
   * @template {"complete" | "explain"} Route
   * @param {Route} route
   * @param {number} offset
   */
  async ask(route, offset) {
    const { name } = this.workshop;
    const answer = await this.workshop
      .askEdited(route, /** @type {never} */ ({ name, text: this.editor.text, offset }))
      .catch(() => null);
    return (this.name = name) === this.workshop.name ? answer : null;
  }

  /** @param {KeyboardEvent} event */
  keyDown(event) {
    const caret = this.editor.input.selectionStart;
    const command = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    if (command === " ") void this.suggestions.open();
    else if (command === "i") void this.explain(caret);
    else if (event.key === "F12") void this.goToDefinition(caret);
    else if (event.key === "Escape" && !this.card.hidden) this.hide();
    else if (!this.suggestions.takesKey(event)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** @param {number | null} offset */
  hover(offset) {
    if (offset === this.hovered) return;
    this.hovered = offset;
    clearTimeout(this.hoverTimer);
    const settle = () => (offset === null ? (this.card.hidden = true) : this.explain(offset, true));
    this.hoverTimer = setTimeout(settle, HOVER_PAUSE_MS);
  }

  /**
   * @param {number} offset
   * @returns {Promise<Explanation | null>}
   */
  async explanationAt(offset) {
    const { text } = this.editor;
    const explanation = await this.ask("explain", offset);
    return text === this.editor.text ? explanation : null;
  }

  /**
   * @param {number} offset
   * @param {boolean} [isHovering]
   */
  async explain(offset, isHovering) {
    const explanation = await this.explanationAt(offset);
    if (isHovering && (offset !== this.hovered || this.suggestions.isOpen)) return;
    this.card.hidden = true;
    if (explanation) this.show(explanation);
    else if (!isHovering) this.workshop.notice.say(NO_EXPLANATION);
  }

  /** @param {Explanation} explanation */
  show({ word, about, definition }) {
    const visit = this.canVisit(definition) && button("Go to it", () => this.visit(definition), { title: "F12" });
    fill(
      this.card,
      about.code && element("pre", {}, about.code),
      about.doc && element("p", {}, ...withCode(about.doc)),
      box("where", element("small", {}, ...withCode(about.summary)), visit),
      about.hooks.length > 0 && element("small", {}, "Hooked by:"),
      ...about.hooks.map((hook) => element("small", {}, ...withCode(hook))),
    );
    this.place(this.card, word.start);
  }

  /** The prelude has no tab, so its text is shown in place. @param {number} offset */
  async goToDefinition(offset) {
    const explanation = await this.explanationAt(offset);
    if (!explanation) return;
    if (this.canVisit(explanation.definition)) this.visit(explanation.definition);
    else this.show(explanation);
  }

  /**
   * @param {TextPlace | null} place
   * @returns {place is TextPlace}
   */
  canVisit(place) {
    return place !== null && this.workshop.ruleFiles.names.includes(place.file);
  }

  /** @param {TextPlace} place */
  visit({ file, start, end }) {
    this.hide();
    this.workshop.open(file);
    this.editor.select(start, end);
  }

  /**
   * Shows a popup under the character at an offset, or over it where there is more room.
   * @param {HTMLElement} popup
   * @param {number} offset
   */
  place(popup, offset) {
    const { left, top, bottom } = this.editor.copy.boxAt(offset);
    const [below, above] = [innerHeight - bottom, top];
    popup.hidden = false;
    Object.assign(popup.style, { left: "0", maxHeight: `${Math.min(320, Math.max(below, above) - 8)}px` });
    const { offsetWidth, offsetHeight } = popup;
    popup.style.left = `${Math.max(4, Math.min(left, document.documentElement.clientWidth - offsetWidth - 4))}px`;
    popup.style.top = `${offsetHeight < below ? bottom + 2 : top - offsetHeight - 2}px`;
  }
}
