// A verdict on a rule: its sentence, the scores behind it, and what else was found.

import { percent, shareRow } from "./chart.js";
import { box, button, element, spoken, withCode } from "./dom.js";

/** @import { Share, Verdict } from "./types" */

/**
 * @typedef {object} NextSteps
 * @property {(() => unknown) | null} judgeLonger
 * @property {(rule: string) => unknown} judgeAlone
 * @property {(save: string) => unknown} open
 */

/**
 * @param {Verdict} judgement
 * @param {NextSteps} steps
 */
export function verdictChart(judgement, { judgeLonger, judgeAlone, open }) {
  const { sentence, findings, games, bot, even, example, is_settled: isSettled } = judgement;
  const caption = `${games} games between bots (${bot}). A whisker spans the 95% interval, and the line is at ${percent(even)}.`;
  return element(
    "figure",
    { className: `chart verdict ${judgement.verdict}` },
    element("b", {}, sentence),
    ...scores("", judgement.scores, judgement),
    ...findings.map((finding) => element("p", {}, ...withCode(finding))),
    ...scores("Among the other picks", judgement.standing ?? [], judgement),
    ...scores("The score when each clause or move acts", judgement.clauses ?? [], judgement),
    element("figcaption", {}, caption),
    box(
      "buttons",
      judgeLonger && !isSettled && button("Judge for a minute", judgeLonger),
      example !== null && button("See a game that it decided", () => open(example)),
      ...(judgement.parts ?? []).map((rule) => button(`Judge ${spoken(rule)} alone`, () => judgeAlone(rule))),
    ),
  );
}

/**
 * @param {string} title
 * @param {Share[]} shares
 * @param {Verdict} judgement
 */
function scores(title, shares, { even, rule }) {
  if (shares.length === 0) return [];
  const rows = shares.flatMap((share) => {
    const row = shareRow(share);
    row[0].classList.toggle("judged", share.name === rule);
    return row;
  });
  const chart = box("shares", ...rows);
  chart.style.setProperty("--even", percent(even));
  return title ? [element("small", {}, title), chart] : [chart];
}
