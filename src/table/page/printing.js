// The dialog that saves a game as a file to print: all of it, or only what an earlier set lacks.

import { Notice, box, button, dialog, download, element, group } from "./dom.js";

/** @import { Printed } from "./types" */

/**
 * @param {string} title The game's, by which its last print is remembered.
 * @param {() => Promise<Printed>} whole
 * @param {(since: string | null) => Promise<Printed>} changes With no earlier printout, they are from the plain game.
 */
export function openPrinting(title, whole, changes) {
  const [notice, memory] = [new Notice(), `houserules-printed-${title}`];
  /** @type {{ manifest: string, time: number } | null} */
  const last = JSON.parse(localStorage.getItem(memory) ?? "null");
  const file = element("input", { type: "file", accept: ".html,.htm", ariaLabel: "An earlier printout" });
  let chosen = whole;
  /** @type {(label: string, make: typeof whole, more?: Node | string) => HTMLLabelElement} */
  const option = (label, make, more) => {
    const radio = element("input", { type: "radio", name: "print", checked: make === whole });
    radio.onchange = () => (chosen = make);
    return element("label", { className: "switch" }, radio, element("span", {}, label, element("small", {}, more)));
  };
  const fromFile = async () => {
    if (!file.files?.[0]) throw new Error("Choose the file that you printed from last time.");
    return changes(await file.files[0].text());
  };
  const earlier = option("Only what has changed since an earlier printout", fromFile, file);
  file.onchange = () => earlier.querySelector("input")?.click();
  const options = [
    option("Everything", whole, "The rulebook, the board and all the parts."),
    option("Only what the house rules and options add", () => changes(null), "For a set of the plain game."),
    ...(last
      ? [option("Only what has changed since my last print", () => changes(last.manifest), when(last.time))]
      : []),
    earlier,
  ];
  const save = async () => {
    notice.say("Laying it out…");
    const { name, text, manifest, is_empty } = await chosen();
    download(name, text);
    notice.say(is_empty ? "Nothing new needs printing." : `Saved ${name}. Open it, and print it at 100%.`);
    localStorage.setItem(memory, JSON.stringify({ manifest, time: Date.now() }));
  };
  const saving = button("Save the file", () => notice.attempt(save), { className: "primary" });
  dialog("Print", box("choices form", group("What to print", options)), element("footer", {}, notice.root, saving));
}

/** @param {number} time */
function when(time) {
  return new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}
