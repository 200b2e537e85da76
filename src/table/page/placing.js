// Turns, flips and aims a tile or a shape, and shows where it would lie.

import { box, button, picture, spoken } from "./dom.js";

/** @import { Board } from "./board.js" */
/** @import { ShownChoice, ShownPrompt } from "./types" */
/** @typedef {ShownChoice & { placement: NonNullable<ShownChoice["placement"]> }} Laying */

export class Placer {
  /** The cell that was last pointed at. To press it lays the tile. */
  anchor = "";

  /**
   * @param {Board} board
   * @param {ShownPrompt} prompt
   * @param {Laying[]} choices
   */
  constructor(board, prompt, choices) {
    this.board = board;
    this.prompt = prompt;
    this.choices = choices;
    this.shown = choices[0];
    const centres = choices.map((choice) => this.middleOf(choice));
    /** Where the tile should be near. @type {[number, number]} */
    this.near = mean(centres);
    this.show(this.ofTurn(this.shown.placement.turn));
  }

  /**
   * The same one, unless other choices now wait for a place; null if none do.
   * @param {Placer | null} earlier
   * @param {Board} board
   * @param {ShownPrompt} prompt
   * @param {ShownChoice[]} choices
   */
  static for(earlier, board, prompt, choices) {
    const isDrawn = (/** @type {string} */ cell) => board.cells.has(cell);
    const layings = /** @type {Laying[]} */ (choices.filter(({ placement }) => placement?.cells.every(isDrawn)));
    if (layings.length === 0) return null;
    const isSame = earlier?.choices[0] === layings[0] && earlier.choices.length === layings.length;
    return isSame ? earlier : new Placer(board, prompt, layings);
  }

  /** The cells that the tile can cover, in any turn. */
  targets() {
    return new Set(this.ofTile().flatMap(({ placement }) => placement.cells));
  }

  /**
   * Moves the tile over a cell, and turns it if only then does it fit.
   * @param {string} cell
   * @returns {boolean} Whether it can lie there.
   */
  aim(cell) {
    const fitting = this.ofTile().filter(({ placement }) => placement.cells.includes(cell));
    if (fitting.length === 0) return false;
    const unturned = fitting.filter(({ placement }) => placement.turn === this.shown.placement.turn);
    [this.anchor, this.near] = [cell, this.board.centre(cell)];
    this.show(unturned.length > 0 ? unturned : fitting);
    return true;
  }

  /** The choices that lay the tile as it is shown. They differ in something else that the move chooses. */
  ready() {
    const { turn, cells } = this.shown.placement;
    return this.ofTurn(turn).filter(({ placement }) => placement.cells[0] === cells[0]);
  }

  /** @param {boolean} isFlip */
  turn(isFlip) {
    const now = this.shown.placement.turn;
    const others = this.otherTurns(isFlip);
    // A tile of one cell stays on it while some turn fits there.
    const stays = (/** @type {number} */ turn) =>
      this.ofTurn(turn).some(({ placement }) => placement.cells.join() === this.shown.placement.cells.join());
    const among = others.some(stays) ? others.filter(stays) : others;
    const next = among.find((turn) => turn > now) ?? among[0];
    if (next === undefined) return;
    this.show(this.ofTurn(next));
    if (!this.shown.placement.cells.includes(this.anchor)) this.anchor = "";
  }

  /**
   * The turns that it could take next: of the other side, or of the side that is up.
   * @param {boolean} isFlip
   */
  otherTurns(isFlip) {
    const [now, round] = [this.shown.placement.turn, this.prompt.turns_in_a_round];
    const turns = new Set(this.ofTile().map(({ placement }) => placement.turn));
    const isWanted = (/** @type {number} */ turn) => turn !== now && (turn < round === now < round) !== isFlip;
    return [...turns].filter(isWanted).toSorted((one, other) => one - other);
  }

  /** @param {{ play: (choice: ShownChoice) => void, changed: () => void }} listener */
  buttons({ play, changed }) {
    const named = (/** @type {string} */ word) => spoken(this.prompt.names[word] ?? word);
    const tiles = [...new Set(this.choices.map(({ placement }) => placement.tile))];
    const tileButtons = tiles.map((tile) => {
      const choose = () => {
        this.show(this.choices.filter(({ placement }) => placement.tile === tile));
        changed();
      };
      return button(named(tile), choose, { ariaPressed: String(tile === this.shown.placement.tile) });
    });
    const turning = (/** @type {string} */ label, /** @type {boolean} */ isFlip) => {
      const turn = () => {
        this.turn(isFlip);
        changed();
      };
      return this.otherTurns(isFlip).length > 0 && button(label, turn, { title: isFlip ? "Or press F" : "Or press R" });
    };
    const ready = this.ready();
    const placing = ready.map((choice) => {
      const differs = (/** @type {{ value: string }} */ arg, /** @type {number} */ index) =>
        ready.some((other) => other.args[index]?.value !== arg.value);
      const label = ["Place", ...choice.args.filter(differs).map((arg) => named(arg.value))].join(" ");
      return button(label, () => play(choice), { className: "primary" });
    });
    const all = [...(tiles.length > 1 ? tileButtons : []), turning("Turn", false), turning("Turn over", true)];
    return box("buttons placing", ...all, ...placing);
  }

  /** The tile where it would lie. */
  ghost() {
    const { tile, turn, cells } = this.shown.placement;
    const drawing = picture(this.prompt.tiles[`${tile} ${turn}`]);
    return [...drawing.children].map((part, index) => {
      part.setAttribute("transform", `translate(${this.board.centre(cells[index]).join(" ")})`);
      part.setAttribute("data-over", cells[index]);
      return part;
    });
  }

  ofTile() {
    return this.choices.filter(({ placement }) => placement.tile === this.shown.placement.tile);
  }

  /** @param {number} turn */
  ofTurn(turn) {
    return this.ofTile().filter(({ placement }) => placement.turn === turn);
  }

  /**
   * Shows the nearest of some placements.
   * @param {Laying[]} choices
   */
  show(choices) {
    const distance = (/** @type {Laying} */ choice) => {
      const [x, y] = this.middleOf(choice);
      return Math.hypot(x - this.near[0], y - this.near[1]) || 0;
    };
    this.shown = choices.reduce((best, next) => (distance(next) < distance(best) ? next : best));
  }

  /** @param {Laying} choice */
  middleOf({ placement }) {
    return mean(placement.cells.map((cell) => this.board.centre(cell)));
  }
}

/**
 * @param {[number, number][]} points
 * @returns {[number, number]}
 */
function mean(points) {
  const along = (/** @type {0 | 1} */ axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return [along(0), along(1)];
}
