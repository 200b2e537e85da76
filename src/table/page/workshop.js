// The rules beside the board, or on their own: edit, apply, save, test and simulate.

import { Assistant } from "./assistant.js";
import { ClashList } from "./clashes.js";
import { Notice, box, button, element, fill, menu } from "./dom.js";
import { Editor } from "./editor.js";
import { FileActions } from "./file-actions.js";
import { Gaps } from "./gaps.js";
import { CardGrid } from "./grid.js";
import { host } from "./host.js";
import { Interplay } from "./interplay.js";
import { RuleFiles } from "./rule-files.js";
import { resizer } from "./resizer.js";
import { Trials } from "./trials.js";
import { mainActions, stages } from "./workshop-tools.js";

/** @import { Applied, Ask, AskEdited, AskWorkshop, ChosenRules, Problem, ProblemNote, Token } from "./types" */

/**
 * @typedef {object} Subject The table whose rules are edited, or the choice of rules that stands in for one.
 * @property {AbortSignal} leaving
 * @property {Ask} ask
 * @property {TableInView} [table]
 * @property {(name: string, replaced: string | null) => void} [noteFile] Tells of a file that is new or renamed.
 * @property {(choice: ChosenRules | null) => void} [noteChoice] Tells what is left after a file has gone, if anything is.
 *
 * @typedef {object} TableInView
 * @property {string} key
 * @property {() => number | undefined} entryShown How far into the log the board is.
 * @property {() => void} showPresent
 * @property {(news: string) => void} tell Says something while the workshop is shut.
 */

const TYPING_PAUSE_MS = 200;
/** The key of the table at which this tab has the workshop open. */
const OPEN_AT = "houserules-workshop";

/** @param {string} key That of the table at which the workshop is to be open. */
export function openWorkshopAt(key) {
  sessionStorage.setItem(OPEN_AT, key);
}

export class Workshop {
  /** The file in the editor. */
  name = "";
  notice = new Notice();
  warning = new Notice();
  /** That the file in the editor has changed on disk under an edit. */
  conflict = new Notice();
  /** That the board plays other rules than the editor shows. */
  mismatch = new Notice();
  tabs = box("tabs");
  fileTools = box("buttons");
  problems = element("ul", { className: "problems", ariaLive: "polite" });
  editor = new Editor((text) => this.edited(text));
  assistant = new Assistant(this);
  fileActions = new FileActions(this);
  trials = new Trials(this);
  clashes = new ClashList(this);
  interplay = new Interplay(this);
  gaps = new Gaps(this);
  grid = new CardGrid(this);
  opener = button("Workshop", () => this.toggleByHand());
  root = element("section", { className: "workshop", ariaLabel: "Workshop", hidden: true });
  typingTimer = 0;
  /** Whether the rules failed to load when they were last checked. */
  hadErrors = false;

  /** @param {Subject} subject */
  constructor(subject) {
    this.subject = subject;
    this.ruleFiles = new RuleFiles(async (name, draft) => {
      const { warning } = await subject.ask("workshop/draft", { name, ...draft });
      if ((warning ?? "") !== this.warning.root.textContent) this.warning.warn(warning);
    });
    const { editor, trials, grid } = this;
    editor.tools.append(grid.toggle, grid.picker);
    grid.takeDrops(this.root);
    fill(
      this.root,
      subject.table && resizer(this.root, "width"),
      box(
        "file-bar",
        this.tabs,
        button("+ House rule", () => this.fileActions.addHouseRule()),
        menu("File", this.fileTools),
      ),
      box("editor-tools", editor.tools, mainActions(this)),
      editor.finder.root,
      editor.root,
      grid.root,
      resizer(editor.root, "height"),
      stages(this),
      box(
        "output",
        this.warning.root,
        this.conflict.root,
        this.notice.root,
        this.mismatch.root,
        this.problems,
        this.clashes.root,
        trials.results.root,
      ),
    );
    const warnOfLoss = (/** @type {Event} */ event) => this.ruleFiles.isAllSent || event.preventDefault();
    addEventListener("beforeunload", warnOfLoss, { signal: subject.leaving });
    this.toggle(!subject.table || sessionStorage.getItem(OPEN_AT) === subject.table.key);
    /** The file to show first, in place of the main one. */
    this.firstFile = this.trials.resume();
    void this.fileActions.watchDisk();
  }

