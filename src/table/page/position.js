// The dialog in which a position is set up by placing pieces, tags, marks and tokens.

import { Board } from "./board.js";
import { Notice, badge, box, button, dialog, element, field, fill, select, spoken } from "./dom.js";
import { highlight } from "./highlights.js";
import { BrushButtons } from "./palette.js";
import { beneath, cardAt } from "./places.js";

/** @import { CountedWord, Position, PositionForm, WordToPlace } from "./types" */
/** @typedef {(position: Position, cell: string) => void} Brush What a click on a cell does. */

/**
 * @typedef {object} Helpers
 * @property {(position: Position | null) => Promise<PositionForm>} describe With none, it gives the game's start.
 * @property {(position: Position | null) => void} keep Told of each change, and of none once the dialog is shut.
 * @property {(position: Position) => Promise<unknown>} play
 */

export class PositionDialog {
  notice = new Notice();
  board = new Board({
    press: (cell) => this.change((position) => (cardAt(cell) ? takeCard : this.brush)(position, cell)),
    lift: () => false,
    cancel: () => {},
  });
  brushes = box("choices");
  fields = box("choices");
  /** @type {Brush} */
  brush = erase;
  /** Changes are made one after another, each to the position that the last one left. @type {Promise<unknown>} */
  queue = Promise.resolve();

  /**
   * @param {PositionForm} form
   * @param {Helpers} helpers
   */
  constructor(form, helpers) {
    this.form = form;
    this.helpers = helpers;
    this.board.root.classList.add("repeating");
    const clear = () => this.change((position) => Object.assign(position, { pieces: {}, stores: {}, state: {} }));
    const restart = () => this.enqueue(async () => this.draw(await helpers.describe(null)));
    const play = () =>
      this.enqueue(async () => {
        await helpers.play(this.form.position);
        opened.close();
      });
    const wholeBoard = box("buttons", button("Clear", clear), button("The start", restart));
    const opened = dialog(
      "Set up a position",
      box("position", this.board.root, box("choices", this.brushes, this.fields)),
      element("footer", {}, this.notice.root, wholeBoard, button("Play from here", play, { className: "primary" })),
    );
    opened.addEventListener("close", () => helpers.keep(null));
    this.drawBrushes();
    this.draw(form);
  }

  /** @param {() => Promise<unknown>} work */
  enqueue(work) {
    const attempt = () => {
      this.notice.say();
      return this.notice.attempt(work);
    };
    return (this.queue = this.queue.then(attempt));
  }

  /** @param {(position: Position) => unknown} edit */
  change(edit) {
    return this.enqueue(async () => {
      const position = structuredClone(this.form.position);
      try {
        edit(position);
        // It is now written by hand: no game has led to it, and its endings have yet to be tested.
        for (const key of ["version", "histories", "history_checks"]) Reflect.deleteProperty(position.state, key);
        this.form = await this.helpers.describe(position);
      } finally {
        this.draw(this.form);
      }
    });
  }

  drawBrushes() {
    const { pieces, marks, stack_height } = this.form;
    const stamp = (/** @type {string} */ piece) =>
      stack_height > 1 ? stackBrush(piece, stack_height) : pieceBrush(piece);
    /** @type {BrushButtons<Brush>} */
    const buttons = new BrushButtons((brush) => void this.enqueue(async () => (this.brush = brush)));
    if (pieces.length + marks.length === 0) {
      return fill(this.brushes, element("small", {}, "Fill the stores below. Click a card or a die to take it out."));
    }
    const again =
      stack_height > 1
        ? "A piece goes on top, and Erase takes the top one off."
        : "Click again to add another, or to take it off.";
    fill(
      this.brushes,
      element("small", {}, `Pick one of these, then click cells. ${again}`),
      ...buttons.rows(this.form, { piece: stamp, tag: tagBrush, mark: markBrush }),
      box("buttons", buttons.one("erase", erase)),
    );
    buttons.all[0].click();
  }

  /** @param {PositionForm} form */
  draw(form) {
    this.form = form;
    const { position, stores, variables } = form;
    this.helpers.keep(position);
    this.board.draw(form.picture);
    highlight(this.board, [], new Set(), []);
    // The fields are made once, so that typing in one is not cut short by the answer to another.
    if (!this.fields.hasChildNodes()) this.makeFields();
    const values = [
      position.turn,
      ...stores.flatMap((store) => store.tokens.map((token) => position.stores[store.name]?.[token.name] ?? 0)),
      ...variables.map(([, value]) => value),
    ];
    for (const [index, input] of this.fields.querySelectorAll("input, select").entries()) {
      if (input !== document.activeElement) Object.assign(input, { value: values[index] });
    }
  }

