// The workshop's buttons, over the editor and under it.

import { box, button, element } from "./dom.js";

/** @import { Workshop } from "./workshop.js" */

/** @param {Workshop} workshop */
export function mainActions(workshop) {
  const [{ trials, fileActions, subject }, action] = [workshop, actionOf(workshop)];
  const first = subject.table
    ? action("Apply", "Replay this game under the edited rules (Ctrl+Enter)", () => workshop.apply())
    : action("Play", "Start a game under the edited rules, with every seat yours (Ctrl+Enter)", () =>
        trials.play(null),
      );
  const save = action("Save file", "Write this file to the folder (Ctrl+S)", () => fileActions.save());
  first.className = "primary";
  workshop.root.onkeydown = (event) => {
    const shortcut = (event.ctrlKey || event.metaKey) && { Enter: first, s: save }[event.key];
    if (!shortcut) return;
    event.preventDefault();
    shortcut.click();
  };
  return box("buttons", save, first);
}

/**
 * In the order in which a rule is worked on.
 * @param {Workshop} workshop
 */
export function stages(workshop) {
  const [{ trials, subject }, action] = [workshop, actionOf(workshop)];
  /** @type {(label: string, ...buttons: import("./dom.js").Child[]) => HTMLElement} */
  const stage = (label, ...buttons) => element("div", { role: "group", ariaLabel: label }, ...buttons);
  return box(
    "stages",
    stage(
      "Try it out",
      action("Set up a position", "Place pieces, tags and tokens, and play from there", () => trials.setUp()),
      subject.table &&
        action("Make a test", "Add the move on the board to this file, as a test", () => trials.addTest()),
    ),
    stage(
      "Check it",
      action("Run tests", "Run the tests in these files", () => trials.runTests()),
      action("Find gaps", "Make small changes to this file's rules, and list those that no test notices", () =>
        workshop.gaps.search(workshop.name),
      ),
      action("Interplay", "Find short games in which this file's rule meets each of the others", () =>
        workshop.interplay.search(workshop.name),
      ),
    ),
    stage(
      "Balance it",
      action("Judge", "Is the rule in this file strong, weak or fair?", () => trials.judge(workshop.name)),
      action("Tune", "Find the numbers that make this file's rule fair", () => trials.tune(workshop.name)),
      action("Simulate", "Let bots play these rules for a few seconds", () => trials.simulate()),
    ),
  );
}

/**
 * @param {Workshop} workshop
 * @returns {(label: string, title: string, work: () => Promise<unknown>) => HTMLButtonElement}
 */
function actionOf({ notice }) {
  return (label, title, work) => button(label, () => notice.attempt(work), { title });
}
