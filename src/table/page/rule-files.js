// The game's rule files as the workshop holds them: what is on disk, what is in play, and the edits not yet saved.
// The server keeps those edits, and is sent each as it is made.

/** @import { RuleFile, ShownDraft } from "./types" */

export class RuleFiles {
  /** @type {RuleFile[]} */
  list = [];
  /** @type {Map<string, ShownDraft>} */
  drafts = new Map();
  /** Goes up with each change that is made here, so that an answer which crossed with one can be told. */
  changes = 0;
  /** @type {Set<string>} */
  unsent = new Set();
  /** @type {Promise<void> | null} */
  sending = null;

  /** @param {(name: string, draft: ShownDraft | undefined) => Promise<void>} send */
  constructor(send) {
    this.send = send;
  }

  get names() {
    return this.list.map((file) => file.name);
  }

  get texts() {
    return Object.fromEntries([...this.drafts].map(([name, draft]) => [name, draft.text]));
  }

  /** It differs whenever any file's text does. */
  get wholeText() {
    return JSON.stringify(this.names.map((name) => this.text(name)));
  }

  get isAllSent() {
    return this.unsent.size === 0 && !this.sending;
  }

  /** @param {string} name */
  file(name) {
    return this.list.find((file) => file.name === name);
  }

  /** @param {string} name */
  text(name) {
    return this.drafts.get(name)?.text ?? this.file(name)?.text ?? "";
  }

  /** @param {string} name */
  stamp(name) {
    return (this.drafts.get(name) ?? this.file(name))?.stamp ?? null;
  }

  /**
   * Whether a file changed on disk under an edit.
   * @param {string} name
   */
  isInConflict(name) {
    const file = this.file(name);
    return Boolean(file?.stamp) && this.stamp(name) !== file?.stamp;
  }

  /**
   * @param {string} name
   * @param {string | null} text Null drops the edit.
   */
  edit(name, text) {
    if (text === null || text === this.file(name)?.text) this.drafts.delete(name);
    else this.drafts.set(name, { text, stamp: this.stamp(name) });
    this.changes++;
    this.unsent.add(name);
    // The workshop tries again every second, and says so if that fails.
    this.flush().catch(() => {});
  }

  /**
   * Takes an edit to be of the file as it now is on disk, so that saving it replaces that.
   * @param {string} name
   */
  rebase(name) {
    const text = this.text(name);
    this.drafts.delete(name);
    this.edit(name, text);
  }

  /** Returns once the server has every edit. */
  async flush() {
    while (!this.isAllSent) await (this.sending ??= this.sendOne().finally(() => (this.sending = null)));
  }

  async sendOne() {
    const [name] = this.unsent;
    this.unsent.delete(name);
    await this.send(name, this.drafts.get(name)).catch((error) => {
      this.unsent.add(name);
      throw error;
    });
  }

  /**
   * Notes that a text is now on disk. Anything typed since stays an edit.
   * @param {string} name
   * @param {string} text
   * @param {string} stamp
   */
  markSaved(name, text, stamp) {
    const latest = this.text(name);
    Object.assign(this.file(name) ?? {}, { text, stamp, is_stored: true });
    this.drafts.delete(name);
    this.edit(name, latest);
  }

  /**
   * @param {RuleFile[]} files
   * @returns {string[]} The names of those that changed on disk, and differ from what is in play.
   */
  update(files) {
    const isNews = (/** @type {RuleFile} */ file) => {
      const known = this.file(file.name);
      return known && file.stamp !== null && file.stamp !== known.stamp && file.text !== file.in_play;
    };
    const changed = files.filter(isNews);
    this.list = files;
    this.drafts = new Map(files.flatMap(({ name, draft }) => (draft ? [[name, draft]] : [])));
    return changed.map((file) => file.name);
  }
}