  makeFields() {
    const { players, stores, variables } = this.form;
    const turn = select(
      players.map((name) => [name, spoken(name)]),
      "",
      (name) => this.change((position) => (position.turn = name)),
    );
    const storeGroups = stores.map((store) => {
      const counts = store.tokens.map((token) => {
        const input = element("input", { type: "number", min: "0", max: String(store.most) });
        input.onchange = () => {
          const count = Math.max(0, Math.floor(Number(input.value)));
          void this.change((position) => {
            (position.stores[store.name] ??= {})[token.name] = count;
            delete position.state.piles?.[store.name];
          });
        };
        return field(element("span", {}, ...tokenLabel(token)), input);
      });
      return folded(`Tokens in ${store.name.replace(".", " ").replaceAll("_", " ")}`, counts);
    });
    const counters = variables.map(([name]) => {
      const input = element("input", { autocapitalize: "off" });
      input.onchange = () => {
        const value = valueOf(input.value.trim());
        void this.change((position) => ((position.state.vars ??= {})[name] = value));
      };
      return field(spoken(name.replace(".", " ")), input);
    });
    fill(this.fields, field("To move", turn), ...storeGroups, folded("Variables", counters));
  }
}

/**
 * @param {string} title
 * @param {HTMLElement[]} fields
 */
function folded(title, fields) {
  return fields.length > 0 && element("details", {}, element("summary", {}, title), ...fields);
}

/**
 * A variable's value as a position holds it.
 * @param {string} text
 */
function valueOf(text) {
  if (text === "none") return null;
  return /^(-?\d+|true|false)$/.test(text) ? JSON.parse(text.replace(/^(-?)0+(?=\d)/, "$1")) : text;
}

/** @param {WordToPlace} token */
function tokenLabel({ name, emblem }) {
  return /^-?\d+$/.test(name) ? [name] : [badge(emblem), spoken(name)];
}

/** @type {Brush} */
function erase(position, cell) {
  const stack = unstack(position, cell);
  restack(position, cell, stack.slice(1));
  if (stack.length <= 1) for (const counts of Object.values(position.state.marks ?? {})) delete counts[cell];
}

/** @type {Brush} */
function takeCard({ stores }, place) {
  const held = cardAt(place);
  if (held && stores[held.store]?.[held.card]) stores[held.store][held.card]--;
}

/**
 * Takes the pieces off a cell, and gives them top first.
 * @param {Position} position
 * @param {string} cell
 */
function unstack({ pieces }, cell) {
  const stack = [];
  for (let place = cell; pieces[place]; place = beneath(cell, stack.length)) {
    stack.push(pieces[place]);
    delete pieces[place];
  }
  return stack;
}

/**
 * @param {Position} position
 * @param {string} cell
 * @param {string[]} stack
 */
function restack({ pieces }, cell, stack) {
  for (const [depth, piece] of stack.entries()) pieces[beneath(cell, depth)] = piece;
}

/**
 * @param {string} piece Its owner and kind.
 * @param {number} height
 * @returns {Brush}
 */
function stackBrush(piece, height) {
  return (position, cell) => {
    const stack = unstack(position, cell);
    if (stack.length === height) throw new Error(`${cell} is full: a stack holds ${height}.`);
    restack(position, cell, [piece, ...stack]);
  };
}

/**
 * @param {string} piece Its owner and kind.
 * @returns {Brush}
 */
function pieceBrush(piece) {
  return ({ pieces }, cell) => {
    if (`${pieces[cell]} `.startsWith(`${piece} `)) delete pieces[cell];
    else pieces[cell] = piece;
  };
}

/**
 * @param {CountedWord} tag
 * @returns {Brush}
 */
function tagBrush({ name, most }) {
  return ({ pieces }, cell) => {
    if (!pieces[cell]) throw new Error(`A tag goes on a piece, and ${cell} has none.`);
    const [owner, kind, ...tags] = pieces[cell].split(" ");
    const others = tags.filter((tag) => tag !== name);
    pieces[cell] = [owner, kind, ...(tags.length - others.length < most ? [...tags, name] : others)].join(" ");
  };
}

/**
 * @param {CountedWord} mark
 * @returns {Brush}
 */
function markBrush({ name, most }) {
  return ({ state }, cell) => {
    const counts = ((state.marks ??= {})[name] ??= {});
    counts[cell] = ((counts[cell] ?? 0) + 1) % (most + 1);
  };
}
