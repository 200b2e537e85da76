// The dialog that chooses house rules, options, seats and a clock.

import { askAbout, benchLink, call, seatLink } from "./api.js";
import {
  Notice,
  badge,
  box,
  button,
  clickLanded,
  dialog,
  element,
  field,
  fill,
  group,
  picture,
  select,
  spoken,
} from "./dom.js";
import { host } from "./host.js";
import { openPrinting } from "./printing.js";
import { showRulebook } from "./rulebook.js";

/** @import { ChosenRules, Description, GameOption, Named, ShownEmblem } from "./types" */

/** @type {[string, string][]} */
const OCCUPANTS = [
  ["here", "A person here"],
  ["link", "A person with a link"],
  ["easy", "Bot: easy"],
  ["medium", "Bot: medium"],
  ["hard", "Bot: hard"],
  ["random", "Bot: random moves"],
];
/** @type {Record<string, string>} */
const ANSWERS = { true: "Yes", false: "No" };
/** @type {[string, string][]} */
const CLOCKS = [
  ["", "None"],
  ...[1, 3, 5, 10, 30].map((n) => /** @type {[string, string]} */ ([String(n * 60), `${n} min each`])),
];

/** @type {[string, string][]} */
const INCREMENTS = [
  ["0", "None"],
  ...[1, 2, 3, 5, 10, 30].map((n) => /** @type {[string, string]} */ ([String(n), `${n} s a move`])),
];

/**
 * Asks who is to sit where in a saved game, and opens it.
 * @param {{ name: string, bytes: number[] }} save
 */
export async function openSave(save) {
  const { title, players, seats } = await call("describe-save", save);
  const notice = new Notice();
  const resume = () =>
    notice.attempt(async () => {
      const { key } = await call("resume", { ...save, seats });
      opened.close();
      location.href = seatLink(key);
    });
  const opened = dialog(
    title,
    box("choices form", group("Seats", seatFields(players, seats))),
    element("footer", {}, notice.root, button("Play on", resume, { className: "primary" })),
  );
}

/** @typedef {Named & { title?: string }} Switchable */

/**
 * @param {ChosenRules} choice
 * @param {boolean} [withDrafts] Whether it begins with the workshop's drafts in place of their files.
 */
export function openSetup(choice, withDrafts = true) {
  void new Setup(choice, withDrafts).describe();
}

class Setup {
  notice = new Notice();
  body = box("setup");
  /** @type {string[]} */
  seats = [];
  clock = "";
  increment = "0";
  /** The game's own rules, which stay listed when they are dropped. @type {Map<string, Switchable>} */
  rules = new Map();
  /** The options that there were before any rule was switched. @type {string[] | null} */
  firstOptions = null;
  title = "";
  showsRules = false;
  requests = 0;
  /** Whether the choice as it was last changed can be played. @type {Promise<boolean>} */
  described = Promise.resolve(false);

  /**
   * @param {ChosenRules} choice
   * @param {boolean} withDrafts
   */
  constructor(choice, withDrafts) {
    this.choice = choice;
    this.withDrafts = withDrafts;
    /** The house rules that it opened with, which are shown first. */
    this.firstRules = [...choice.with];
    this.play = button("Play", () => this.notice.attempt(() => this.start()), { className: "primary", disabled: true });
    const edit = button("Edit the rules", () => {
      this.dialog.close();
      location.assign(benchLink(this.choice));
    });
    this.learn = button("How to play", () =>
      this.notice.attempt(async () =>
        showRulebook(await call("rulebook", { ...this.choice, with_drafts: this.withDrafts })),
      ),
    );
    const print = button("Print", () => {
      const with_drafts = this.withDrafts;
      openPrinting(
        this.title,
        () => call("print", { ...this.choice, with_drafts }),
        (since) => askAbout(this.choice)("workshop/print", { since, with_drafts }),
      );
    });
    const footer = element("footer", {}, this.notice.root, this.learn, print, edit, this.play);
    this.dialog = dialog(spoken(choice.game), this.body, footer);
  }

  /** Asks what the choice now comes to: options and players depend on the rules chosen. */
  describe() {
    return (this.described = this.redraw(++this.requests));
  }

  /** @param {number} request */
  async redraw(request) {
    // A number that was typed is taken when the next control is pressed.
    await clickLanded();
    this.play.disabled = this.learn.disabled = true;
    /** @type {(with_drafts: boolean) => Promise<Description | Error>} */
    const ask = (with_drafts) => call("describe", { ...this.choice, with_drafts }).catch((error) => error);
    const game = await ask(this.withDrafts);
    const saved = game instanceof Error && this.withDrafts ? await ask(false) : game;
    await clickLanded();
    if (request !== this.requests) return false;
    if (game instanceof Error) {
      const [plainly, ...details] = game.message.split("\n\n");
      const more = element("details", {}, element("summary", {}, "Details"), element("pre", {}, details.join("\n\n")));
      const aboutDrafts = "Your unsaved edits cannot be played, so this game has the saved files. ";
      this.notice.warn(!(saved instanceof Error) && aboutDrafts, plainly, details.length > 0 && more);
    } else this.notice.say();
    if (saved instanceof Error) return false;
    this.withDrafts &&= saved === game;
    this.play.disabled = this.learn.disabled = false;
    const focused = document.activeElement?.id;
    this.draw(saved);
    if (focused) document.getElementById(focused)?.focus();
    return true;
  }

