// Plays moves and captures out on the old picture, before the new one takes its place.

import { cardAt, ground } from "./places.js";

/** @import { Board } from "./board.js" */
/** @import { Motion } from "./types" */
/** @typedef {{ from: string, to: string, count: number }} Journey Of the top so many pieces. */

const LONGEST_STEP_MS = 220;
const LONGEST_TOTAL_MS = 1400;
const MOST_MOTIONS = 30;
const CARD_MS = 260;

export function isMotionWanted() {
  return !document.hidden && !matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/**
 * @param {Board} board
 * @param {Motion[]} motions
 */
export async function animate(board, motions) {
  const steps = grouped(motions);
  if (!isMotionWanted() || steps.length > MOST_MOTIONS) return;
  const duration = Math.min(LONGEST_STEP_MS, LONGEST_TOTAL_MS / steps.length);
  board.overlay.replaceChildren();
  for (const { motion, count } of steps) {
    if (motion.kind === "remove") await vanish(board, motion.from, duration);
    else if (motion.kind === "move") await slide(board, [{ ...motion, count }], duration);
    else {
      const { one, other } = motion;
      const there = { from: one, to: other, count };
      await slide(board, [there, { from: other, to: one, count }], duration);
    }
  }
}

/**
 * Puts a new picture in the old one's place. Cards slide from where they lay, and what was unseen fades in.
 * @param {Board} board
 * @param {string} svg
 */
export function redraw(board, svg) {
  const cards = [...board.cells.keys()].filter(cardAt).map((place) => ({ place, centre: board.centre(place) }));
  const [known, hadPicture] = [new Set(board.pieces.keys()), board.svg !== null];
  board.draw(svg);
  if (!hadPicture || !isMotionWanted()) return;
  const settings = { duration: CARD_MS, easing: "ease-out" };
  const left = cards.filter(({ place }) => !board.cells.has(place));
  for (const [place, part] of board.cells) {
    const card = cardAt(place)?.card;
    if (!card) continue;
    const earlier = cards.find((old) => old.place === place) ?? left.find((old) => cardAt(old.place)?.card === card);
    if (!earlier) part.animate({ opacity: [0, 1] }, settings);
    else slideFrom(board, part, earlier.centre, settings);
  }
  const outOfFog = board.root.querySelector(".fog") ? [...board.pieces].filter(([place]) => !known.has(place)) : [];
  for (const [, piece] of outOfFog) piece.animate({ opacity: [0, 1] }, { ...settings, duration: 2 * CARD_MS });
}

/**
 * @param {Board} board
 * @param {SVGGElement} card
 * @param {[number, number]} from
 * @param {KeyframeAnimationOptions} settings
 */
function slideFrom(board, card, [x, y], settings) {
  // A pile may be drawn at a scale of its own.
  const scale = (card.getScreenCTM()?.a ?? 1) / (board.svg?.getScreenCTM()?.a ?? 1);
  const [across, down] = [x - Number(card.dataset.x), y - Number(card.dataset.y)].map((length) => length / scale);
  if (across || down) card.animate({ translate: [`${across}px ${down}px`, "0 0"] }, settings);
}

/**
 * A stack moves piece by piece, and is shown moving as one.
 * @param {Motion[]} motions
 */
function grouped(motions) {
  /** @type {{ motion: Motion, count: number }[]} */
  const steps = [];
  for (const motion of motions) {
    const last = steps.at(-1);
    const isAlike = motion.kind === "move" && last?.motion.kind === "move" && last.motion.from === motion.from;
    if (isAlike && last.motion.kind === "move" && last.motion.to === motion.to) last.count++;
    else steps.push({ motion, count: 1 });
  }
  return steps;
}

/**
 * @param {Board} board
 * @param {Journey[]} journeys
 * @param {number} duration
 */
function slide(board, journeys, duration) {
  const parties = journeys.map(({ from, to, count }) => ({ pieces: lift(board, from, count), to }));
  const arrivals = parties.flatMap(({ pieces, to }) => {
    const [cell, lowest] = [ground(to), pieces.at(-1)];
    if (!lowest) return [];
    const standing = board.stack(cell);
    board.restack(cell, cell === to ? [...pieces, ...standing] : [...standing, ...pieces]);
    const [[x, y], [footX, footY]] = [board.landing(cell), drawnAt(lowest)];
    const moving = pieces.toReversed().map((piece) => {
      const [ownX, ownY] = drawnAt(piece);
      // A dragged piece goes on from where it was dropped.
      const start = piece.style.transform || translation([ownX, ownY]);
      board.place(piece, [x + ownX - footX, y + ownY - footY]);
      return finished(
        piece.animate({ transform: [start, piece.style.transform] }, { duration, easing: "ease-in-out" }),
      );
    });
    // What is tucked under a stack slides in behind it.
    if (cell !== to) board.svg?.append(...standing.toReversed());
    return moving;
  });
  return Promise.all(arrivals);
}

/**
 * Takes so many pieces out of a stack, from a place down.
 * @param {Board} board
 * @param {string} place
 * @param {number} count
 */
function lift(board, place, count) {
  const [stack, first] = [board.stack(ground(place)), board.pieces.get(place)];
  const lifted = first ? stack.splice(stack.indexOf(first), count) : [];
  board.restack(ground(place), stack);
  return lifted;
}

/**
 * Where the picture put a piece.
 * @param {SVGGElement} piece
 * @returns {[number, number]}
 */
function drawnAt(piece) {
  const { e, f } = piece.transform.baseVal.getItem(0).matrix;
  return [e, f];
}

/** @param {[number, number]} point */
function translation([x, y]) {
  return `translate(${x}px, ${y}px)`;
}

/**
 * @param {Board} board
 * @param {string} place
 * @param {number} duration
 */
function vanish(board, place, duration) {
  const body = lift(board, place, 1)[0]?.firstElementChild;
  return (
    body &&
    finished(body.animate({ opacity: [1, 0], transform: ["scale(1)", "scale(1.5)"] }, { duration, fill: "forwards" }))
  );
}

/**
 * Ends with the animation, whether it runs out or is cut short.
 * @param {Animation} animation
 */
function finished(animation) {
  return animation.finished.catch(() => null);
}
