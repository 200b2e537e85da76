// Who plays, and what each has: scores, clocks, stores and variables.

import { seatLink } from "./api.js";
import { badge, box, button, element, picture, select, spoken } from "./dom.js";
import { showRule } from "./rulebook.js";

/** @import { Scene, ShownEmblem, ShownSide, ShownStore } from "./types" */

/** A variable with one of these values has nothing to report. */
const BLANKS = ["0", "false", "none", "nobody"];

/** @typedef {(seat: number, bot: string | null) => unknown} StandIn With no bot, the seat goes back to its person. */

/**
 * @param {Scene} scene
 * @param {StandIn} standIn
 * @param {(at: number) => void} showEnd Shows the last position of the game that ended after so many entries.
 */
export function sidePanels(scene, standIn, showEnd) {
  const shared = holdings(scene.stores, scene.variables);
  const panels = scene.sides.map((side, seat) => ({ side, panel: sidePanel(side, seat, standIn, scene) }));
  const teams = [...new Set(scene.sides.map(teamName))].map((name) => {
    const members = panels.filter(({ side }) => teamName(side) === name);
    const { side } = members[0];
    if (members.length === 1) return members[0].panel;
    const heading = box("who", element("strong", {}, name), sharesScore(side, scene) && scoreOf(side));
    return box("team", heading, ...members.map(({ panel }) => panel));
  });
  return [...teams, shared && box("side shared", shared), seriesPanel(scene, showEnd)];
}

/** @param {ShownSide} side */
function teamName({ player, team_mates }) {
  return [spoken(player.name), ...team_mates].toSorted().join(" and ");
}

/**
 * Whether a player's whole team has one score, which is then shown once.
 * @param {ShownSide} side
 * @param {Scene} scene
 */
function sharesScore(side, { sides }) {
  const team = sides.filter((other) => teamName(other) === teamName(side));
  return team.length > 1 && team.every((mate) => mate.score.join() === side.score.join());
}

/** @param {ShownSide} side */
function scoreOf({ score: [score, ...tieBreaks] }) {
  const title = tieBreaks.length > 0 ? `Score; ties are broken by ${tieBreaks.join(", ")}` : "Score";
  return score !== undefined && element("span", { className: "score", title }, String(score));
}

/**
 * Each game of a series, with the running score.
 * @param {Scene} scene
 * @param {(at: number) => void} showEnd
 */
function seriesPanel({ series, players }, showEnd) {
  const games = series.map(({ result, scores, at }, index) => {
    const title = scores.map((score, player) => `${spoken(players[player].name)} ${score}`).join(", ");
    const standing = element("b", { title }, scores.join(" – "));
    const see = button("See", () => showEnd(at), { ariaLabel: `See the last position of game ${index + 1}` });
    return element("li", {}, element("small", {}, `Game ${index + 1}. ${result}`), standing, see);
  });
  return games.length > 0 && element("ol", { className: "side series", ariaLabel: "Games of the series" }, ...games);
}

/** @param {ShownSide} side */
function standing({ is_out, payoff }) {
  const facts = [is_out && "Out of the game", payoff && `Payoff: ${payoff}`].filter(Boolean);
  return facts.length > 0 && element("small", { className: "standing" }, facts.join(" · "));
}

/** @param {ShownSide} side */
function captures({ captured }) {
  const piles = captured.map(({ name, picture: svg, count }) =>
    element("span", { className: "captive", title: name }, svg ? picture(svg) : name, count > 1 && `×${count}`),
  );
  return piles.length > 0 && box("store captured", element("small", {}, "Captured"), ...piles);
}

/**
 * The clocks alone, for a screen on which the panels are out of sight.
 * @param {Scene} scene
 */
export function clockStrip(scene) {
  return scene.sides
    .filter((side) => side.clock_ms !== null)
    .map((side) =>
      box(side.is_deciding ? "clock deciding" : "clock", badge(side.player), spoken(side.player.name), clock(side)),
    );
}

/**
 * @param {Element} panels
 * @param {boolean[]} connected By seat.
 */
export function showConnected(panels, connected) {
  for (const mark of panels.querySelectorAll(".presence[data-seat]")) {
    const isConnected = connected[Number(mark.getAttribute("data-seat"))];
    if (isConnected === undefined) continue;
    mark.textContent = isConnected ? "connected" : "away";
    mark.classList.toggle("connected", isConnected);
  }
}