  /** @param {Description} game */
  draw(game) {
    this.title = game.title;
    this.dialog.querySelector("h2")?.replaceChildren([game.title, ...this.choice.with.map(fileTitle)].join(" + "));
    const houseRules = (/** @type {boolean} */ areFirst) =>
      game.house_rules
        .filter((rule) => this.firstRules.includes(rule.name) === areFirst)
        .map((rule) => this.ruleSwitch(rule, "with"));
    this.seats = game.players.map((_, seat) => this.seats[seat] ?? (seat === 0 ? "here" : "medium"));
    this.firstOptions ??= game.options.map((option) => option.name);
    if (this.rules.size === 0) for (const rule of game.rules) this.rules.set(rule.name, rule);
    const seats = seatFields(game.players, this.seats);
    const increment = select(INCREMENTS, this.increment, (value) => (this.increment = value));
    const incrementField = Object.assign(field("Increment", increment), { hidden: !this.clock });
    const clock = select(CLOCKS, this.clock, (value) => {
      this.clock = value;
      incrementField.hidden = !value;
    });
    [clock.id, increment.id] = ["clock", "increment"];
    const ownRules = element(
      "details",
      { open: this.showsRules, ontoggle: () => (this.showsRules = ownRules.open) },
      element("summary", {}, "The game's own rules"),
      ...[...this.rules.values()].map((rule) => this.ruleSwitch(rule, "without")),
    );
    fill(
      this.body,
      box("about", box("cover", picture(game.picture)), element("p", {}, game.doc), element("small", {}, game.credit)),
      box(
        "choices",
        game.drafted.length > 0 && this.draftSwitch(game.drafted),
        group("Played with", houseRules(true)),
        group("Seats", [...seats, field("Clock", clock), incrementField]),
        group(
          "Options",
          game.options.map((option) => this.optionField(option)),
        ),
        group("House rules", houseRules(false)),
        this.rules.size > 0 && ownRules,
      ),
    );
  }

  /** @param {string[]} names */
  draftSwitch(names) {
    const input = element("input", { type: "checkbox", id: "with-drafts", checked: this.withDrafts });
    input.onchange = () => {
      this.withDrafts = input.checked;
      void this.describe();
    };
    const doc = `The workshop has edits to ${names.join(", ")}. Unticked, the game has the files as they were saved.`;
    return element("label", { className: "switch" }, input, explained({ name: "Use my unsaved edits", doc }));
  }

  /** @param {GameOption} option */
  optionField(option) {
    /** @param {string} value */
    const changed = (value) => {
      this.choice.options[option.name] = value;
      void this.describe();
    };
    const [min, max] = (option.range ?? []).map(String);
    const input = option.range
      ? element("input", { type: "number", min, max, value: option.value })
      : select(
          option.choices.map((value) => [value, ANSWERS[value] ?? spoken(value)]),
          option.value,
          changed,
        );
    input.onchange = () => changed(input.value);
    input.id = `option-${option.name}`;
    return field(explained(option), input);
  }

  /**
   * @param {Switchable} rule
   * @param {"with" | "without"} list
   */
  ruleSwitch(rule, list) {
    const isListed = () => this.choice[list].includes(rule.name);
    const input = element("input", {
      type: "checkbox",
      id: `${list}-${rule.name}`,
      checked: isListed() === (list === "with"),
    });
    input.onchange = () => {
      const others = this.choice[list].filter((name) => name !== rule.name);
      this.choice[list] = isListed() ? others : [...others, rule.name];
      // An option that came with a house rule may be going with it.
      const kept = Object.entries(this.choice.options).filter(
        ([name]) => input.checked || this.firstOptions?.includes(name),
      );
      this.choice.options = Object.fromEntries(kept);
      void this.describe();
    };
    return element("label", { className: "switch" }, input, explained(rule));
  }

  async start() {
    const seatCount = this.seats.length;
    if (!(await this.described)) return;
    if (this.seats.length !== seatCount)
      return this.notice.say("That changes the seats. Look them over, then press Play.");
    const { key } = await call("open", {
      choice: this.choice,
      with_drafts: this.withDrafts,
      seats: this.seats,
      clock_seconds: Number(this.clock) || null,
      increment_seconds: this.clock ? Number(this.increment) : 0,
    });
    this.dialog.close();
    location.href = seatLink(key);
  }
}

/**
 * @param {ShownEmblem[]} players
 * @param {string[]} seats It is changed as the fields are.
 */
function seatFields(players, seats) {
  return players.map((player, seat) => {
    /** @type {[string, string][]} */
    const unusual = OCCUPANTS.some(([value]) => value === seats[seat]) ? [] : [[seats[seat], `Bot: ${seats[seat]}`]];
    const usual = OCCUPANTS.filter(([value]) => host.hasGuests || value !== "link");
    const occupant = select([...usual, ...unusual], seats[seat], (value) => (seats[seat] = value));
    occupant.id = `seat-${seat}`;
    return field(element("span", {}, badge(player), spoken(player.name)), occupant);
  });
}

/** @param {Switchable} named */
function explained(named) {
  return element("span", {}, named.title ?? fileTitle(named.name), element("small", {}, named.doc));
}

/** @param {string} name A house rule's, or its file's. */
function fileTitle(name) {
  return spoken(name.replaceAll(/^.*\/|\.rules$/g, ""));
}
