// The workshop on its own, for rules that are not being played or do not load.

import { askAbout, benchLink } from "./api.js";
import { box, button, element, fill, masthead } from "./dom.js";
import { host } from "./host.js";
import { openSetup } from "./setup.js";
import { Workshop } from "./workshop.js";

/** @import { ChosenRules } from "./types" */

/**
 * @param {ChosenRules} choice
 * @param {AbortSignal} leaving
 */
export function showBench(choice, leaving) {
  const title = element("h1");
  const entitle = () => {
    title.textContent = [choice.game, ...choice.with].join(" + ");
    document.title = `${title.textContent} – Workshop`;
  };
  const follow = () => {
    history.replaceState(null, "", benchLink(choice));
    entitle();
  };
  const workshop = new Workshop({
    leaving,
    ask: askAbout(choice),
    noteFile: (name, replaced) => {
      if (choice.game === replaced) choice.game = name;
      else choice.with = replaced ? choice.with.map((old) => (old === replaced ? name : old)) : [...choice.with, name];
      follow();
    },
    noteChoice: (left) => {
      if (!left) return location.assign("#");
      Object.assign(choice, left);
      follow();
    },
  });
  const chooseSeats = () => workshop.ruleFiles.flush().then(() => openSetup(structuredClone(choice)));
  const setUp = button("Choose seats…", () => workshop.notice.attempt(chooseSeats), {
    title: "Play these rules with bots or friends",
  });
  entitle();
  fill(
    document.body,
    masthead(title, box("tools", ...host.gameTools(workshop), setUp)),
    element("main", { className: "bench" }, workshop.root),
  );
}
