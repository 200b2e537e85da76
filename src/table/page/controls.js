// The buttons of a table that make no move: offers, the handing over of a screen, and ways to end or change the game.

import { button, element, spoken } from "./dom.js";

/** @import { Table } from "./table.js" */
/** @import { ProposalKind, Scene } from "./types" */

/** @type {Record<ProposalKind, string>} */
const REQUESTS = { undo: "to take back a move", draw: "for a draw", rematch: "for a rematch" };
const PRIMARY = { className: "primary" };

/**
 * What the table waits for, other than a move.
 * @param {Table} table
 * @param {Scene} scene
 */
export function offerButtons(table, scene) {
  const { proposal, curtain, is_over, at, log, is_midway, awaits_me, present_headline } = scene;
  /** @type {import("./dom.js").Child[]} */
  const offer = [];
  if (proposal) {
    const asker = proposal.is_mine ? "You ask" : `${spoken(proposal.by)} asks`;
    const request = is_over && proposal.what === "undo" ? "to undo the end of the game" : REQUESTS[proposal.what];
    offer.push(
      element("p", {}, `${asker} ${request}.`),
      proposal.asks_me && button("Agree", () => table.propose(scene, proposal.what, proposal.id), PRIMARY),
      (proposal.asks_me || proposal.is_mine) &&
        button(proposal.is_mine ? "Withdraw" : "Refuse", () => table.propose(scene, null, proposal.id)),
    );
  }
  if (at < log.length || is_midway) {
    const present = element("p", { className: awaits_me ? "present mine" : "present" }, `Now: ${present_headline}`);
    return [present, button("Back to the game", () => table.look({ at: null }), PRIMARY), ...offer];
  }
  if (is_over) return proposal ? offer : [button("Rematch", () => table.propose(scene, "rematch"), PRIMARY)];
  return [...offer, ...handoverButtons(table, curtain)];
}

/**
 * @param {Table} table
 * @param {Scene["curtain"]} curtain
 */
function handoverButtons(table, curtain) {
  if (curtain?.kind === "close") return [button("Hide my secrets", () => table.look({ seat: null }), PRIMARY)];
  return [curtain && button(`I am ${curtain.player}: show my view`, () => table.look({ seat: curtain.seat }), PRIMARY)];
}

/**
 * @param {Table} table
 * @param {Scene} scene
 */
export function controlButtons(table, scene) {
  const { prompt, is_over, is_out, can_act, log, version, sides, seat_to_resign: seat } = scene;
  const hasSeveralSeats = sides.filter((side) => side.occupant === "you").length > 1;
  const who = hasSeveralSeats && seat !== null ? ` as ${spoken(sides[seat].player.name)}` : "";
  const resign = () =>
    confirm(`Resign this game${who}?`) && table.request(() => table.ask("table/resign", { version, seat }));
  return [
    button("Undo", () => table.propose(scene, "undo"), { disabled: !can_act || (log.length === 0 && !is_over) }),
    button("Hint", () => table.turn.hint(), { disabled: !prompt }),
    sides.length > 1 &&
      button(
        scene.has_things ? "Tie" : "Draw",
        () => confirm("Offer to end the game with no winner?") && table.propose(scene, "draw"),
        {
          disabled: !can_act || is_over || is_out,
        },
      ),
    button("Resign", resign, { disabled: !can_act || is_over || is_out }),
    scene.is_host &&
      button("By hand", () => table.moveByHand(), {
        disabled: is_over,
        title: "Move any thing, whatever the rules say",
      }),
  ];
}
