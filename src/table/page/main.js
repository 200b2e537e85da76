// Shows the gallery, a table or the workshop, as the address's fragment says.

import { benchChoice, keepOwnerKey } from "./api.js";
import { showBench } from "./bench.js";
import { followPresses, ignoreDoubleClicks } from "./dom.js";
import { showGallery } from "./gallery.js";
import { Table } from "./table.js";

let visit = new AbortController();

function route() {
  visit.abort();
  visit = new AbortController();
  const fragment = new URLSearchParams(location.hash.slice(1));
  const ownerKey = fragment.get("owner");
  if (ownerKey) {
    keepOwnerKey(ownerKey);
    // Out of the address bar, it cannot be copied to a friend by mistake.
    fragment.delete("owner");
    history.replaceState(null, "", fragment.has("edit") ? `#${fragment}` : location.pathname);
  }
  const seatKey = fragment.get("seat");
  if (seatKey) new Table(seatKey, visit.signal, fragment.has("flip")).show();
  else if (fragment.has("edit")) showBench(benchChoice(fragment), visit.signal);
  else showGallery(ownerKey !== null);
}

ignoreDoubleClicks();
followPresses();
addEventListener("hashchange", route);
route();
