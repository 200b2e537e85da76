// The engine's picture, made to answer the mouse, fingers and the keyboard.

import { box, picture } from "./dom.js";
import { Magnifier } from "./magnifier.js";
import { beneath } from "./places.js";

/**
 * @typedef {object} Hands What the board tells of.
 * @property {(cell: string) => void} press
 * @property {(cell: string) => boolean} lift Asks to begin a drag, whose end is a press.
 * @property {() => void} cancel
 * @property {(cell: string) => void} [hover] Tells where a mouse is.
 * @property {(isFlip: boolean) => void} [turn] Asks to turn a tile that is in hand, or to turn it over.
 */

const SVG = "http://www.w3.org/2000/svg";
const DRAG_THRESHOLD = 6;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Board {
  root = box("board");
  /** @type {SVGSVGElement | null} */
  svg = null;
  /** @type {Map<string, SVGGElement>} */
  cells = new Map();
  /** @type {Map<string, SVGGElement>} */
  pieces = new Map();
  overlay = document.createElementNS(SVG, "g");
  /** A tile that is about to be laid. */
  ghost = document.createElementNS(SVG, "g");
  magnifier = new Magnifier(this.root);
  /** The one cell that the Tab key stops at. */
  cursor = "";
  /** @type {{ cell: string, x: number, y: number, isDragging: boolean } | null} */
  grip = null;
  /** The cell on which the pointer has just gone down and up, and the last one that was clicked. */
  tapped = "";
  clicked = "";

  /** @param {Hands} hands */
  constructor(hands) {
    this.hands = hands;
    this.overlay.classList.add("overlay");
    this.ghost.classList.add("ghost");
    this.root.onpointerdown = (event) => this.pointerDown(event);
    this.root.onpointermove = (event) => this.pointerMove(event);
    this.root.onpointerup = (event) => this.pointerUp(event);
    this.root.onpointercancel = () => this.putBack();
    this.root.onkeydown = (event) => this.keyDown(event);
    this.root.onclick = (event) => this.click(event);
  }

  /** @param {string} svg */
  draw(svg) {
    const hadFocus = this.root.contains(document.activeElement);
    const drawn = picture(svg);
    drawn.setAttribute("role", "group");
    [...drawn.querySelectorAll(".last-move")].at(-1)?.after(this.overlay);
    this.ghost.replaceChildren();
    drawn.append(this.ghost);
    this.magnifier.end();
    this.svg = drawn;
    this.root.replaceChildren(drawn);
    this.cells = byCell(drawn, ".cell");
    this.pieces = byCell(drawn, ".piece");
    for (const part of drawn.querySelectorAll(".piece, .mark")) part.setAttribute("aria-hidden", "true");
    this.moveCursor(this.cells.has(this.cursor) ? this.cursor : [...this.cells.keys()][0], hadFocus);
  }

  /**
   * @param {string} cell
   * @returns {[number, number]}
   */
  centre(cell) {
    const place = this.cells.get(cell)?.dataset;
    return [Number(place?.x), Number(place?.y)];
  }

  /**
   * Where a piece that goes to a cell comes to rest.
   * @param {string} cell
   * @returns {[number, number]}
   */
  landing(cell) {
    const [x, y] = this.cells.get(cell)?.dataset.landing?.split(" ").map(Number) ?? this.centre(cell);
    return [x, y];
  }

  /**
   * The pieces on a cell, top first.
   * @param {string} cell
   */
  stack(cell) {
    const stack = [];
    for (let piece; (piece = this.pieces.get(beneath(cell, stack.length)));) stack.push(piece);
    return stack;
  }

  /**
   * Notes what now stands on a cell, while the picture is being played with.
   * @param {string} cell
   * @param {SVGGElement[]} stack
   */
  restack(cell, stack) {
    for (const depth of this.stack(cell).keys()) this.pieces.delete(beneath(cell, depth));
    for (const [depth, piece] of stack.entries()) this.pieces.set(beneath(cell, depth), piece);
  }

  /**
   * Puts a piece at a point, above the others.
   * @param {SVGGElement} piece
   * @param {[number, number]} point
   */
  place(piece, [x, y]) {
    if (piece.nextSibling) this.svg?.append(piece);
    piece.style.transform = `translate(${x}px, ${y}px)`;
  }

  /** Returns any dragged piece to its cell. */
  putBack() {
    this.grip = null;
    for (const piece of this.pieces.values()) piece.style.transform = "";
  }

  /** @param {PointerEvent} event */
  pointerDown(event) {
    const cell = this.cellAt(event);
    this.tapped = "";
    if (cell && event.button === 0) this.grip = { cell, x: event.clientX, y: event.clientY, isDragging: false };
  }

  /** @param {PointerEvent} event */
  pointerMove(event) {
    const { grip } = this;
    const piece = grip && this.pieces.get(grip.cell);
    const over = event.pointerType === "mouse" && this.ghost.firstChild && this.cellAt(event);
    if (over) this.hands.hover?.(over);
    if (!grip || !piece || event.buttons === 0) return;
    if (!grip.isDragging && Math.hypot(event.clientX - grip.x, event.clientY - grip.y) > DRAG_THRESHOLD) {
      grip.isDragging = this.hands.lift(grip.cell);
      if (grip.isDragging) this.root.setPointerCapture(event.pointerId);
    }
    if (grip.isDragging) this.place(piece, this.pointAt(event));
  }

  /** @param {PointerEvent} event */
  pointerUp(event) {
    const { grip } = this;
    const cell = this.cellAt(event);
    this.grip = null;
    if (!grip) return;
    // A click ends on the cell where it began, and a drag on another.
    if (!cell || grip.isDragging === (cell === grip.cell)) return this.putBack();
    this.moveCursor(cell, false);
    if (grip.isDragging) this.hands.press(cell);
    else this.tapped = cell;
  }

  /** @param {MouseEvent} event */
  click(event) {
    // A screen reader's click comes with no pointer.
    const cell = event.detail === 0 ? cellOf(event.target) : this.tapped;
    // A second tap lays a tile, and picks another of two things that are alike.
    const mayRepeat = this.root.matches(".repeating") || this.ghost.firstChild || this.root.querySelector(".picked");
    const isDouble = event.detail > 1 && cell === this.clicked && !mayRepeat;
    if (this.magnifier.wasHeld) return;
    this.clicked = cell ?? "";
    if (cell && !isDouble) this.hands.press(cell);
  }

  /** @param {KeyboardEvent} event */
  keyDown(event) {
    const arrow = ARROWS[event.key];
    this.cursor = cellOf(event.target) ?? this.cursor;
    if (arrow) this.moveCursor(this.neighbour(arrow), true);
    else if (event.key === "Enter" || event.key === " ") this.hands.press(this.cursor);
    else if (event.key === "Escape") this.hands.cancel();
    else if (this.ghost.firstChild && /^[rf]$/.test(event.key) && !event.ctrlKey && !event.metaKey)
      this.hands.turn?.(event.key === "f");
    else return;
    event.preventDefault();
  }

  /**
   * The nearest cell one way from the cursor, on any shape of board.
   * @param {[number, number]} way
   */
  neighbour([across, down]) {
    const [fromX, fromY] = this.centre(this.cursor);
    const nearest = this.nearest(([x, y]) => {
      const along = (x - fromX) * across + (y - fromY) * down;
      const aside = Math.abs((x - fromX) * down - (y - fromY) * across);
      return along > 0 ? along + (across === 0 ? 0.5 : 2) * aside : Infinity;
    });
    return nearest.cost < Infinity ? nearest.cell : this.cursor;
  }

  /** @param {(centre: [number, number]) => number} costOf */
  nearest(costOf) {
    const costs = [...this.cells.keys()].map((cell) => ({ cell, cost: costOf(this.centre(cell)) }));
    return costs.reduce((best, next) => (next.cost < best.cost ? next : best), { cell: "", cost: Infinity });
  }

  /**
   * @param {string} cell
   * @param {boolean} takesFocus
   */
  moveCursor(cell, takesFocus) {
    this.cursor = cell;
    for (const [name, other] of this.cells) other.tabIndex = name === cell ? 0 : -1;
    if (takesFocus) this.cells.get(cell)?.focus({ preventScroll: true });
  }

  /**
   * @param {PointerEvent} event
   * @returns {[number, number]}
   */
  pointAt(event) {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg?.getScreenCTM()?.inverse());
    return [point.x, point.y];
  }

  /** @param {PointerEvent} event */
  cellAt(event) {
    const under = document.elementsFromPoint(event.clientX, event.clientY);
    return cellOf(under.find((part) => part.closest(".cell")));
  }
}

/** @param {EventTarget | null | undefined} target */
function cellOf(target) {
  return target instanceof Element ? target.closest("[data-cell]")?.getAttribute("data-cell") : null;
}

/**
 * @param {SVGSVGElement} svg
 * @param {string} selector
 */
function byCell(svg, selector) {
  const parts = /** @type {NodeListOf<SVGGElement>} */ (svg.querySelectorAll(selector));
  return new Map([...parts].map((part) => [part.dataset.cell ?? "", part]));
}
