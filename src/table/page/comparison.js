// Two versions of a file, line by line.

import { box, button, dialog, element } from "./dom.js";

/** Comparing takes time and memory in the product of the two lengths. */
const MOST_PAIRS = 4_000_000;

/**
 * @param {string} name
 * @param {string} onDisk
 * @param {string} mine
 * @param {() => unknown} keepMine
 */
export function showComparison(name, onDisk, mine, keepMine) {
  const lines = merged(onDisk.split("\n"), mine.split("\n"));
  const body = box("comparison", ...lines.map(([tag, text]) => element(tag, {}, text)));
  const key = element("span", {}, element("del", {}, "Only on disk"), " ", element("ins", {}, "Only in yours"));
  const replace = button("Save mine over it", () => {
    opened.close();
    return keepMine();
  });
  const opened = dialog(name, body, element("footer", {}, key, replace));
  body.querySelector("del, ins")?.scrollIntoView({ block: "center" });
}

/**
 * Every line of both, with as many as can be in common.
 * @param {string[]} old
 * @param {string[]} edited
 * @returns {["del" | "ins" | "div", string][]}
 */
function merged(old, edited) {
  const isSmall = old.length * edited.length <= MOST_PAIRS;
  // How many lines the two have in common from each pair of places on.
  const common = Array.from({ length: isSmall ? old.length + 1 : 0 }, () => new Uint32Array(edited.length + 1));
  for (let one = common.length - 2; one >= 0; one--) {
    for (let other = edited.length - 1; other >= 0; other--) {
      const skipping = Math.max(common[one + 1][other], common[one][other + 1]);
      common[one][other] = old[one] === edited[other] ? common[one + 1][other + 1] + 1 : skipping;
    }
  }
  /** @type {["del" | "ins" | "div", string][]} */
  const lines = [];
  let [one, other] = [0, 0];
  while (one < old.length || other < edited.length) {
    const isAdded = one === old.length || common[one]?.[other + 1] > common[one + 1]?.[other];
    const tag = old[one] === edited[other] ? "div" : isAdded ? "ins" : "del";
    lines.push([tag, tag === "ins" ? edited[other] : old[one]]);
    if (tag !== "ins") one++;
    if (tag !== "del") other++;
  }
  return lines;
}
