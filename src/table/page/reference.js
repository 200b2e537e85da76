// The rule language, with the names that this game gives a house rule to hook.

import { box, dialog, element, fill, withCode } from "./dom.js";

/** @import { Reference } from "./types" */

/** @param {Reference} reference */
export function showReference({ entries, names }) {
  const search = element("input", { type: "search", placeholder: "Look for a word", ariaLabel: "Look for a word" });
  const body = element("div", { className: "reference", tabIndex: 0 });
  const draw = () => {
    const wanted = search.value.trim().toLowerCase();
    const fits = (/** @type {string} */ text) => text.toLowerCase().includes(wanted);
    const found = entries.filter(({ topic, forms, meaning }) => [topic, meaning, ...forms].some(fits));
    const rows = found.flatMap(({ topic, forms, meaning, is_example }, index) => [
      topic !== found[index - 1]?.topic && element("h3", {}, topic),
      box(
        "entry",
        forms.length > 0 && element("pre", {}, forms.join("\n")),
        !is_example && element("p", {}, ...withCode(meaning)),
      ),
    ]);
    const lines = names.split("\n").filter(fits).join("\n");
    const ofTheGame = lines ? [element("h3", {}, "In this game"), element("pre", {}, lines)] : [];
    fill(body, ...rows, ...ofTheGame, found.length === 0 && !lines && element("p", {}, "Nothing has that word."));
  };
  search.oninput = draw;
  draw();
  dialog("Reference", body, element("footer", {}, search));
  search.focus();
}
