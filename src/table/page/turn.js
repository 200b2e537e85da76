// A person's part in the game: turning clicks and buttons into a decision, and saying why one is refused.

import { Board } from "./board.js";
import { Notice, box, button, element, fill, spoken } from "./dom.js";
import { highlight } from "./highlights.js";
import { Picker, cellsOf } from "./picker.js";
import { cardAt, ground, isPicked, pileOf } from "./places.js";
import { Placer } from "./placing.js";
import { promptButtons } from "./prompt.js";
import { ruleChip } from "./rulebook.js";

/** @import { Table } from "./table.js" */
/** @import { Scene, ShownChoice } from "./types" */

const CONFIRMING = "houserules-confirming";

export class Turn {
  notice = new Notice();
  buttons = box("prompt");
  afterthought = element("input", { type: "checkbox" });
  afterthoughtLabel = element("label", { className: "switch" });
  confirming = element("input", { type: "checkbox", checked: localStorage.getItem(CONFIRMING) === "true" });
  confirmingLabel = element(
    "label",
    { className: "switch" },
    this.confirming,
    element("small", {}, "Confirm turns of several steps"),
  );
  typed = element("input", {
    placeholder: "Type a move",
    ariaLabel: "Type a move",
    autocapitalize: "off",
    spellcheck: false,
  });
  /** @type {Picker | null} */
  picker = null;
  /** While a tile waits for its place. @type {Placer | null} */
  placer = null;
  /** A piece that was picked though it cannot move, so that its refusal can name where it was meant to go. */
  stuckPiece = "";
  /** @type {string[]} */
  hinted = [];
  /** The moves that have been made at this screen. @type {Set<string>} */
  known = new Set();
  /** Whether the notice is a hint or a refusal, which holds only for this decision. */
  isAdvising = false;

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    this.board = new Board({
      press: (cell) => this.press(cell),
      lift: (cell) => this.lift(cell),
      cancel: () => this.cancel(),
      hover: (cell) => cell !== this.placer?.anchor && this.placer?.aim(cell) && this.draw(),
      turn: (isFlip) => {
        this.placer?.turn(isFlip);
        this.draw();
      },
    });
    this.confirming.onchange = () => localStorage.setItem(CONFIRMING, String(this.confirming.checked));
    this.typed.onkeydown = (event) => {
      if (event.key === "Enter" && this.typed.value.trim()) void this.send({ typed: this.typed.value });
    };
  }

  /**
   * @param {Scene} scene
   * @param {boolean} isNewDecision
   */
  begin(scene, isNewDecision) {
    if (isNewDecision || !scene.prompt || !this.picker) {
      this.picker = scene.prompt && new Picker(scene.prompt);
      this.stuckPiece = "";
      this.hinted = [];
      if (this.isAdvising) this.notice.say();
      this.isAdvising = false;
    }
    const names = scene.afterthoughts.map(({ name }) => spoken(name)).join(" or ");
    fill(this.afterthoughtLabel, this.afterthought, `${names} after this move`);
    this.afterthoughtLabel.title = scene.afterthoughts.map(({ doc }) => doc).join("\n");
    this.afterthoughtLabel.hidden = names === "";
    this.draw();
  }

  draw() {
    const { picker } = this;
    const listener = {
      play: (/** @type {ShownChoice} */ choice) => this.play(choice),
      changed: () => this.drawForTheBoard(),
      takeBack: () => this.takeBack(),
      known: this.known,
    };
    this.placer = picker && Placer.for(this.placer, this.board, picker.prompt, picker.complete());
    const placing = this.placer?.buttons({ play: listener.play, changed: () => this.draw() });
    fill(this.buttons, placing, ...(picker ? promptButtons(picker, listener) : []));
    this.board.ghost.replaceChildren(...(this.placer?.ghost() ?? []));
    const chosen = this.stuckPiece ? [this.stuckPiece] : (picker?.cells ?? []);
    const targets = new Set([...(picker?.targets() ?? []), ...(this.placer?.targets() ?? [])]);
    highlight(this.board, chosen, targets, this.hinted);
  }

  /** On a phone, a button that asks for a cell may be far below the board. */
  drawForTheBoard() {
    this.stuckPiece = "";
    this.notice.say();
    this.draw();
    this.board.root.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} pressed */
  press(pressed) {
    const { picker, placer, stuckPiece } = this;
    if (!picker) return this.board.putBack();
    if (isPicked(pressed)) return void this.takeBack(cardAt(pressed)?.card);
    const [ready, ...rivals] = placer?.anchor === pressed ? placer.ready() : [];
    if (ready && rivals.length === 0) return this.play(ready);
    if (placer?.aim(pressed)) return this.draw();
    // Any card of a pile that is wanted stands for it.
    const [targets, pile] = [picker.targets(), pileOf(pressed)];
    const cell = pile && targets.has(pile) && !targets.has(pressed) ? pile : pressed;
    this.stuckPiece = "";
    const wasDragged = Boolean(this.board.pieces.get(stuckPiece)?.style.transform);
    if (!wasDragged && picker.press(cell)) {
      this.notice.say();
      const settled = picker.settled();
      if (settled) return this.play(settled);
    } else if (cell !== stuckPiece) {
      const from = stuckPiece ? [stuckPiece] : picker.cells;
      if (from.length === 0 && this.board.pieces.has(cell)) this.stuckPiece = cell;
      this.explain([...from, cell]);
    }
    this.board.putBack();
    this.draw();
  }

  /** @param {string} cell */
  lift(cell) {
    if (!this.picker) return false;
    const canGo = this.picker.lift(cell);
    // On a piece that waits to be clicked, this is an unsteady click.
    if (!canGo && this.picker.targets().has(cell)) return false;
    this.stuckPiece = canGo ? "" : cell;
    this.draw();
    return true;
  }

  cancel() {
    this.stuckPiece = "";
    this.picker?.reset();
    this.notice.say();
    this.draw();
  }

  /** @param {string[]} cells */
  explain(cells) {
    const { scene } = this.table;
    void this.notice.attempt(async () => {
      const { text, rule, place } = await this.table.ask("table/why", {
        cells: cells.map((cell) => cardAt(cell)?.card || cardAt(cell)?.store.split(".").at(-1) || cell),
      });
      const chip = rule && Object.assign(ruleChip(rule), { title: [rule.doc, place].filter(Boolean).join("\n") });
      if (scene?.game_version === this.table.scene?.game_version) this.notice.warn(text, " ", chip);
      this.isAdvising = true;
    });
  }

  hint() {
    this.notice.say("Thinking…");
    this.isAdvising = true;
    const { picker } = this;
    return this.notice.attempt(async () => {
      const { decision, advice, cells } = await this.table.ask("table/hint", {});
      if (picker !== this.picker) return;
      // Declining may leave one move, which the prompt then offers in its place.
      const choice = picker?.prompt.choices.find((choice) => choice.text === decision);
      const forced = decision === "stop" && cells.length === 0 && choice ? cellsOf(choice) : [];
      this.hinted = [...cells.map(ground), ...forced, ...(choice ? cellsOf(choice).filter(cardAt) : [])];
      this.notice.say(forced.length > 0 ? `Try ${forced.join("-")}.` : advice);
      this.draw();
    });
  }

  /** @param {ShownChoice} choice */
  play(choice) {
    const before = choice.after_stop ? "stop" : choice.opener;
    this.known.add(choice.move);
    void this.send({ decisions: [...(before ? [before] : []), choice.text] });
  }

  /** @param {string} [pick] The thing to put back, in place of the last step. */
  takeBack(pick) {
    const { scene } = this.table;
    return scene && this.table.request(() => this.table.ask("table/take-back", { version: scene.version, pick }));
  }

  /**
   * Shows the turn as its last step would leave it, until that is confirmed or taken back.
   * @param {string[]} decisions
   * @param {Scene} scene
   */
  async awaitConfirming(decisions, scene) {
    const { table } = this;
    const { picture } = await table.ask("table/scene", { ...table.viewpoint, trying: decisions });
    if (table.scene !== scene) return;
    const restore = () => {
      table.pacer.draw(scene.picture);
      this.begin(scene, true);
    };
    const confirm = () => {
      restore();
      return this.send({ decisions }, true);
    };
    table.pacer.draw(picture);
    this.draw();
    const buttons = box("buttons", button("Done", confirm, { className: "primary" }), button("Take back", restore));
    fill(this.buttons, element("p", { className: "question" }, "That ends your turn."), buttons);
    this.buttons.querySelector("button")?.focus({ preventScroll: true });
  }

  /** @param {{ decisions: string[] } | { typed: string }} move */
  async send(move, isConfirmed = false) {
    const { picker } = this;
    const { scene } = this.table;
    if (!picker || !scene) return this.notice.warn("It is not your move.");
    this.picker = null;
    this.notice.say();
    this.draw();
    this.table.keepLookingAs(scene.seat);
    let wasPlayed = false;
    await this.notice.attempt(async () => {
      const { is_held } = await this.table.decide({
        decisions: [],
        ...move,
        version: scene.version,
        afterthought: this.afterthought.checked,
        confirm: isConfirmed ? null : this.confirming.checked ? "always" : "before_chance",
      });
      if (is_held && "decisions" in move) await this.awaitConfirming(move.decisions, scene);
      this.afterthought.checked = false;
      this.typed.value = "";
      wasPlayed = true;
    });
    if (wasPlayed || this.picker || this.table.scene?.game_version !== scene.game_version) return;
    this.picker = picker;
    picker.reset();
    this.board.putBack();
    this.draw();
  }
}
