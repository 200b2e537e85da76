// Calls to the server. Keys travel in headers, never in addresses that the server sees.

import { forgetSilence } from "./dom.js";
import { host } from "./host.js";

/** @import { AnswerFrom, ChosenRules, RequestTo, Routes } from "./types" */

const OWNER = "houserules-owner";

/** The server's refusal, or with status 0 its silence. */
export class Denial extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {string} key */
export function keepOwnerKey(key) {
  localStorage.setItem(OWNER, key);
}

export function isOwner() {
  return localStorage.getItem(OWNER) !== null;
}

/**
 * @template {keyof Routes} Route
 * @param {Route} route
 * @param {RequestTo<Route>} body
 * @param {string} [seatKey]
 * @param {Pick<RequestInit, "signal" | "keepalive">} [settings]
 * @returns {AnswerFrom<Route>}
 */
export async function call(route, body, seatKey = "", settings = {}) {
  const owner = localStorage.getItem(OWNER) ?? "";
  let answer;
  try {
    answer = await host.send({ route, body: JSON.stringify(body), owner, seat: seatKey, settings });
  } catch {
    throw new Denial(0, "The server does not answer. Is `houserules serve` still running?");
  }
  forgetSilence();
  if (answer.status !== 200) throw new Denial(answer.status, answer.text);
  return JSON.parse(answer.text);
}

/**
 * Asks a workshop's route about some rules that are not being played.
 * @param {ChosenRules} choice
 * @returns {import("./types").Ask}
 */
export function askAbout(choice) {
  return (route, body) => call(route, { ...body, choice });
}

/** @param {string} key */
export function seatLink(key) {
  return new URL(`#seat=${key}`, location.href).href;
}

/**
 * The address of the workshop for some rules, with no table.
 * @param {ChosenRules} choice
 */
export function benchLink({ game, with: houseRules, without, options }) {
  const fragment = new URLSearchParams([
    ["edit", game],
    ...houseRules.map((name) => ["with", name]),
    ...without.map((name) => ["without", name]),
    ...Object.entries(options).map((option) => ["set", option.join("=")]),
  ]);
  return `#${fragment}`;
}

/**
 * @param {URLSearchParams} fragment That of a `benchLink`.
 * @returns {ChosenRules}
 */
export function benchChoice(fragment) {
  const options = Object.fromEntries(fragment.getAll("set").map((setting) => setting.split("=")));
  return {
    game: fragment.get("edit") ?? "",
    with: fragment.getAll("with"),
    without: fragment.getAll("without"),
    options,
  };
}

/** @param {string} game */
export function plainChoice(game) {
  return { game, with: [], without: [], options: {} };
}

/**
 * @param {number} milliseconds
 * @param {AbortSignal} [signal] Ends the pause early.
 */
export function pause(milliseconds, signal) {
  return new Promise((resolve) => {
    setTimeout(resolve, signal?.aborted ? 0 : milliseconds);
    signal?.addEventListener("abort", resolve);
  });
}
