// Files come in by a drop or a button, and go out as downloads.

import { Denial, benchLink, call, plainChoice } from "../../../table/page/api.js";
import { button, download, element } from "../../../table/page/dom.js";
import { openSave } from "../../../table/page/setup.js";
import { describe } from "./backup.js";
import { attempt } from "./plumbing.js";

/** @import { Workshop } from "../../../table/page/workshop.js" */
/** @import { Backup } from "./backup.js" */

const MOST_BYTES = 4_000_000;

export function takeDrops() {
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    void take([...(event.dataTransfer?.files ?? [])]);
  });
}

export function fileOpener() {
  const input = element("input", { type: "file", multiple: true, hidden: true });
  input.onchange = () => take([...(input.files ?? [])]).then(() => (input.value = ""));
  return [input, button("Open rule files…", () => input.click(), { title: "Or drop them anywhere on the page" })];
}

/**
 * Stores rule files with their snapshots, CSV files and pictures, and opens the last rule file in the workshop. Anything else is taken for a save.
 * @param {File[]} files
 */
function take(files) {
  return attempt("Not opened", async () => {
    let last;
    for (const file of files) {
      const { name } = file;
      if (file.size > MOST_BYTES) throw new Error(`${name} is too large to be a rule file or a save.`);
      const bytes = [...new Uint8Array(await file.arrayBuffer())];
      if (/\.(rules|snapshot|[ct]sv|png|jpe?g|webp|svg)$/i.test(name)) await store({ name, bytes });
      else await openSave({ name, bytes });
      if (/(?<!\.test)\.rules$/i.test(name)) last = name;
    }
    if (last) location.assign(benchLink(plainChoice(last)));
  });
}

/** @param {{ name: string, bytes: number[] }} file */
async function store(file) {
  try {
    await call("import", { ...file, replace: false });
  } catch (error) {
    if (!(error instanceof Denial && error.status === 409)) throw error;
    if (confirm(`You have another ${file.name} here. Replace it?`)) await call("import", { ...file, replace: true });
  }
}

/**
 * @param {Workshop} workshop
 * @param {Backup} backup
 */
export function downloadButton(workshop, backup) {
  const save = async () => {
    const { name, ruleFiles } = workshop;
    await ruleFiles.flush();
    const path = ruleFiles.file(name)?.path ?? name;
    const [plainName, entries] = [name.replace(/^.*\//, ""), { ...backup.storage.entries }];
    download(plainName, ruleFiles.text(name));
    const pending = (await call("work", {})).drafts.find((draft) => draft.name === snapshotsOf(path));
    const snapshots = pending?.text ?? entries[`file:${snapshotsOf(path)}`];
    if (snapshots) download(snapshotsOf(plainName), snapshots);
    backup.noteElsewhere(
      Object.fromEntries(Object.entries(entries).filter((entry) => describe(...entry).file === path)),
    );
  };
  const title = "Download this file as it is here, with its snapshots";
  return button("Download", () => workshop.notice.attempt(save), { title });
}

/** @param {string} name A rule file's. */
function snapshotsOf(name) {
  return name.replace(/rules$/, "snapshot");
}
