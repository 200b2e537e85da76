// The dialog in which the host moves any thing, whatever the rules say. Each change is made at once, and told to all.

import { Board } from "./board.js";
import { Notice, box, button, dialog, element, field, fill, group, select, spoken } from "./dom.js";
import { highlight } from "./highlights.js";
import { BrushButtons } from "./palette.js";
import { cardAt } from "./places.js";

/** @import { Ask, Things } from "./types" */
/** @typedef {(cell: string) => string | null} Brush Gives the move that a click on a cell makes, if it makes one. */

const BOX = "-";
const UNSEEN = "?";

export class HandDialog {
  notice = new Notice();
  board = new Board({
    press: (cell) => this.press(cell),
    lift: (cell) => this.brush === this.carry && Boolean((this.carried = cell)),
    cancel: () => this.showCarried(""),
  });
  piles = box("choices");
  fields = box("choices");
  takesOff = element("input", { type: "checkbox" });
  /** The cell of the piece that is being moved. */
  carried = "";
  transfer = { from: "", thing: "", to: "" };
  /** @type {Promise<unknown>} */
  queue = Promise.resolve();

  /** @type {Brush} */
  carry = (cell) => {
    const from = this.carried;
    this.showCarried(from || !this.board.pieces.has(cell) ? "" : cell);
    return from && from !== cell ? `move ${from} ${cell}` : null;
  };
  brush = this.carry;

  /**
   * @param {Things} things
   * @param {Ask} ask
   */
  constructor(things, ask) {
    this.things = things;
    this.ask = ask;
    this.board.root.classList.add("repeating");
    const about = element("small", {}, "No rule has a say. Each change is made at once, and everybody is told.");
    const opened = dialog(
      "Move by hand",
      box("position", this.board.root, box("choices", about, ...this.brushes(), this.piles, this.fields)),
      element(
        "footer",
        {},
        this.notice.root,
        button("Play on", () => opened.close(), { className: "primary" }),
      ),
    );
    this.draw(things);
  }

  brushes() {
    const { pieces, tags, marks, has_tiles } = this.things;
    if (pieces.length + marks.length === 0) return [];
    /** @type {BrushButtons<Brush>} */
    const buttons = new BrushButtons((brush) => {
      this.brush = brush;
      this.showCarried("");
    });
    const change = () => (this.takesOff.checked ? -1 : 1);
    const tools = pieces.length > 0 && [
      buttons.one("Move a piece", this.carry),
      buttons.one("Take a piece off", (cell) => `remove ${cell}`),
      has_tiles && buttons.one("Turn a tile", (cell) => `spin ${cell}`),
      has_tiles && buttons.one("Turn a tile over", (cell) => `flip ${cell}`),
    ];
    const rows = buttons.rows(this.things, {
      piece: (name) => (cell) => `put ${name} ${cell}`,
      tag: (tag) => (cell) => `tag ${cell} ${tag.name} ${change()}`,
      mark: (mark) => (cell) => `mark ${cell} ${mark.name} ${change()}`,
    });
    buttons.all[0].click();
    const reverse = element("label", { className: "switch" }, this.takesOff, "A click takes a tag or a mark off");
    return [tools && box("buttons", ...tools), ...rows, tags.length + marks.length > 0 && reverse];
  }

  /** @param {string} cell */
  showCarried(cell) {
    this.carried = cell;
    highlight(this.board, cell ? [cell] : [], new Set(), []);
  }

  /** @param {string} cell */
  press(cell) {
    const card = cardAt(cell);
    if (card) {
      Object.assign(this.transfer, { from: card.store, thing: card.card || UNSEEN });
      this.drawPiles();
      return this.piles.scrollIntoView({ block: "nearest" });
    }
    const text = this.brush(cell);
    if (text) this.make(text);
  }

  /** @param {string} text */
  make(text) {
    const work = async () => {
      this.notice.say();
      await this.notice.attempt(() => this.ask("table/by-hand", { version: this.things.version, text }));
      await this.notice.attempt(async () => this.draw(await this.ask("table/things", {})));
    };
    this.queue = this.queue.then(work);
  }

  /** @param {Things} things */
  draw(things) {
    this.things = things;
    this.board.draw(things.picture);
    this.showCarried(this.carried);
    this.drawPiles();
    const players = things.players.map((name) => option(name));
    const turn = select(players, things.turn, (name) => this.make(`turn ${name}`));
    const counters = things.variables
      .filter(([name]) => !name.includes(" "))
      .map(([name, value]) => {
        const input = element("input", { autocapitalize: "off", value: value.replaceAll("_", " ") });
        input.onchange = () => this.make(`set ${name} ${input.value.trim().replaceAll(" ", "_") || "none"}`);
        return field(option(name)[1], input);
      });
    fill(this.fields, field("Whose turn", turn), group("Counts and settings", counters));
  }

  drawPiles() {
    const { transfer } = this;
    const { stores, held, ordered } = this.things;
    if (stores.length === 0) return;
    /** @type {(part: keyof HandDialog["transfer"], label: string, options: [string, string][]) => HTMLElement} */
    const choice = (part, label, options) => {
      if (options.every(([value]) => value !== transfer[part])) transfer[part] = options[0]?.[0] ?? "";
      const changed = (/** @type {string} */ value) => {
        transfer[part] = value;
        this.drawPiles();
      };
      return field(label, select(options, transfer[part], changed));
    };
    const places = [...stores.map((store) => option(store.name)), option(BOX, "The box")];
    const from = choice("from", "From", places);
    const to = choice(
      "to",
      "To",
      places.filter(([name]) => name !== transfer.from),
    );
    const source = transfer.from === BOX ? null : held[transfer.from];
    const sorts = stores.find((store) => store.name === (source ? transfer.from : transfer.to))?.tokens ?? [];
    const named = sorts.filter(({ name }) => source === null || source?.[name]);
    const blind = source === null ? [] : [option(UNSEEN, "The top one, or one at random")];
    const thing = choice("thing", "What", [
      ...named.map(({ name, emblem }) => option(name, spoken(emblem.name))),
      ...blind,
    ]);
    const send = button("Move it", () => this.make(`send ${transfer.thing} ${transfer.from} ${transfer.to}`));
    const turn = (/** @type {string} */ verb, /** @type {string} */ label) =>
      ordered.includes(transfer.from) && button(label, () => this.make(`${verb} ${transfer.thing} ${transfer.from}`));
    const deeds = box("buttons", send, turn("show", "Turn it face up"), turn("hide", "Turn it face down"));
    fill(this.piles, group("From pile to pile", [from, thing, to, deeds]));
  }
}

/**
 * @param {string} name As in a position.
 * @returns {[string, string]}
 */
function option(name, label = spoken(name.replace(".", ": "))) {
  return [name, label];
}
