// How the rule in the editor meets each of the others, with games that open on the board.

import { seatLink } from "./api.js";
import { box, button, element, spoken } from "./dom.js";

/** @import { Encounter, Findings, FoundMove } from "./types" */
/** @import { Workshop } from "./workshop.js" */

/** @type {Record<string, string>} */
const MEETINGS = {
  piece: "on the same piece",
  cell: "on the same cell",
  move: "in the same move",
  turn: "in the same turn",
};

export class Interplay {
  /** The game that was last opened on the board. @type {FoundMove[]} */
  shown = [];

  /** @param {Workshop} workshop */
  constructor(workshop) {
    this.workshop = workshop;
  }

  /** @param {string} name The file whose rules are studied. */
  async search(name) {
    const { trials } = this.workshop;
    const meanwhile = `Looking for games in which ${name} meets each of the other rules. It takes up to 20 seconds…`;
    const { text, answer } = await trials.run(meanwhile, (ask) => ask("interplay", { name }));
    trials.keep({ kind: "interplay", found: { name, text, pairs: answer.pairs } });
  }

  /** @param {Findings} found */
  show(found) {
    const { notice, trials } = this.workshop;
    const { name, text, pairs } = found;
    const open = (/** @type {FoundMove[]} */ moves) => notice.attempt(() => this.showGame({ moves }));
    const [met, flagged] = [pairs.filter((pair) => !pair.why_not), pairs.filter((pair) => pair.other_order)];
    const order = flagged.length > 0 ? ` The load order matters for ${flagged.length}.` : "";
    const summary =
      pairs.length > 0 ? `${met.length} of ${pairs.length} pairs met.${order}` : "No other rule is loaded.";
    const sorted = [...new Set([...flagged, ...met.filter((pair) => !isTurnsApart(pair)), ...met, ...pairs])];
    const source = trials.source(text, () => this.search(name));
    trials.results.show(source, element("p", {}, summary), ...sorted.map((pair) => encounter(pair, open)));
  }

  /**
   * The last report goes on showing beside it.
   * @param {{ moves: FoundMove[], save?: string }} game
   */
  async showGame(game) {
    const { workshop } = this;
    const { key } = await workshop.askEdited("show-game", { ...game, shown: this.shown });
    this.shown = game.moves;
    const report = workshop.trials.report.get();
    if (report) workshop.trials.report.set({ ...report, shown: game.moves }, key);
    workshop.openAt(key);
    workshop.subject.table?.showPresent();
    location.assign(seatLink(key));
    document.querySelector(".board")?.scrollIntoView({ block: "nearest" });
  }
}

/** @param {Encounter} pair */
function isTurnsApart({ turns }) {
  return turns !== null && turns[0] !== turns[1];
}

/** @param {Encounter} pair */
function finding(pair) {
  const where = MEETINGS[pair.on ?? "turn"];
  if (pair.why_not) return ` never met: ${pair.why_not}.`;
  if (isTurnsApart(pair)) return ` act ${where}, but turns apart. No game was found in which both act on it at once.`;
  return ` meet ${where}.${pair.skips ? " One skips an action of the other's, and the rest goes ahead." : ""}`;
}

/**
 * @param {Encounter} pair
 * @param {(moves: FoundMove[]) => unknown} open
 */
function encounter(pair, open) {
  const { rule, other, moves, acts, turns, other_order } = pair;
  const names = `${spoken(rule)} and ${spoken(other)}`;
  const telling = acts.filter((act) => turns?.includes(act.turn));
  const isAnotherGame = other_order && JSON.stringify(other_order.moves) !== JSON.stringify(moves);
  const opener = (/** @type {string} */ label, /** @type {FoundMove[]} */ game) =>
    button(label, () => open(game), { ariaLabel: `${label}: ${names}` });
  return box(
    "failure encounter",
    element("p", {}, element("b", {}, names), finding(pair)),
    ...telling.map((act) =>
      element(
        "small",
        {},
        element("b", {}, `Turn ${act.turn}, ${spoken(act.rule)}: `),
        act.what.replace(` (${act.rule}).`, "."),
      ),
    ),
    other_order &&
      box(
        "notice bad",
        `The load order matters. With ${spoken(other_order.first)} first: ${other_order.differences.join(" ")}`,
      ),
    box(
      "buttons",
      moves.length > 0 && opener("Show on the board", moves),
      isAnotherGame && opener("Show where the order matters", other_order.moves),
    ),
  );
}
