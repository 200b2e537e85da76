// The names of what can be clicked: `c3`, `c3_2` for the piece under its top, and `south.hand:ace` for a card.

/**
 * The cell that a place in a stack is on.
 * @param {string} place
 */
export function ground(place) {
  return cardAt(place) ? place : place.replace(/_\d+$/, "");
}

/**
 * The place that has so many pieces over it.
 * @param {string} cell
 * @param {number} depth
 */
export function beneath(cell, depth) {
  return depth === 0 ? cell : `${cell}_${depth + 1}`;
}

/** @param {string} place */
export function cardAt(place) {
  const [store, card] = place.split(":");
  return card === undefined ? null : { store, card };
}

/**
 * The name of the pile that a card is in, which is also that of its backs and of its empty place.
 * @param {string} place
 */
export function pileOf(place) {
  const card = cardAt(place);
  return card && `${card.store}:`;
}

/**
 * Whether it is a thing that has been picked, in a choice of several.
 * @param {string} place
 */
export function isPicked(place) {
  return place.split(":")[2] === "picked";
}
