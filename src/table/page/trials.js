// The ways in which the workshop tries the edited rules out: a game, a position, tests, a verdict and a simulation.

import { seatLink } from "./api.js";
import { chart } from "./chart.js";
import { TabMemory } from "./tab-memory.js";
import { PositionDialog } from "./position.js";
import { Results } from "./results.js";
import { openSave } from "./setup.js";
import { tuningChart } from "./tuning.js";
import { verdictChart } from "./verdict.js";

/** @import { AskEdited, Position, Report, Rewrite, SnapshotChange, Tuning, TunedFile, Verdict } from "./types" */
/** @import { Workshop } from "./workshop.js" */

const QUICK_SECONDS = 10;
const FULL_SECONDS = 60;

export class Trials {
  results = new Results({
    dismiss: () => this.report.set(null),
    accept: (change) => this.workshop.notice.attempt(() => this.accept(change)),
    rewrite: (file, rewrite) => this.workshop.notice.attempt(() => this.rewrite(file, rewrite)),
  });

  /** @param {Workshop} workshop */
  constructor(workshop) {
    this.workshop = workshop;
    const here = () => workshop.subject.table?.key ?? location.hash;
    /** @type {TabMemory<Report>} */
    this.report = new TabMemory("report", here);
    /** The position in the dialog, while that is open. @type {TabMemory<Position>} */
    this.sketch = new TabMemory("sketch", here);
  }

  /** @param {Position | null} position */
  async play(position) {
    const { key } = await this.workshop.askEdited("play", { position });
    this.workshop.openAt(key);
    this.workshop.notice.say();
    this.workshop.subject.table?.showPresent();
    location.assign(seatLink(key));
  }

  async setUp() {
    const { workshop } = this;
    const describe = (/** @type {Position | null} */ position) => workshop.askEdited("position", { position });
    const sketch = this.sketch.get();
    // The rules may have changed, so that it no longer fits them.
    const resumed = sketch && (await describe(sketch).catch(() => null));
    const form = resumed || (await workshop.askEdited("position", { at: workshop.subject.table?.entryShown() }));
    return new PositionDialog(form, {
      describe,
      keep: (position) => this.sketch.set(position),
      play: (position) => this.play(position),
    });
  }

  async addTest() {
    const isRules = (/** @type {string} */ file) => file.endsWith(".rules");
    if (!isRules(this.workshop.name)) this.workshop.open(this.workshop.ruleFiles.names.find(isRules) ?? "");
    const { name, ruleFiles, subject, editor, notice } = this.workshop;
    const [before, stamp] = [ruleFiles.text(name), ruleFiles.stamp(name)];
    const request = { name, text: before, stamp, at: subject.table?.entryShown() };
    notice.say("Writing a test…");
    const { text, title } = await this.workshop.askEdited("add-test", request);
    const block = text.slice(before.trimEnd().length);
    // Whatever has been typed meanwhile is kept.
    const latest = ruleFiles.text(name);
    const whole = latest === text ? text : latest.trimEnd() + block;
    this.workshop.setText(name, whole);
    const start = whole.length - block.trimStart().length;
    editor.select(start, start);
    notice.say(`Added the test “${title}” to ${name}. It passes, and its snapshot is written when you save the file.`);
  }

  /** @param {string} [news] What to say once they have run. */
  async runTests(news = "") {
    const { text, answer } = await this.run("Running the tests…", (ask) => ask("test", { update: false }));
    this.report.set(null);
    this.results.showTests(
      answer,
      this.source(text, () => this.runTests()),
    );
    this.finish(news);
    void this.workshop.clashes.search();
  }

  /**
   * @param {string} name The file whose rules are judged.
   * @param {string | null} [rule] One of them, to be judged by itself.
   */
  async judge(name, rule = null, seconds = QUICK_SECONDS) {
    const meanwhile = `The bots are learning and playing, for up to ${seconds} seconds…`;
    const { text, answer } = await this.run(meanwhile, (ask) => ask("judge", { name, rule, seconds }));
    this.keep({ kind: "judge", name, rule, seconds, text, answer: /** @type {Verdict} */ (answer) });
  }

