// Stands in for `houserules serve`: the engine runs in a worker, and keeps its work in the browser's storage.

import { isOwner, keepOwnerKey } from "../../../table/page/api.js";
import { box, button, element, fill, masthead } from "../../../table/page/dom.js";
import { host } from "../../../table/page/host.js";
import { Backup } from "./backup.js";
import { Engine } from "./engine.js";
import { downloadButton, fileOpener, takeDrops } from "./files.js";
import { fromBase64, inflated, tell } from "./plumbing.js";
import { opening, openWhatIsShared, shareButton } from "./sharing.js";
import { BrowserStorage } from "./storage.js";

/** These use every core and show their results in one place, so each stops the one before. */
const TRIAL_ROUTES = ["workshop/simulate", "workshop/judge", "workshop/tune", "workshop/interplay"];
/** These take long and change nothing, so each gets an engine of its own, and the board stays alive meanwhile. */
const LONG_ROUTES = [...TRIAL_ROUTES, "gallery", "workshop/gaps", "workshop/clashes"];
/** The files that these write came from outside the browser. */
const BRINGING_ROUTES = ["import", "receive"];
const FULL =
  "This browser's storage is full, so your latest work will be lost with this tab. Download it, or close some games.";

/**
 * @param {string} packedEngine The WebAssembly, gzipped and in base 64.
 * @param {string} worker The address of the worker's script.
 */
export function standInForServer(packedEngine, worker) {
  const compiled = new Response(inflated(fromBase64(packedEngine), "gzip")).arrayBuffer().then(WebAssembly.compile);
  /** @type {Engine | undefined} */
  let main;
  /** @type {Engine | undefined} */
  let trial;
  let wasAllStored = true;
  /** While files are coming in, they would be taken for work that is nowhere else. */
  let bringing = 0;
  const storage = new BrowserStorage(() => {
    main?.stop();
    trial?.stop();
    showThatAnotherTabHasIt();
  });
  const backup = new Backup(storage);
  /** @type {ConstructorParameters<typeof Engine>[2]} */
  const keep = (changes, problems) => {
    const isAllStored = storage.keep(changes);
    if (wasAllStored && !isAllStored && storage.isInCharge) tell("Not stored", FULL);
    wasAllStored = isAllStored;
    if (Object.keys(changes).length > 0 && bringing === 0) backup.draw();
    if (problems.length > 0) tell("Not opened", problems.join("\n"));
  };

  host.send = async (call) => {
    const code = { worker, module: await compiled };
    // The gallery compiles every game, which would hold up the one that was shared, and may never be seen.
    if (call.route === "gallery") await arrival;
    const isUnwanted = call.route === "gallery" && /^#(seat|edit)=/.test(location.hash);
    if (isUnwanted || !storage.isInCharge) return new Promise(() => {});
    const settings = { entries: storage.entries, seed: opening.seed, cores: navigator.hardwareConcurrency || 1 };
    if (LONG_ROUTES.includes(call.route)) {
      const aside = new Engine(code, settings, () => {});
      if (TRIAL_ROUTES.includes(call.route)) {
        trial?.stop();
        trial = aside;
      }
      return aside.ask(call).finally(() => aside.stop());
    }
    if (!main || main.hasStopped) main = new Engine(code, settings, keep);
    if (!BRINGING_ROUTES.includes(call.route)) return main.ask(call);
    const before = { ...storage.entries };
    bringing++;
    const answer = await main.ask(call).finally(() => bringing--);
    const brought = Object.entries(storage.entries).filter(
      ([key, text]) => key.startsWith("file:") && text !== before[key],
    );
    backup.noteElsewhere(Object.fromEntries(brought));
    return answer;
  };
  host.hasGuests = false;
  host.galleryTools = fileOpener;
  host.galleryNotices = () => [backup.notice.root];
  host.gameTools = (workshop) => [backup.button, shareButton(workshop)];
  host.fileTools = (workshop) => [downloadButton(workshop, backup)];
  if (!isOwner()) keepOwnerKey("");
  addEventListener("beforeunload", (event) => wasAllStored || !storage.isInCharge || event.preventDefault());
  takeDrops();
  const arrival = openWhatIsShared();
}

function showThatAnotherTabHasIt() {
  const words = element("p", {}, "Houserules is now open in another tab, with all your games and drafts.");
  const takeOver = button("Use it here", () => location.reload(), { className: "primary" });
  fill(document.body, masthead(), element("main", { className: "gallery" }, words, box("buttons", takeOver)));
}
