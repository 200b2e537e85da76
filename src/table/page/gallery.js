// The games to choose from, and those in progress.

import { askAbout, benchLink, call, plainChoice, seatLink } from "./api.js";
import { Notice, box, button, element, field, fill, masthead, picture, select } from "./dom.js";
import { host } from "./host.js";
import { askForName, templateField } from "./naming.js";
import { openSave, openSetup } from "./setup.js";
import { openWorkshopAt } from "./workshop.js";

/** @import { GameCard, TableCard } from "./types" */

/** @param {boolean} isArriving Whether to open the game that `serve` was given. */
export function showGallery(isArriving) {
  document.title = "Houserules";
  const notice = new Notice();
  const shelves = box("shelves");
  const tools = box("tools", ...host.galleryTools(), ...saveOpener(notice));
  fill(
    document.body,
    masthead(tools),
    element("main", { className: "gallery" }, ...host.galleryNotices(), notice.root, shelves),
  );
  notice.say("Setting out the games…");
  void notice.attempt(async () => {
    const gallery = await call("gallery", {});
    notice.say();
    tools.prepend(
      button("New game", newGame),
      button("New house rule", () => newHouseRule(gallery.games)),
    );
    const isCopy = (/** @type {string} */ name) => name.startsWith("games/");
    gallery.games = withDistinctTitles(gallery.games);
    const own = gallery.games.filter((game) => !game.is_shipped);
    const tables = (/** @type {boolean} */ areOver) =>
      gallery.tables.filter((table) => table.is_over === areOver).map((table) => tableCard(table, notice));
    fill(
      shelves,
      shelf("In progress", tables(false)),
      shelf("Finished", tables(true)),
      shelf(`In ${gallery.folder}`, own.map(gameCard)),
      shelf("Rule files to edit", gallery.files.filter((name) => !isCopy(name)).map(fileCard)),
      shelf("Games", gallery.games.filter((game) => game.is_shipped).map(gameCard)),
      shelf("Your copies of shipped files", gallery.files.filter(isCopy).map(fileCard)),
    );
    if (isArriving && gallery.featured) openSetup(gallery.featured);
  });
}

/**
 * @param {string} title
 * @param {HTMLElement[]} cards
 */
function shelf(title, cards) {
  return cards.length > 0 && element("section", {}, element("h2", {}, title), box("cards", ...cards));
}

/**
 * Titles that differ only in their punctuation are told apart by the rest of their games' names.
 * @param {GameCard[]} games
 */
function withDistinctTitles(games) {
  const words = (/** @type {string} */ text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [""];
  return games.map((card) => {
    const title = words(card.title);
    const hasTwin = games.some((other) => other !== card && words(other.title).join() === title.join());
    const rest = words(card.game.replace(/\.rules$/, "")).filter((word) => !title.includes(word));
    return hasTwin && rest.length > 0 ? { ...card, title: `${card.title} (${rest.join(" ")})` } : card;
  });
}

/** @param {GameCard} game */
function gameCard(game) {
  const cover = element("span", { className: "cover", ariaHidden: "true" }, game.picture ? picture(game.picture) : "⚠");
  const choice = plainChoice(game.game);
  const open = () => (game.picture ? openSetup(choice) : location.assign(benchLink(choice)));
  const card = button(cover, open, { className: "card" });
  card.dataset.game = game.game;
  card.append(
    element("strong", {}, game.title),
    element("small", {}, game.credit),
    element("span", { className: "blurb" }, game.doc),
  );
  return card;
}

/** @param {string} name */
function fileCard(name) {
  return box("open-table", element("a", { href: benchLink(plainChoice(name)) }, name));
}

/**
 * Once the game is closed, its card offers to open it again.
 * @param {TableCard} table
 * @param {Notice} notice
 */
function tableCard({ key, title, headline, last_played }, notice) {
  const date =
    last_played && new Date(last_played * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const link = element(
    "a",
    { href: seatLink(key) },
    element("strong", {}, title),
    headline,
    date ? element("small", {}, date) : null,
  );
  const close = async () => {
    await call("close", {}, key);
    fill(card, element("span", {}, `${title} is closed.`), undo);
  };
  const reopen = async () => {
    await call("reopen", { key });
    fill(card, link, closer);
  };
  const closer = button("✕", () => notice.attempt(close), { className: "quiet", ariaLabel: `Close ${title}` });
  const undo = button("Undo", () => notice.attempt(reopen), { ariaLabel: `Open ${title} again` });
  /** @type {HTMLElement} */
  const card = box("open-table", link, closer);
  return card;
}

function newGame() {
  const starts = [
    { name: "board", doc: "A small board game" },
    { name: "cards", doc: "A small card game, with a table of its cards" },
  ];
  const templates = templateField(async () => ({ templates: starts }));
  askForName({ title: "New game", action: "Create", fields: [templates.root] }, async (typed) => {
    const { name } = await call("new-game", { name: typed, has_cards: (await templates.chosen()) === "cards" });
    const choice = plainChoice(name);
    // With no room for another table, it can still be edited.
    const table = await askAbout(choice)("workshop/play", { drafts: {} }).catch(() => null);
    if (table) openWorkshopAt(table.key);
    location.assign(table ? seatLink(table.key) : benchLink(choice));
  });
}

/** @param {GameCard[]} games */
function newHouseRule(games) {
  const playable = games.filter((game) => game.picture);
  const base = select(
    playable.map(({ game, title }) => [game, title]),
    playable[0].game,
    () => void templates.refresh(),
  );
  const templates = templateField(() => askAbout(plainChoice(base.value))("workshop/templates", {}));
  askForName(
    { title: "New house rule", action: "Create", fields: [field("For the game", base), templates.root] },
    async (typed) => {
      const choice = plainChoice(base.value);
      const { name } = await askAbout(choice)("workshop/new-rule", { name: typed, template: await templates.chosen() });
      location.assign(benchLink({ ...choice, with: [name] }));
    },
  );
}

/** @param {Notice} notice */
function saveOpener(notice) {
  const input = element("input", { type: "file", hidden: true });
  input.onchange = () =>
    notice.attempt(async () => {
      const file = input.files?.[0];
      if (!file) return;
      // Bytes, not text: the server knows the encodings in which editors save.
      const bytes = [...new Uint8Array(await file.arrayBuffer())];
      input.value = "";
      await openSave({ name: file.name, bytes });
    });
  return [input, button("Open a save…", () => input.click())];
}