  /**
   * @param {string} name The file whose rule is tuned.
   * @param {string[] | null} [vary] Its options and numbers, if not the likeliest.
   */
  async tune(name, vary = null, seconds = QUICK_SECONDS) {
    const meanwhile = `The bots are trying other numbers, for up to ${seconds} seconds…`;
    const { text, answer } = await this.run(meanwhile, (ask) => ask("tune", { name, vary, seconds }));
    this.keep({ kind: "tune", name, vary, seconds, text, answer: /** @type {Tuning} */ (answer) });
  }

  /** @param {TunedFile[]} edits */
  acceptTuning(edits) {
    for (const { name, after } of edits) this.workshop.setText(name, after);
    this.results.dismiss();
    this.workshop.notice.say("The new numbers are in. Comments and tests may still give the old ones.");
  }

  async simulate() {
    this.keep({ kind: "simulate", ...(await this.run("The bots are playing…", (ask) => ask("simulate", {}))) });
  }

  /** @param {Report} report */
  keep(report) {
    this.report.set(report);
    this.show(report);
    this.finish("");
  }

  /** Shows the report from before the page was loaded, and gives the name of the file that it is about. */
  resume() {
    const report = this.report.get();
    if (report) this.show(report);
    if (report?.kind === "interplay") return report.found.name;
    return report && "name" in report ? report.name : null;
  }

  /** @param {Report} report */
  show(report) {
    const { notice, interplay } = this.workshop;
    interplay.shown = report.shown ?? interplay.shown;
    if (report.kind === "interplay") {
      interplay.show(report.found);
    } else if (report.kind === "gaps") {
      this.workshop.gaps.show(report);
    } else if (report.kind === "simulate") {
      this.results.show(
        this.source(report.text, () => this.simulate()),
        chart(report.answer),
      );
    } else if (report.kind === "tune") {
      const { name, vary, seconds } = report;
      const tuning = tuningChart(report.answer, {
        accept: () => this.acceptTuning(report.answer.edits),
        tuneOthers: (others) => notice.attempt(() => this.tune(name, others)),
        tuneLonger: seconds < FULL_SECONDS ? () => notice.attempt(() => this.tune(name, vary, FULL_SECONDS)) : null,
      });
      this.results.show(
        this.source(report.text, () => this.tune(name, vary, seconds)),
        tuning,
      );
    } else {
      const { name, rule, seconds } = report;
      const verdict = verdictChart(report.answer, {
        judgeAlone: (part) => notice.attempt(() => this.judge(name, part)),
        judgeLonger: seconds < FULL_SECONDS ? () => notice.attempt(() => this.judge(name, rule, FULL_SECONDS)) : null,
        open: (text) =>
          notice.attempt(() => openSave({ name: "judged.save", bytes: [...new TextEncoder().encode(text)] })),
      });
      this.results.show(
        this.source(report.text, () => this.judge(name, rule, seconds)),
        verdict,
      );
    }
  }

  /**
   * @param {string} text The files that some results came from.
   * @param {() => Promise<void>} again
   */
  source(text, again) {
    return { text, rerun: () => this.workshop.notice.attempt(again) };
  }

  /**
   * @template Answer
   * @param {string} meanwhile
   * @param {(ask: AskEdited) => Promise<Answer>} request
   */
  async run(meanwhile, request) {
    const { ruleFiles, notice } = this.workshop;
    notice.say(meanwhile);
    return { text: ruleFiles.wholeText, answer: await request(this.workshop.askEdited) };
  }

  /** @param {string} news */
  finish(news) {
    this.workshop.notice.say(news);
    this.results.compareWith(this.workshop.ruleFiles.wholeText);
    this.results.reveal();
  }

  /** @param {SnapshotChange} change */
  async accept(change) {
    const { message } = await this.workshop.ask("accept", change);
    await this.runTests(message);
  }

  /**
   * @param {string} file
   * @param {Rewrite} rewrite
   */
  rewrite(file, { start, end, text }) {
    const old = this.workshop.ruleFiles.text(file);
    this.workshop.setText(file, old.slice(0, start) + text + old.slice(end));
    this.workshop.editor.select(start, start + text.length);
    return this.runTests(`The test in ${file} now expects ${text}.`);
  }
}
