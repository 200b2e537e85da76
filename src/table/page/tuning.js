// The numbers that would make a rule fair: the curve, and the edit to accept.

import { percent, shareRow } from "./chart.js";
import { box, button, element, withCode } from "./dom.js";

/** @import { ShownDial, TunedFile, Tuning } from "./types" */

/**
 * @typedef {object} NextSteps
 * @property {() => unknown} accept
 * @property {(() => unknown) | null} tuneLonger
 * @property {(vary: string[]) => unknown} tuneOthers
 */

/**
 * @param {Tuning} tuning
 * @param {NextSteps} steps
 */
export function tuningChart(tuning, { accept, tuneLonger, tuneOthers }) {
  const { verdict, sentence, findings, curve, aim, bot, edits, dials } = tuning;
  const rows = curve.flatMap((point) => {
    const row = shareRow(point);
    row[0].textContent = point.name;
    row[0].classList.toggle("judged", point.name.includes("*"));
    return row;
  });
  const chart = box("shares", ...rows);
  chart.style.setProperty("--even", percent(aim));
  const caption = `Games between bots (${bot}). A whisker spans the 95% interval, and the line is the aim, ${percent(aim)}.`;
  const label = verdict === "found" ? "Accept this edit" : "Take the nearest all the same";
  return element(
    "figure",
    { className: `chart verdict tuning ${verdict}` },
    element("b", {}, sentence),
    ...edits.map(changedLines),
    box(
      "buttons",
      edits.length > 0 && button(label, accept, { className: verdict === "found" ? "primary" : "" }),
      tuneLonger && button("Tune for a minute", tuneLonger),
    ),
    chart,
    element("figcaption", {}, caption),
    ...findings.map((finding) => element("p", {}, ...withCode(finding))),
    dials.length > 1 && chooser(dials, Object.keys(tuning.set), tuneOthers),
  );
}

/**
 * An edit changes numbers, and so never adds or takes away a line.
 * @param {TunedFile} file
 */
function changedLines({ name, before, after }) {
  const old = before.split("\n");
  const pairs = after
    .split("\n")
    .flatMap((line, at) => (line === old[at] ? [] : [element("del", {}, old[at]), element("ins", {}, line)]));
  return element("div", {}, element("small", {}, name), box("comparison", ...pairs));
}

/**
 * @param {ShownDial[]} dials
 * @param {string[]} varied
 * @param {(vary: string[]) => unknown} tune
 */
function chooser(dials, varied, tune) {
  const ticks = dials.map(({ name }) => element("input", { type: "checkbox", checked: varied.includes(name) }));
  const labels = dials.map(({ name, value, line }, at) => {
    const words = line !== null && name.includes(":") ? `the ${value} in \`${line}\`` : `${name}, now ${value}`;
    return element("label", {}, ticks[at], " ", ...withCode(words));
  });
  const ticked = () => dials.filter((_, at) => ticks[at].checked).map(({ name }) => name);
  const start = button("Tune these", () => tune(ticked()));
  return element("details", {}, element("summary", {}, "Choose what to tune"), box("dials", ...labels), start);
}
