// A game with its house rules, sent as a link or as a copy of this page, and opened at the other end.

import { call } from "../../../table/page/api.js";
import { box, button, dialog, download, element } from "../../../table/page/dom.js";
import { openSetup } from "../../../table/page/setup.js";
import { attempt, fromBase64, inflated, tell, toBase64Url } from "./plumbing.js";

/** @import { Parcel } from "../../../table/page/types" */

const OPENING_ID = "houserules-opening";
/** Twice the largest rules. A link of a few kilobytes could inflate to far more. */
const MOST_PARCEL_BYTES = 5_000_000;

/** What this page was published with. @type {{ parcel: Parcel | null, seed: string | null }} */
export const opening = JSON.parse(document.getElementById(OPENING_ID)?.textContent ?? "");

/** @param {import("../../../table/page/workshop.js").Workshop} workshop */
export function shareButton(workshop) {
  const share = () => attempt("Not shared", async () => offer(await workshop.askEdited("share", {})));
  return button("Share", share, { title: "Send these rules to a friend, as a file or a link" });
}

/** @param {Parcel} parcel */
async function offer(parcel) {
  const packed = new Blob([JSON.stringify(parcel)]).stream().pipeThrough(new CompressionStream("deflate"));
  const fragment = `#shared=${toBase64Url(new Uint8Array(await new Response(packed).arrayBuffer()))}`;
  const link = element("input", { readOnly: true, value: new URL(fragment, location.href).href, ariaLabel: "Link" });
  link.onfocus = () => link.select();
  const name = `${parcel.choice.game.replace(/\.rules$/, "")}.html`;
  const aboutLink =
    location.protocol === "file:"
      ? "This page is a file on your machine, so its link works only here. From a web host it would work anywhere."
      : "The link holds the rules too, and opens this page.";
  dialog(
    `Share ${parcel.title}`,
    box(
      "choices form",
      element("p", {}, "The file holds these rules, as you have edited them, and all that is needed to play."),
      button(`Download ${name}`, () => download(name, pageWith(parcel)), { className: "primary" }),
      element("p", {}, aboutLink),
      link,
    ),
  );
}

/**
 * The head holds the whole page, and none of the user's other work.
 * @param {Parcel} parcel
 */
function pageWith(parcel) {
  const head = /** @type {HTMLHeadElement} */ (document.head.cloneNode(true));
  head.querySelector("title")?.replaceChildren(parcel.title);
  head
    .querySelector(`#${OPENING_ID}`)
    ?.replaceChildren(JSON.stringify({ parcel, seed: null }).replaceAll("<", "\\u003c"));
  return `<!doctype html>\n<html lang="en">\n${head.outerHTML}\n<body><noscript>This page needs JavaScript.</noscript></body>\n</html>\n`;
}

/**
 * Opens the game in the address, now or later; or, with a bare address, the one that the page holds.
 * It returns once the dialog that the page starts with is closed.
 */
export async function openWhatIsShared() {
  const openLink = () => {
    const packed = new URLSearchParams(location.hash.slice(1)).get("shared");
    if (packed === null) return;
    history.replaceState(null, "", "#");
    return attempt("Not opened", async () => receive(await unpacked(packed)));
  };
  const { parcel } = opening;
  addEventListener("hashchange", openLink);
  await (parcel && !location.hash ? attempt("Not opened", () => receive(parcel)) : openLink());
  const first = document.querySelector("dialog");
  if (first) await new Promise((closed) => first.addEventListener("close", closed));
}

/** @param {Parcel} parcel */
async function receive(parcel) {
  const { choice, warning } = await call("receive", parcel);
  openSetup(choice, false);
  if (warning) tell("Changed rules", warning);
}

/** @param {string} packed */
async function unpacked(packed) {
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, onward) {
      if ((size += chunk.length) > MOST_PARCEL_BYTES) throw new RangeError();
      onward.enqueue(chunk);
    },
  });
  try {
    return await new Response(inflated(fromBase64(packed), "deflate").pipeThrough(limit)).json();
  } catch {
    throw new Error(
      size > MOST_PARCEL_BYTES
        ? "This link holds more than any game can."
        : "This link is cut short or damaged. Ask for it again, or for the file.",
    );
  }
}
