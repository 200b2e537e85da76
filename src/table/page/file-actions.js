// What the workshop does with whole files: save, start, rename and reset them, and follow changes on disk.

import { Denial, pause } from "./api.js";
import { showComparison } from "./comparison.js";
import { box, button } from "./dom.js";
import { askForName, templateField } from "./naming.js";

/** @import { AskWorkshop } from "./types" */
/** @import { Workshop } from "./workshop.js" */

const DISK_POLL_MS = 1000;

export class FileActions {
  /** While files are being written, a listing of them may be out of date before it arrives. */
  writes = 0;
  lastListing = "";

  /** @param {Workshop} workshop */
  constructor(workshop) {
    this.workshop = workshop;
  }

  async watchDisk() {
    const { workshop } = this;
    let trouble = "";
    while (!workshop.subject.leaving.aborted) {
      try {
        await this.readFiles();
        if (trouble && workshop.notice.root.textContent === trouble) workshop.notice.say();
      } catch (error) {
        if (!(error instanceof Denial)) throw error;
        const message = `${error.message}${workshop.ruleFiles.isAllSent ? "" : " Your last edits are only in this tab."}`;
        if (workshop.notice.root.textContent !== message) workshop.notice.warn((trouble = message));
        if (error.status === 403 || error.status === 404) return workshop.opener.remove();
      }
      await pause(DISK_POLL_MS);
    }
  }

  async readFiles() {
    const { workshop } = this;
    const { ruleFiles } = workshop;
    const { changes } = ruleFiles;
    const { files, main } = await workshop.ask("files", {});
    const listing = JSON.stringify([files, changes]);
    if (this.writes > 0 || ruleFiles.changes !== changes || listing === this.lastListing) return;
    this.lastListing = listing;
    const before = ruleFiles.wholeText;
    const changed = ruleFiles.update(files);
    if (!ruleFiles.names.includes(workshop.name))
      workshop.open(ruleFiles.names.find((name) => name === workshop.firstFile) ?? main ?? "");
    else if (ruleFiles.wholeText !== before) workshop.open(workshop.name);
    else workshop.drawTabs();
    const clash = changed.find((name) => ruleFiles.isInConflict(name));
    if (clash) {
      workshop.toggle(true);
      workshop.open(clash);
    } else if (changed.length > 0) {
      await workshop.notice.attempt(() => workshop.apply(`${changed.join(", ")} changed on disk. `));
      if (workshop.notice.root.matches(".bad")) workshop.toggle(true);
      else if (workshop.root.hidden) workshop.subject.table?.tell(workshop.notice.root.textContent);
    }
  }

  /** @type {AskWorkshop} */
  write = async (route, body) => {
    this.writes++;
    try {
      return await this.workshop.ask(route, body);
    } finally {
      this.writes--;
      this.workshop.ruleFiles.changes++;
    }
  };

  async save() {
    const { workshop } = this;
    const { name, ruleFiles, notice } = workshop;
    await workshop.grid.queue;
    const text = ruleFiles.text(name);
    let saved;
    try {
      saved = await this.write("save", { name, text, stamp: ruleFiles.stamp(name), as_copy: false });
    } catch (error) {
      if (!(error instanceof Denial && error.status === 409)) throw error;
      await this.readFiles();
      return notice.warn(error.message);
    }
    ruleFiles.markSaved(name, text, saved.stamp);
    workshop.drawTabs();
    const done = `Saved ${saved.path}. `;
    await workshop.apply(done).catch((error) => notice.warn(`${done}It cannot be applied:\n${error.message}`));
  }

  drawConflict() {
    const { name, ruleFiles, conflict } = this.workshop;
    const isInConflict = ruleFiles.isInConflict(name);
    conflict.drawOnce([isInConflict && name], () => (isInConflict ? this.warnOfConflict() : conflict.say()));
  }

