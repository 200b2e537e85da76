// Shows on a picture what has been chosen, what can be, and what a hint points at.

import { cardAt, isPicked, pileOf } from "./places.js";

/** @import { Board } from "./board.js" */

/**
 * Shows the cells chosen, those that may be chosen next, and those of a hint. Each has its own shape.
 * @param {Board} board
 * @param {string[]} chosen
 * @param {Set<string>} targets
 * @param {string[]} hinted
 */
export function highlight(board, chosen, targets, hinted) {
  const needsRing = (/** @type {string} */ cell) => board.cells.has(cell) && !board.cells.get(cell)?.dataset.shape;
  // Where most of the board may be clicked, full-sized dots would only hide it.
  const dot = targets.size * 2 > board.cells.size ? 1.5 : 4;
  board.overlay.replaceChildren(
    ...[...targets]
      .filter(needsRing)
      .map((cell) => (isBare(board, cell) ? ring(board, cell, "spot", dot) : ring(board, cell, "choosable", 14))),
    ...chosen.filter(needsRing).map((cell) => ring(board, cell, "chosen", 14)),
    ...hinted.filter(needsRing).map((cell) => ring(board, cell, "hinted", 14)),
  );
  highlightThings(board, chosen, targets, hinted);
  for (const [name, cell] of board.cells) {
    const titles = [
      ...board.root.querySelectorAll(`[data-cell="${name}"] > title, [data-cell="${name}"] > .body > title`),
    ];
    const label = [...titles.map((title) => title.textContent), targets.has(name) && "can be chosen"];
    cell.setAttribute("role", "button");
    cell.setAttribute("aria-label", label.filter(Boolean).join(", "));
    cell.setAttribute("aria-pressed", String(chosen.includes(name)));
    if (cell.dataset.shape) continue;
    for (const part of [cell, board.pieces.get(name)]) part?.classList.toggle("target", targets.has(name));
  }
}

/**
 * Links, cards and piles show for themselves how they stand. Cards that are alike have one name, and the top of a
 * pile stands for it.
 * @param {Board} board
 * @param {string[]} chosen
 * @param {Set<string>} targets
 * @param {string[]} hinted
 */
function highlightThings(board, chosen, targets, hinted) {
  const parts = [...board.root.querySelectorAll("[data-shape]")].map((part) => ({
    part,
    name: part.getAttribute("data-cell") ?? "",
  }));
  const tops = new Map(parts.map(({ part, name }) => [pileOf(name), part]));
  // Where cards may come from many piles, to grey the rest of each would only confuse.
  const piles = new Set([...targets].filter((name) => cardAt(name)?.card).map(pileOf));
  for (const { part, name } of parts) {
    const pile = pileOf(name);
    const names = [...(name === pile ? [] : [name]), ...(pile && tops.get(pile) === part ? [pile] : [])];
    const isAmong = (/** @type {string[]} */ some) => names.some((it) => some.includes(it));
    const isTarget = names.some((it) => targets.has(it));
    part.classList.toggle("target", isTarget);
    part.classList.toggle("chosen", isAmong(chosen));
    part.classList.toggle("hinted", isAmong(hinted));
    const isLit = isTarget || isAmong(chosen) || isPicked(name);
    const isPassedOver = piles.size === 1 && piles.has(pile) && name !== pile && !isLit;
    part.classList.toggle("passed-over", isPassedOver);
  }
}

/**
 * @param {Board} board
 * @param {string} cell
 */
function isBare(board, cell) {
  return !board.pieces.has(cell) && !board.root.querySelector(`.mark[data-cell="${cell}"]`);
}

/**
 * @param {Board} board
 * @param {string} cell
 * @param {string} className
 * @param {number} radius
 */
function ring(board, cell, className, radius) {
  const [cx, cy] = board.centre(cell);
  const circle = document.createElementNS("http://www.w3.org/2000/svg", "circle");
  for (const [name, value] of Object.entries({ cx, cy, r: radius, class: className }))
    circle.setAttribute(name, String(value));
  return circle;
}
