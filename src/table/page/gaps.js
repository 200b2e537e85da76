// The small changes to a file's rules that its tests would not notice, each with a game that shows it.

import { box, button, element } from "./dom.js";

/** @import { GapsFound, ShownGap } from "./types" */
/** @import { Workshop } from "./workshop.js" */

export class Gaps {
  /** @param {Workshop} workshop */
  constructor(workshop) {
    this.workshop = workshop;
  }

  /** @param {string} name The file whose rules are changed. */
  async search(name) {
    const { trials } = this.workshop;
    const meanwhile = `Changing ${name} in small ways, and running its tests. It takes up to 20 seconds…`;
    trials.keep({ kind: "gaps", name, ...(await trials.run(meanwhile, (ask) => ask("gaps", { name }))) });
  }

  /** @param {GapsFound} report */
  show({ name, text, answer: { noticed, missed, untried, gaps } }) {
    const { trials } = this.workshop;
    const summary = [
      `The tests notice ${noticed} of ${noticed + missed} small changes.`,
      missed > gaps.length && `Here are ${gaps.length} of the others.`,
      untried > 0 && `There was no time for ${untried} more; houserules test --mutate tries them all.`,
    ];
    trials.results.show(
      trials.source(text, () => this.search(name)),
      element("p", {}, summary.filter(Boolean).join(" ")),
      ...gaps.map((gap) => this.gap(gap, name)),
    );
  }

  /**
   * @param {ShownGap} gap
   * @param {string} name
   */
  gap({ problem, test, game }, name) {
    const { workshop } = this;
    const said = element("ul", { className: "problems" }, workshop.problemItem(problem));
    if (!test || !game) {
      return box(
        "failure",
        said,
        element("small", {}, "No game was found that it changes, so the rule may not need that part."),
      );
    }
    const add = () => {
      workshop.setText(name, `${workshop.ruleFiles.text(name).trimEnd()}\n\n${test}`);
      return workshop.trials.runTests("If the new test's snapshot is right, accept it.");
    };
    const buttons = box(
      "buttons",
      button("Show on the board", () => workshop.notice.attempt(() => workshop.interplay.showGame(game))),
      button("Add its test", () => workshop.notice.attempt(add)),
    );
    return box("failure", said, buttons);
  }
}
