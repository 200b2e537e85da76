// A file's tables of cards as grids in the editor's place, and CSV files that are dropped on the workshop.

import { Denial, call } from "./api.js";
import { box, button, element, fill, spoken } from "./dom.js";

/** @import { Grid } from "./types" */
/** @import { Workshop } from "./workshop.js" */

const SHEET = /\.[ct]sv$/i;

export class CardGrid {
  root = element("div", { className: "grids", hidden: true });
  toggle = button("Grid", () => this.show(this.toggle.ariaPressed !== "true"), {
    hidden: true,
    title: "Edit this file's cards as a grid",
  });
  /** The grids, and the text that they were read from. */
  source = { name: "", text: "", grids: /** @type {Grid[]} */ ([]) };
  /** The file's text as the grids now have it. */
  written = "";
  /** @type {Promise<unknown>} */
  queue = Promise.resolve();

  /** @param {Workshop} workshop */
  constructor(workshop) {
    this.workshop = workshop;
    this.picker = element("input", { type: "file", accept: ".csv,.tsv", hidden: true });
    this.picker.onchange = () => this.take(this.picker.files?.[0]).then(() => (this.picker.value = ""));
    this.opener = button("Load a CSV file…", () => this.picker.click(), { title: "Or drop one on the workshop" });
  }

  /** @param {HTMLElement} zone */
  takeDrops(zone) {
    zone.ondragover = (event) => void (event.dataTransfer?.types.includes("Files") && event.preventDefault());
    zone.ondrop = (event) => {
      const files = [...(event.dataTransfer?.files ?? [])];
      if (files.length > 0) event.preventDefault();
      if (files.length !== 1 || !SHEET.test(files[0].name)) return;
      event.stopPropagation();
      void this.take(files[0]);
    };
  }

  /** @param {boolean} isShown */
  show(isShown) {
    this.root.hidden = !isShown;
    this.workshop.editor.root.hidden = isShown;
    this.toggle.ariaPressed = String(isShown);
  }

  /** Reads the open file's grids again, unless its text is what they wrote. */
  async follow() {
    const { workshop } = this;
    const { name } = workshop;
    const { text } = workshop.editor;
    const isAnother = name !== this.source.name;
    if (!isAnother && text === this.written) return;
    const mayHaveOne = SHEET.test(name) || /^\s*\|/m.test(text);
    const { grids } = mayHaveOne ? await workshop.ask("grid", { name, text }) : { grids: [] };
    if (name !== workshop.name || text !== workshop.editor.text) return;
    this.source = { name, text, grids };
    this.written = text;
    this.toggle.hidden = grids.length === 0;
    this.show(grids.length > 0 && (isAnother ? SHEET.test(name) : !this.root.hidden));
    this.draw();
  }

  write() {
    const { workshop, source } = this;
    const work = async () => {
      const { text } = await workshop.ask("grid", { name: source.name, text: source.text, changed: source.grids });
      if (source !== this.source) return workshop.ruleFiles.edit(source.name, text);
      this.written = text;
      workshop.setText(source.name, text);
    };
    this.queue = this.queue.then(() => workshop.notice.attempt(work));
  }

  draw() {
    fill(this.root, ...this.source.grids.map((grid) => this.table(grid)));
  }

  /** @param {Grid} grid */
  table({ name, rows }) {
    const reshape = (/** @type {() => unknown} */ change) => () => {
      change();
      this.draw();
      this.write();
    };
    const [{ cells: headings }] = rows;
    /** @type {(label: string, change: () => unknown) => HTMLElement} */
    const dropper = (label, change) => button("✕", reshape(change), { className: "quiet", ariaLabel: label });
    const lines = rows.map(({ cells }, row) => {
      const inputs = cells.map((value, column) => {
        const size = Math.min(40, Math.max(4, ...rows.map((other) => other.cells[column].length)));
        const ariaLabel = row === 0 ? `Heading ${column + 1}` : `${headings[column]}, row ${row}`;
        const input = element("textarea", { value, rows: 1, cols: size, ariaLabel, spellcheck: false });
        input.oninput = () => {
          cells[column] = input.value.trim();
          this.write();
        };
        input.onkeydown = (event) => {
          if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
          event.preventDefault();
          lines[row + (event.shiftKey ? -1 : 1)]?.querySelectorAll("textarea")[column].focus();
        };
        const drop = () => rows.forEach((other) => other.cells.splice(column, 1));
        return element(
          row === 0 ? "th" : "td",
          {},
          input,
          row === 0 && column > 0 && dropper(`Drop the column ${value}`, drop),
        );
      });
      return element(
        "tr",
        {},
        ...inputs,
        element("td", {}, row > 0 && dropper(`Drop row ${row}`, () => rows.splice(row, 1))),
      );
    });
    const addCard = () => rows.push({ place: null, cells: headings.map(() => "") });
    const addColumn = () =>
      rows.forEach((row, place) => row.cells.push(place === 0 ? `Column ${headings.length + 1}` : ""));
    return box(
      "grid",
      element("table", {}, !SHEET.test(name) && element("caption", {}, spoken(name)), ...lines),
      box("buttons repeating", button("+ Card", reshape(addCard)), button("+ Column", reshape(addColumn))),
    );
  }

  /**
   * It takes the place of the game's CSV file of that name, or of the open one. Any other joins the open rule file.
   * @param {File | undefined} file
   */
  take(file) {
    const { workshop } = this;
    const { ruleFiles, notice } = workshop;
    return notice.attempt(async () => {
      if (!file) return;
      await this.queue;
      const bytes = [...new Uint8Array(await file.arrayBuffer())];
      const namesake = ruleFiles.names.find((name) => name.split("/").pop()?.toLowerCase() === file.name.toLowerCase());
      const name = namesake ?? workshop.name;
      if (SHEET.test(name)) {
        workshop.setText(name, (await workshop.ask("grid", { name, text: "", bytes })).text);
        return notice.say(`${name} now holds the cards of ${file.name}; ↶ undoes that.`);
      }
      const stored = { name: (ruleFiles.file(name)?.path ?? name).replace(/[^/]*$/, "") + file.name, bytes };
      await call("import", { ...stored, replace: false }).catch((error) => {
        const isTaken = error instanceof Denial && error.status === 409;
        if (!isTaken || !confirm(`There is another ${stored.name}. Replace it?`)) throw error;
        return call("import", { ...stored, replace: true });
      });
      const [text, path] = [ruleFiles.text(name), JSON.stringify(file.name)];
      if (!text.includes(path)) workshop.setText(name, `${text.trimEnd()}\n\ncards from ${path}\n`);
      notice.say(`${stored.name} is stored, and ${name} takes cards from it.`);
    });
  }
}