/**
 * Keeps the running clocks' faces up to date. The server is the judge of time.
 * @param {Element} panels
 */
export function tickClocks(panels) {
  for (const face of panels.querySelectorAll("time[data-ends]")) {
    face.textContent = clockFace(Number(face.getAttribute("data-ends")) - performance.now());
  }
}

/**
 * What each badge and region on the board means, for screens with no hover.
 * @param {ShownEmblem[]} emblems
 */
export function legendItems(emblems) {
  return emblems.map((emblem) =>
    element("li", {}, badge(emblem), element("span", {}, element("b", {}, spoken(emblem.name)), ` ${emblem.doc}`)),
  );
}

/**
 * @param {ShownSide} side
 * @param {number} seat
 * @param {StandIn} standIn
 * @param {Scene} scene
 */
function sidePanel(side, seat, standIn, scene) {
  const isElsewhere = ["guest", "host"].includes(side.occupant);
  const presence = isElsewhere && element("span", { className: "presence" }, side.has_joined ? "" : "not joined");
  if (presence && side.has_joined) presence.dataset.seat = String(seat);
  return box(
    side.is_deciding ? "side deciding" : side.is_out ? "side out" : "side",
    box(
      "who",
      badge(side.player),
      element("strong", {}, spoken(side.player.name)),
      element("small", {}, side.occupant, " ", presence),
      clock(side),
      !sharesScore(side, scene) && scoreOf(side),
    ),
    standing(side),
    captures(side),
    holdings(side.stores, side.variables),
    side.invitation && invitation(side.player.name, side.invitation),
    side.can_seat_bot && botChoice(side.player.name, (bot) => standIn(seat, bot)),
    side.can_seat_person &&
      box(
        "buttons",
        button(side.invitation ? "Give the seat back" : "Take my seat back", () => standIn(seat, null)),
      ),
  );
}

/**
 * @param {string} player
 * @param {(bot: string) => unknown} seatBot
 */
function botChoice(player, seatBot) {
  const levels = ["easy", "medium", "hard"].map((level) => /** @type {[string, string]} */ ([level, `Bot: ${level}`]));
  const list = select([["", "Let a bot stand in…"], ...levels], "", (bot) => bot && seatBot(bot));
  return Object.assign(list, { className: "stand-in", ariaLabel: `A bot to stand in for ${player}` });
}

/** @param {ShownSide} side */
function clock({ clock_ms, increment_ms, is_clock_running }) {
  if (clock_ms === null) return null;
  const face = element("time", {}, clockFace(clock_ms));
  if (is_clock_running) face.dataset.ends = String(performance.now() + clock_ms);
  const increment = element("small", { title: "Seconds added after each move" }, ` +${increment_ms / 1000}`);
  return element("span", {}, face, increment_ms > 0 && increment);
}

/**
 * @param {ShownStore[]} stores
 * @param {[string, string][]} variables
 */
function holdings(stores, variables) {
  const rows = stores.map(({ name, tokens, unseen }) => {
    const chips = tokens.map(([token, count]) => {
      const label = element(
        "span",
        {},
        token.symbol !== token.name && badge(token),
        token.name,
        count > 1 && ` ×${count}`,
      );
      if (!token.doc) return element("span", { className: "chip" }, label);
      return button(label, () => showRule(token), {
        className: "chip",
        title: token.doc,
        ariaLabel: `About ${token.name}`,
      });
    });
    const blank = chips.length === 0 && element("small", {}, unseen > 0 ? `${unseen} unseen` : "–");
    return box("store", element("small", {}, spoken(name)), ...chips, blank);
  });
  const telling = variables.filter(([, value]) => !BLANKS.includes(value));
  const facts = telling
    .map(([name, value]) => (value === "true" ? spoken(name) : `${spoken(name)}: ${value}`))
    .join(" · ");
  return (rows.length > 0 || facts) && box("holdings", ...rows, facts && element("small", {}, facts));
}

/**
 * @param {string} player
 * @param {string} key
 */
function invitation(player, key) {
  const link = element("input", { readOnly: true, value: seatLink(key), ariaLabel: `The link for ${player}` });
  const copy = button("Copy link", async () => {
    link.select();
    // Browsers lend the clipboard only to secure addresses. Elsewhere the link is left selected.
    await navigator.clipboard?.writeText(link.value);
  });
  return box("invitation", link, copy);
}

/** @param {number} milliseconds */
function clockFace(milliseconds) {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
