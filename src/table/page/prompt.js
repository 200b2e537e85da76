// The buttons for whatever clicks on the board cannot say.

import { badge, box, button, element, picture, select, spoken } from "./dom.js";
import { cellsOf, leadingWord } from "./picker.js";
import { ruleChip } from "./rulebook.js";

/** @import { Picker } from "./picker.js" */
/** @import { ShownChoice } from "./types" */
/** @typedef {{ play: (choice: ShownChoice) => void, changed: () => void, takeBack: () => unknown, known: Set<string> }} Listener The `known` moves have been made here. */

const MOST_BUTTONS = 40;

/**
 * @param {Picker} picker
 * @param {Listener} listener
 */
export function promptButtons(picker, listener) {
  const isChoosingCells = picker.cells.length > 0;
  const byMove = (/** @type {string} */ move) => picker.prompt.choices.filter((choice) => choice.move === move);
  const offered = [...new Set(picker.remaining().map(({ choice }) => choice.move))];
  const cancel = () => {
    picker.reset();
    listener.changed();
  };
  const groups = isChoosingCells
    ? [instruction(picker, offered, listener), box("buttons", ...choiceButtons(picker, picker.complete(), listener))]
    : moveGroups(picker, listener);
  const endings = [...byMove("stop"), ...byMove("pass")].map((choice) =>
    button(endingLabel(picker, choice), () => listener.play(choice), { className: "primary" }),
  );
  const freeMoves = Object.entries(picker.prompt.moves).filter(([, move]) => move.is_free && !picker.freeMove);
  const freeButtons = freeMoves.map(([name, move]) => {
    const choose = () => {
      picker.chooseFreeMove(name);
      const settled = picker.settled();
      if (settled) listener.play(settled);
      else listener.changed();
    };
    return button(move.title, choose, { title: `A free action. ${move.rule?.doc ?? move.doc}` });
  });
  const back =
    picker.prompt.can_take_back &&
    button("Take back", listener.takeBack, { className: "back", title: "Take back the last step of this turn" });
  const others = box("buttons", ...endings, ...freeButtons, !picker.isUntouched && button("Cancel", cancel), back);
  const { picks_left } = picker.prompt;
  return [
    question(picker, listener),
    picks_left && element("p", { className: "question" }, picks_left),
    ...groups,
    others,
  ];
}

/**
 * Which rule asks, and for what. What the game says of every turn is put away once one has been played here.
 * @param {Picker} picker
 * @param {Listener} listener
 */
function question({ prompt: { question, starts_turn, moves } }, { known }) {
  const isFamiliar = question && !question.name && starts_turn && Object.keys(moves).some((move) => known.has(move));
  if (isFamiliar) return element("p", { className: "instruction" }, ruleChip({ name: "A turn", doc: question.doc }));
  return (
    question &&
    element("p", { className: "question" }, question.name && element("b", {}, `${question.name}: `), question.doc)
  );
}

/**
 * Before any cell is clicked: what each move that needs a word offers, and what to do for the others.
 * @param {Picker} picker
 * @param {Listener} listener
 */
function moveGroups(picker, listener) {
  const { moves, choices } = picker.prompt;
  const isOffered = (/** @type {string} */ move) =>
    picker.freeMove ? move === picker.freeMove : !moves[move].is_free && move !== "stop" && move !== "pass";
  /** @type {string[]} */
  const clicked = [];
  const groups = Object.keys(moves)
    .filter(isOffered)
    .flatMap((move) => {
      const own = choices.filter((choice) => choice.move === move);
      const words = [...new Set(own.flatMap((choice) => leadingWord(choice) ?? []))];
      const buttons = [
        ...words.map((word) => wordButton(picker, word, listener)),
        ...choiceButtons(
          picker,
          own.filter((choice) => cellsOf(choice).length === 0),
          listener,
        ),
      ];
      if (buttons.length === 0) clicked.push(move);
      // A move that is known, and is one button, need not be named twice.
      const isBare = listener.known.has(move) && !moves[move].is_secret && own.every(({ args }) => args.length === 0);
      return buttons.length > 0 ? [!isBare && instruction(picker, [move], listener), box("buttons", ...buttons)] : [];
    });
  const chosen = picker.word && picker.prompt.words[picker.word]?.doc;
  const next = picker.word && element("p", { className: "question" }, "Now click one of the marked cells.");
  return [
    next,
    chosen && element("p", { className: "aside" }, chosen),
    instruction(picker, clicked, listener),
    ...groups,
  ];
}

