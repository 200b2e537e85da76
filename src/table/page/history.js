// The log of the game, and the buttons that step through it.

import { badge, box, button, element, fill, spoken } from "./dom.js";
import { ruleChip } from "./rulebook.js";

/** @import { Scene, ShownNote, ShownTurn } from "./types" */

/** Two players' turns share a line if neither is longer. */
const LONGEST_PAIRED = 12;

export class History {
  list = element("ol", { className: "log", ariaLabel: "Moves" });
  steps = box("steps repeating");
  root = element("section", { className: "history" }, this.list, this.steps);

  /**
   * @param {(at: number | null) => void} visit Shows the game after so many entries, or with null as it stands.
   * @param {() => unknown} exportMoves
   */
  constructor(visit, exportMoves) {
    this.visit = visit;
    this.exportMoves = exportMoves;
    new ResizeObserver(() => this.showCurrent()).observe(this.list);
  }

  showCurrent() {
    const current = this.list.querySelector("[aria-current]")?.parentElement;
    if (current) this.list.scrollTop = current.offsetTop + current.offsetHeight - this.list.clientHeight;
  }

  /** @param {Scene} scene */
  draw({ log, story, players, at }) {
    const go = (/** @type {number} */ to) => () => this.visit(to >= log.length ? null : to);
    const current = at > 0 && (story.find((turn) => turn.at >= at && turn.moves) ?? story.at(-1));
    const items = rounds(story).flatMap((round) => {
      const isPaired = players.length === 2 && round.every(isBrief);
      return round.map((turn, place) => {
        const player = players[turn.player];
        const name = spoken(player.name);
        const moves = element(
          "span",
          { title: name },
          badge(player),
          !isPaired && element("b", {}, `${name} `),
          turn.moves,
        );
        const visit = button(moves, go(turn.at), { tabIndex: -1, ariaCurrent: turn === current ? "step" : null });
        const isSecond = isPaired && place > 0;
        const number = element(
          "small",
          { className: "number" },
          place === 0 && turn.round !== null && `${turn.round}.`,
        );
        const className = isPaired ? `brief${isSecond ? " second" : ""}` : "";
        const early = turn.notes.filter((note) => note.is_early).map(noteLine);
        return element("li", { className }, !isSecond && number, ...early, turn.moves && visit, ...remarks(turn));
      });
    });
    fill(this.list, ...items);
    this.showCurrent();
    fill(
      this.steps,
      button("«", go(0), { ariaLabel: "To the start", disabled: at === 0 }),
      button("‹", go(at - 1), { ariaLabel: "Back", disabled: at === 0 }),
      element("small", {}, `${at} / ${log.length}`),
      button("›", go(at + 1), { ariaLabel: "Forward", disabled: at === log.length }),
      button("»", go(log.length), { ariaLabel: "To the present", disabled: at === log.length }),
      button("Export", this.exportMoves, { className: "export", title: "Download the moves as PGN or PDN" }),
    );
  }
}

/** @param {ShownTurn[]} story */
function rounds(story) {
  /** @type {ShownTurn[][]} */
  const found = [];
  for (const turn of story) {
    const last = found.at(-1);
    if (last && turn.round !== null && last[0].round === turn.round) last.push(turn);
    else found.push([turn]);
  }
  return found;
}

/** @param {ShownTurn} turn */
function isBrief({ round, moves, rules, notes, result }) {
  return round !== null && moves.length <= LONGEST_PAIRED && rules.length + notes.length === 0 && !result;
}

/** @param {ShownTurn} turn */
function remarks({ rules, notes, result }) {
  const unexplained = rules.filter((rule) => notes.every((note) => note.rule?.name !== rule.name));
  return [
    unexplained.length > 0 && box("note", ...unexplained.map(ruleChip)),
    ...notes.filter((note) => !note.is_early).map(noteLine),
    result && box("game-result", result),
  ];
}

/** @param {ShownNote} note */
function noteLine({ rule, text, is_early }) {
  return box(is_early ? "note early" : "note", rule && ruleChip(rule), text);
}