  warnOfConflict() {
    const { workshop } = this;
    const { name, ruleFiles, notice, conflict } = workshop;
    const discard = async () => {
      ruleFiles.edit(name, null);
      await this.readFiles();
      workshop.open(name);
      await workshop.apply();
    };
    const saveCopy = async () => {
      const { path } = await workshop.ask("save", { name, text: ruleFiles.text(name), as_copy: true });
      await notice.attempt(discard);
      notice.say(`Your version is in ${path}.`);
    };
    const keepMine = async () => {
      ruleFiles.rebase(name);
      workshop.drawTabs();
      await this.save();
    };
    const compare = () =>
      showComparison(name, ruleFiles.file(name)?.text ?? "", ruleFiles.text(name), () => notice.attempt(keepMine));
    const ways = [
      button("Compare", compare),
      button("Use the file on disk", () => notice.attempt(discard)),
      button("Keep mine as a copy", () => notice.attempt(saveCopy)),
    ];
    conflict.warn(`${name} changed on disk while you were editing it.`, box("buttons", ...ways));
  }

  addHouseRule() {
    const { workshop } = this;
    const templates = templateField(() => workshop.ask("templates", {}));
    askForName({ title: "New house rule", action: "Create", fields: [templates.root] }, async (typed) => {
      const { name } = await this.write("new-rule", { name: typed, template: await templates.chosen() });
      await this.follow(name, null);
      const next = workshop.subject.table ? "Apply" : "Play";
      workshop.notice.say(`${name} starts as an example. Change it, then press ${next}.`);
    });
  }

  rename() {
    const { workshop } = this;
    const { name: old, editor } = workshop;
    const stem = old.replace(/^.*\/|\.rules$/g, "");
    askForName({ title: `Rename ${old}`, action: "Rename", name: stem }, async (to) => {
      const { name, still_naming_it } = await this.write("rename", { name: old, to });
      editor.undoLists.set(name, editor.undoList);
      await this.follow(name, old);
      const done = `${old} is now ${name}.`;
      if (still_naming_it.length === 0) workshop.notice.say(done);
      else workshop.notice.warn(`${done} Its old name is still in ${still_naming_it.join(", ")}.`);
    });
  }

  /** @param {string} name A house rule's file. */
  takeOff(name) {
    const { workshop } = this;
    return workshop.replay(workshop.subject.table ? "" : `${name} is taken off.`, async (cut) => {
      const { choice, applied } = await workshop.askEdited("take-off", { name, cut });
      if (choice) workshop.subject.noteChoice?.(choice);
      return applied;
    });
  }

  async delete() {
    const { workshop } = this;
    const file = workshop.ruleFiles.file(workshop.name);
    if (!file?.stamp || !confirm(`Delete ${file.path}, with its snapshots and unsaved edits? That cannot be undone.`))
      return;
    const { name, path, stamp, is_shipped, is_house_rule } = file;
    const isLeftOut = !is_shipped && !workshop.subject.table;
    const rest = isLeftOut && is_house_rule ? await workshop.askEdited("take-off", { name, cut: false }) : null;
    await this.write("delete", { name, stamp });
    if (isLeftOut) workshop.subject.noteChoice?.(rest?.choice ?? null);
    if (isLeftOut && !rest) return;
    await this.readFiles();
    workshop.notice.say(`${path} is deleted.${workshop.subject.table ? " This game goes on with its own copy." : ""}`);
  }

  /**
   * @param {string} name A file that has just been written.
   * @param {string | null} replaced
   */
  async follow(name, replaced) {
    this.workshop.subject.noteFile?.(name, replaced);
    await this.readFiles();
    this.workshop.open(name);
  }

  /** Goes back to the shipped text, or for any other file to what is on disk. */
  async reset() {
    const { workshop } = this;
    const file = workshop.ruleFiles.file(workshop.name);
    if (!file) return;
    workshop.ruleFiles.edit(file.name, null);
    workshop.setText(file.name, file.original ?? file.text);
    const done = `${file.name} is back as it was ${file.is_shipped ? "shipped" : "saved"}; ↶ undoes that. `;
    await workshop.apply(file.original ? `${done}Save it to reset the copy on disk too. ` : done);
  }
}