/**
 * A move that has been made at this screen shows only its name, which opens its text.
 * @param {Picker} picker
 * @param {string[]} names
 * @param {Listener} listener
 */
function instruction(picker, names, { known }) {
  const asked = picker.prompt.question?.doc;
  const lines = names.map((name) => {
    const { title, rule, doc, is_secret } = picker.prompt.moves[name];
    const secret = is_secret && " This choice is secret.";
    if (doc.replaceAll(/\s+/g, " ") === asked) return secret && element("p", {}, secret);
    if (doc && known.has(name)) return element("p", {}, ruleChip({ name: title, doc }), secret);
    const heading = rule?.name === title ? ruleChip(rule) : element("b", {}, doc ? `${title}:` : title);
    return element("p", {}, rule && rule.name !== title && ruleChip(rule), heading, doc && ` ${doc}`, secret);
  });
  return box("instruction", ...lines);
}

/**
 * @param {Picker} picker
 * @param {string} word
 * @param {Listener} listener
 */
function wordButton(picker, word, listener) {
  const toggle = () => {
    picker.word = picker.word === word ? null : word;
    listener.changed();
  };
  const made = wordedButton(picker, [word], toggle);
  made.ariaPressed = String(picker.word === word);
  return made;
}

/**
 * One button for each choice, naming only what tells it from the others.
 * @param {Picker} picker
 * @param {ShownChoice[]} offered
 * @param {Listener} listener
 * @returns {HTMLElement[]}
 */
function choiceButtons(picker, offered, listener) {
  // Where a tile goes is shown on the board.
  const choices = offered.filter((choice) => !choice.placement);
  const hasOneMove = choices.every((choice) => choice.move === choices[0].move);
  const labels = choices.map((choice) => {
    const rivals = choices.filter((other) => other.move === choice.move);
    const telling = choice.args.filter(
      (arg, index) => arg.kind === "word" || rivals.some((other) => other.args[index]?.value !== arg.value),
    );
    const words = telling.map((arg) => arg.value);
    return hasOneMove && words.length > 0 ? words : [picker.prompt.moves[choice.move].title, ...words];
  });
  if (choices.length > MOST_BUTTONS) {
    const list = select(
      labels.map((words, index) => [String(index), labelOf(picker, words)]),
      "0",
      () => {},
    );
    list.ariaLabel = picker.prompt.moves[choices[0].move].title;
    return [list, button("Choose", () => listener.play(choices[Number(list.value)]))];
  }
  return choices.map((choice, index) => wordedButton(picker, labels[index], () => listener.play(choice)));
}

/**
 * @param {Picker} picker
 * @param {string[]} words
 * @param {() => void} action
 */
function wordedButton(picker, words, action) {
  const emblems = new Map(Object.entries(picker.prompt.words));
  const last = words[words.length - 1];
  const [emblem, piece] = [emblems.get(last), new Map(Object.entries(picker.prompt.pieces)).get(last)];
  const label = labelOf(picker, words);
  const sign = piece ? picture(piece) : emblem && badge(emblem);
  // What is picked is explained where it is picked, until the board is needed.
  const about = !picker.word && emblem?.doc && element("small", {}, emblem.doc);
  const className = about ? "explained" : piece ? "pictured" : "";
  return button(element("span", {}, sign, label, about), action, { className, ariaLabel: label });
}

/**
 * @param {Picker} picker
 * @param {string[]} words
 */
function labelOf({ prompt: { names } }, words) {
  const named = (/** @type {string} */ word) => spoken(Object.hasOwn(names, word) ? names[word] : word);
  return words
    .map((word) => (/^(-|[a-z]+)?\d+$/.test(word) && !Object.hasOwn(names, word) ? word : named(word)))
    .join(" ");
}

/**
 * @param {Picker} picker
 * @param {ShownChoice} choice
 */
function endingLabel(picker, choice) {
  if (choice.move === "pass") return "Pass";
  if (picker.prompt.picks_left) return "Done";
  return picker.prompt.continues_chain ? "Stop here" : "Skip";
}