  /** On a phone the workshop is below the board, where its opening would go unseen. */
  toggleByHand() {
    this.toggle(this.root.hidden !== false);
    this.root.scrollIntoView({ block: "nearest" });
  }

  /** @param {boolean} isOpen */
  toggle(isOpen) {
    this.root.hidden = !isOpen;
    this.opener.ariaPressed = String(isOpen);
    openWorkshopAt((isOpen && this.subject.table?.key) || "");
    if (isOpen && this.name) this.open(this.name);
  }

  /** @param {string} key That of a table which is about to be shown. */
  openAt(key) {
    openWorkshopAt(key);
  }

  /** Asks once the server has every edit. @type {AskWorkshop} */
  ask = async (name, body) => {
    await this.ruleFiles.flush();
    return this.subject.ask(/** @type {never} */ (`workshop/${name}`), /** @type {never} */ (body));
  };

  /** Asks about the rules as they are edited. @type {AskEdited} */
  askEdited = async (name, body) => {
    await this.grid.queue;
    return this.ask(name, /** @type {never} */ ({ drafts: this.ruleFiles.texts, ...body }));
  };

  /** @param {string} name */
  open(name) {
    this.name = name;
    if (name !== this.assistant.name) this.assistant.hide();
    this.editor.open(name, this.ruleFiles.text(name));
    this.editor.input.readOnly = !name;
    this.drawTabs();
    if (!this.root.hidden) void this.check();
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  setText(name, text) {
    this.ruleFiles.edit(name, text);
    this.open(name);
  }

  drawTabs() {
    const { ruleFiles, fileActions } = this;
    this.trials.results.compareWith(ruleFiles.wholeText);
    this.drawMismatch();
    fileActions.drawConflict();
    const file = ruleFiles.file(this.name);
    const canReset = ruleFiles.drafts.has(this.name)
      ? ruleFiles.text(this.name) !== file?.original
      : Boolean(file?.original);
    // Buttons that are made anew in the middle of a click would lose it.
    const look = JSON.stringify([
      ruleFiles.names,
      [...ruleFiles.drafts.keys()].sort(),
      this.name,
      canReset,
      file?.stamp,
    ]);
    if (look === this.tabs.dataset.look) return;
    this.tabs.dataset.look = look;
    const tabs = ruleFiles.names.map((name) => {
      const label = `${name.split("/").pop()}${ruleFiles.drafts.has(name) ? " •" : ""}`;
      const title = ruleFiles.drafts.has(name) ? `${name} has edits that are not saved` : name;
      return button(label, () => this.open(name), { title, ariaPressed: String(name === this.name) });
    });
    fill(this.tabs, ...tabs);
    this.revealTab();
    const title = file?.is_shipped ? "Go back to the shipped text" : "Go back to the saved text";
    fill(
      this.fileTools,
      ...host.fileTools(this),
      this.grid.opener,
      file?.is_stored && !file.is_shipped && button("Rename", () => fileActions.rename()),
      file?.is_house_rule &&
        button("Take off", () => this.notice.attempt(() => fileActions.takeOff(file.name)), {
          title: "Play without this house rule. Its file stays.",
        }),
      file?.stamp && button("Delete", () => this.notice.attempt(() => fileActions.delete())),
      button("Reset", () => this.notice.attempt(() => fileActions.reset()), { title, disabled: !canReset }),
    );
  }

  revealTab() {
    const tab = this.tabs.querySelector("[aria-pressed=true]");
    if (!(tab instanceof HTMLElement)) return;
    const { scrollLeft, clientWidth } = this.tabs;
    this.tabs.scrollLeft = Math.min(
      tab.offsetLeft,
      Math.max(scrollLeft, tab.offsetLeft + tab.offsetWidth - clientWidth),
    );
  }

  drawMismatch() {
    const { ruleFiles, mismatch, subject } = this;
    const files = ruleFiles.list.filter((file) => subject.table && !file.is_applied);
    // The text in play is nowhere else, unless it is the saved one under a draft.
    const shown = files.find((file) => file.name === this.name && file.in_play && file.in_play !== file.text);
    const names = files.map((file) => file.name).join(", ");
    mismatch.drawOnce([names, shown?.name], () => {
      if (!names) return mismatch.say();
      const edit = () => this.setText(this.name, ruleFiles.file(this.name)?.in_play ?? "");
      const words = `The board does not play ${names} as shown here, until you apply it. `;
      mismatch.say(words, shown && button("Edit the version in play", edit));
    });
  }

  /** @param {string} text */
  edited(text) {
    this.ruleFiles.edit(this.name, text);
    this.drawTabs();
    clearTimeout(this.typingTimer);
    this.typingTimer = setTimeout(() => this.check(), TYPING_PAUSE_MS);
  }

  check() {
    const { name, editor } = this;
    const { text } = editor;
    return this.notice.attempt(async () => {
      await this.grid.follow();
      const { tokens, problems } = await this.askEdited("check", { text });
      if (name !== this.name || text !== editor.text) return;
      /** @type {(problem: Problem) => Token[]} */
      const fault = ({ place }) =>
        place?.file === name ? [[place.start, Math.max(place.end, place.start + 1), "fault"]] : [];
      editor.copy.colour({
        syntax: /\.rules$/i.test(name) ? tokens : [],
        faults: problems.flatMap(fault).sort(([one], [other]) => one - other),
      });
      const isMended = this.hadErrors && problems.every((problem) => !problem.is_error);
      if (isMended && this.notice.root.matches(".bad")) this.notice.say();
      this.hadErrors = problems.some((problem) => problem.is_error);
      this.clashes.follow(!this.hadErrors);
      fill(this.problems, ...problems.map((problem) => this.problemItem(problem)));
    });
  }

  /** @param {Problem} problem */
  problemItem({ is_error, message, place, notes }) {
    const cited = notes.map((note) => this.placeButton("", note));
    return element("li", {}, this.placeButton(is_error ? "✖ " : "⚠ ", { message, place }), ...cited);
  }

  /**
   * @param {string} sign
   * @param {ProblemNote} note
   */
  placeButton(sign, { message, place }) {
    const where = place ? `${place.file}:${place.line}:${place.column}: ` : "";
    const visit = () => {
      if (!place || !this.ruleFiles.names.includes(place.file)) return;
      this.open(place.file);
      this.grid.show(false);
      this.editor.select(place.start, place.end);
    };
    return button(`${sign}${where}${message}`, visit, { className: sign ? "" : "cited" });
  }

  async apply(cause = "") {
    if (!this.subject.table) return this.notice.say(cause);
    await this.replay(cause, (cut) => this.askEdited("apply", { cut }));
  }

  /**
   * Has the game replayed under other rules. If they refuse a move, it offers to give up the moves from that one on.
   * @param {string} cause
   * @param {(cut: boolean) => Promise<Applied | null>} ask
   */
  async replay(cause, ask, cut = false) {
    const applied = await ask(cut);
    await this.fileActions.readFiles();
    if (!applied?.is_stuck) return this.notice.say(cause + (applied?.message ?? ""));
    const goBack = button("Apply, and go on from there", () => this.notice.attempt(() => this.replay("", ask, true)));
    this.notice.warn(cause + applied.message, box("buttons", goBack));
  }
}
