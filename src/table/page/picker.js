// Narrows the legal decisions to one, by cells that are clicked and buttons that are pressed. It touches no DOM.

import { cardAt } from "./places.js";

/** @import { ShownChoice, ShownPrompt } from "./types" */
/** @typedef {{ choice: ShownChoice, path: string[] }} Route The cells to click for a choice, in order. */

export class Picker {
  /** The cells clicked so far. @type {string[]} */
  cells = [];
  /** A free move, which is offered on the board only once it is asked for. @type {string | null} */
  freeMove = null;
  /** A word chosen ahead of its cells. @type {string | null} */
  word = null;

  /** @param {ShownPrompt} prompt */
  constructor(prompt) {
    this.prompt = prompt;
    this.routes = routes(prompt);
    this.reset();
  }

  /** Starts again. In mid-turn, a piece that alone can go on is taken up at once. */
  reset() {
    this.freeMove = this.word = null;
    this.cells = [];
    const paths = this.remaining().flatMap(({ choice, path }) => (choice.move === "stop" ? [] : [path]));
    const cell = paths[0]?.[0];
    const leavesMoreToChoose = paths.length > 1 || paths[0]?.length > 1;
    const isFixed = cell && !this.prompt.starts_turn && leavesMoreToChoose && paths.every((path) => path[0] === cell);
    this.fixed = isFixed ? [cell] : [];
    this.cells = this.fixed;
  }

  get isUntouched() {
    return this.cells === this.fixed && !this.freeMove && !this.word;
  }

  /**
   * The routes that fit all that has been chosen.
   * @param {string[]} [cells]
   */
  remaining(cells = this.cells) {
    return this.routes.filter(
      ({ choice, path }) =>
        (this.freeMove ? choice.move === this.freeMove : !this.prompt.moves[choice.move].is_free) &&
        (!this.word || leadingWord(choice) === this.word) &&
        cells.every((cell, index) => path[index] === cell),
    );
  }

  /** The cells that may be clicked next. */
  targets() {
    return new Set(this.remaining().flatMap(({ path }) => path.slice(this.cells.length, this.cells.length + 1)));
  }

  /** The choices that need no more cells, and wait for a button. */
  complete() {
    return this.remaining().flatMap(({ choice, path }) => (path.length === this.cells.length ? [choice] : []));
  }

  /** The one choice that is left, if it needs nothing more. */
  settled() {
    const [first] = this.complete();
    return first && this.remaining().length === 1 ? first : null;
  }

  /**
   * Takes a cell as the next of the route, or else as the start of another.
   * @param {string} cell
   * @returns {boolean} Whether any route fits.
   */
  press(cell) {
    const fresh = this.remaining([cell]);
    // While a piece is in hand, a slip of the mouse must not play some other move outright.
    const startsAnother = fresh.length > 1 || fresh[0]?.path.length > 1;
    if (this.targets().has(cell)) this.cells = [...this.cells, cell];
    else if (this.cells.includes(cell)) this.cells = this.freeMove ? [] : (this.fixed ?? []);
    else if (startsAnother) this.cells = [cell];
    else return false;
    return true;
  }

  /**
   * Picks up a piece to drag it.
   * @param {string} cell
   * @returns {boolean} Whether it has anywhere to go.
   */
  lift(cell) {
    const canGo = this.remaining([cell]).some(({ path }) => path.length > 1);
    if (canGo && this.cells.join() !== cell) this.cells = [cell];
    return canGo;
  }

  /** @param {string} move */
  chooseFreeMove(move) {
    this.freeMove = move;
    this.word = null;
    this.cells = [];
  }
}

/**
 * The word that a choice names before any cell, such as what to put there.
 * @param {ShownChoice} choice
 */
export function leadingWord(choice) {
  const [first] = choice.args;
  const [click] = cellsOf(choice);
  const isWord = first && first.kind !== "cell" && first.kind !== "way";
  const thing = click && cardAt(click);
  // A card that is clicked says which pile it is in, too.
  const isClicked = thing && [thing.card, thing.store.replace(".", "_")].includes(first?.value);
  return isWord && click && !isClicked ? first.value : null;
}

/**
 * Links, cards and dice are clicked as cells are.
 * @param {ShownChoice} choice
 */
export function cellsOf(choice) {
  return choice.clicks;
}

/**
 * @param {ShownPrompt} prompt
 * @returns {Route[]}
 */
function routes(prompt) {
  const moves = Object.keys(prompt.moves);
  return moves.flatMap((move) => {
    const choices = prompt.choices.filter((choice) => choice.move === move);
    const paths = choices.map(cellsOf);
    // Cells on the way, such as one jumped over, need no click if the two ends always imply them.
    const ends = paths.map((path) => (path.length > 2 ? [path[0], path[path.length - 1]] : path));
    const clicks = distinct(ends) === distinct(paths) ? ends : paths;
    const found = choices.map((choice, index) => ({ choice, path: clicks[index] }));
    const mayReverse = (moves.length === 1 || prompt.moves[move].is_free) && arePairs(choices);
    return mayReverse ? [...found, ...found.map(({ choice, path }) => ({ choice, path: path.toReversed() }))] : found;
  });
}

/**
 * Whether the choices are every pair of some cells, each once, so that a pair may be clicked in either order.
 * @param {ShownChoice[]} choices
 */
function arePairs(choices) {
  const paths = choices.map(cellsOf);
  const count = new Set(paths.flat()).size;
  const isEveryPair = count > 2 && paths.length === (count * (count - 1)) / 2;
  return (
    isEveryPair &&
    choices.every((choice, index) => choice.args.length === 2 && paths[index].length === 2) &&
    distinct(paths.map((path) => path.toSorted())) === paths.length
  );
}

/** @param {string[][]} paths */
function distinct(paths) {
  return new Set(paths.map((path) => path.join())).size;
}
