// One game in progress, as one link sees it.

import { call, isOwner } from "./api.js";
import { HandDialog } from "./by-hand.js";
import { ChangeList } from "./changes.js";
import { Connection } from "./connection.js";
import { controlButtons, offerButtons } from "./controls.js";
import { Notice, box, button, clickLanded, download, element, fill, masthead } from "./dom.js";
import { History } from "./history.js";
import { host } from "./host.js";
import { Pacer } from "./pacing.js";
import { openPrinting } from "./printing.js";
import { ruleChip, showRulebook } from "./rulebook.js";
import { clockStrip, legendItems, showConnected, sidePanels, tickClocks } from "./sides.js";
import { Turn } from "./turn.js";
import { Workshop } from "./workshop.js";

/** @import { Ask, DecideRequest, ProposalKind, Scene } from "./types" */

const NARROW_SCREEN = matchMedia("(max-width: 600px)");
const NARROW_BOARD = 600;
const MOVE_PATIENCE_MS = 30_000;

export class Table {
  /** @type {Scene | null} */
  scene = null;
  /** How this screen looks at the game. `seat` matters only where people with secrets share it. */
  viewpoint = {
    seat: /** @type {number | null} */ (null),
    at: /** @type {number | null} */ (null),
    midway: false,
    trying: /** @type {string[]} */ ([]),
    flip: false,
    narrow: NARROW_SCREEN.matches,
  };
  /** By seat. @type {boolean[]} */
  connected = [];
  trouble = new Notice();
  warning = new Notice();
  offerNews = new Notice();
  /** Why something other than a move was not done. It outlasts the change to the game that may have been the cause. */
  denial = new Notice();
  clocks = box("clocks");
  title = element("h1");
  headline = element("h2", { className: "headline", ariaLive: "polite" });
  announcement = element("p", { className: "announcement", role: "status" });
  houseRules = box("house-rules");
  offers = box("buttons");
  sides = box("sides");
  controls = box("controls");
  legend = element("ul");
  legendBox = element("details", { className: "legend" }, element("summary", {}, "What the signs mean"), this.legend);
  history = new History(
    (at) => this.look({ at }),
    () => this.download("table/record"),
  );
  turn = new Turn(this);
  pacer = new Pacer(this.turn.board, (at, midway) => this.ask("table/scene", { ...this.viewpoint, at, midway }));
  main = element("main", { className: "table" });

  /**
   * @param {string} key
   * @param {AbortSignal} leaving
   * @param {boolean} isFlipped
   */
  constructor(key, leaving, isFlipped) {
    this.viewpoint.flip = isFlipped;
    this.key = key;
    this.leaving = leaving;
    this.changes = new ChangeList(key, () => this.showRules());
    this.connection = new Connection(key, leaving, {
      look: () => this.viewpoint,
      show: (scene) => this.change(scene),
      showConnected: (connected) => showConnected(this.sides, (this.connected = connected)),
      showTrouble: (trouble) => {
        if (trouble !== this.trouble.root.textContent) this.trouble.warn(trouble);
        this.main.classList.toggle("stale", trouble !== "");
      },
    });
    const resizes = new ResizeObserver(() => this.fitTable());
    resizes.observe(this.turn.board.root);
    leaving.addEventListener("abort", () => resizes.disconnect());
    const ticker = setInterval(() => this.main.matches(".stale") || tickClocks(this.main), 200);
    leaving.addEventListener("abort", () => clearInterval(ticker));
  }

  show() {
    const { turn } = this;
    const workshop = isOwner() ? this.makeWorkshop() : null;
    const tools = box(
      "tools",
      button("Rules", () => this.showRules()),
      button("Print", () => this.print(), { title: "Save a file with the board and all the parts" }),
      button("Flip", () => this.flip()),
      button("Save", () => this.download("table/save")),
      ...(workshop ? host.gameTools(workshop) : []),
      workshop?.opener,
    );
    const status = box(
      "status",
      this.headline,
      this.announcement,
      this.changes.root,
      this.offerNews.root,
      this.offers,
      turn.buttons,
      turn.afterthoughtLabel,
      turn.notice.root,
      this.denial.root,
      this.warning.root,
    );
    const panel = box(
      "panel",
      status,
      this.houseRules,
      this.sides,
      this.controls,
      this.history.root,
      turn.typed,
      this.legendBox,
      turn.confirmingLabel,
    );
    fill(
      document.body,
      masthead(this.title, tools),
      box("connection", this.trouble.root),
      fill(this.main, box("play", this.clocks, turn.board.root, this.pacer.caption, panel), workshop?.root),
    );
    void this.connection.follow();
  }

  makeWorkshop() {
    return new Workshop({
      leaving: this.leaving,
      ask: this.ask,
      table: {
        key: this.key,
        entryShown: () => this.scene?.at,
        showPresent: () => this.look({ at: null }),
        tell: (news) => this.turn.notice.say(news),
      },
    });
  }

  /** @type {Ask} */
  ask = (route, body) => call(route, body, this.key);

  /** @param {DecideRequest} move */
  decide(move) {
    this.denial.say();
    return call("table/decide", move, this.key, { signal: AbortSignal.timeout(MOVE_PATIENCE_MS) });
  }

  /** @param {Partial<Table["viewpoint"]>} change */
  look(change) {
    Object.assign(this.viewpoint, "at" in change && { midway: false }, change);
    this.connection.refresh();
  }

  /** Piles are laid out as on a phone wherever they have little width, as beside the workshop. */
  fitTable() {
    const { root, svg } = this.turn.board;
    const narrow = NARROW_SCREEN.matches || root.clientWidth < Math.min(NARROW_BOARD, root.clientHeight);
    if (narrow !== this.viewpoint.narrow && svg?.querySelector(".cloth")) this.look({ narrow });
  }

  /** The address remembers it, so that a refresh does not turn the board back. */
  flip() {
    this.look({ flip: !this.viewpoint.flip });
    history.replaceState(null, "", `#seat=${this.key}${this.viewpoint.flip ? "&flip" : ""}`);
  }

  /**
   * Keeps a seat's secrets on the screen after it has moved, until its player hides them.
   * @param {number | null} seat
   */
  keepLookingAs(seat) {
    if (seat !== this.viewpoint.seat && this.scene?.shares_secrets) this.look({ seat });
  }

  /** @param {Scene} scene */
  async change(scene) {
    const before = this.scene;
    const isNewDecision =
      before?.game_version !== scene.game_version || before.at !== scene.at || before.seat !== scene.seat;
    if (before && scene.at > before.at) {
      this.turn.picker = null;
      this.turn.notice.say();
      await this.pacer.catchUp(before, scene);
    }
    await clickLanded();
    this.scene = scene;
    document.title = `${scene.present_headline} – ${scene.title}`;
    this.title.textContent = scene.title;
    this.headline.textContent = scene.headline;
    this.announcement.textContent = scene.announcement;
    this.headline.classList.toggle("thinking", scene.is_thinking);
    this.main.classList.toggle("over", scene.is_over);
    this.pacer.draw(scene.picture);
    this.turn.begin(scene, isNewDecision);
    fill(
      this.sides,
      ...sidePanels(
        scene,
        (seat, bot) => this.standIn(scene, seat, bot),
        (at) => this.look({ at, midway: true }),
      ),
    );
    fill(this.houseRules, ...houseRules(scene));
    showConnected(this.sides, this.connected);
    fill(this.clocks, ...clockStrip(scene));
    this.changes.draw(scene.changes);
    this.offerNews.say(scene.proposal_news);
    this.warning.warn(scene.warning);
    fill(this.offers, ...offerButtons(this, scene));
    fill(this.controls, ...controlButtons(this, scene));
    fill(this.legend, ...legendItems(scene.legend));
    this.legendBox.hidden = scene.legend.length === 0;
    this.history.draw(scene);
    this.main.dataset.version = String(scene.game_version);
    this.fitTable();
  }

  /** @param {() => Promise<unknown>} work */
  request(work) {
    this.turn.notice.say();
    this.denial.say();
    return this.denial.attempt(work);
  }

  /**
   * @param {Scene} scene The one that was on the screen when the button was pressed.
   * @param {ProposalKind | null} what
   * @param {number} [answers] The id of the offer that this answers.
   */
  propose({ version }, what, answers) {
    return this.request(async () => {
      await this.ask("table/propose", { what, answers, version });
      if (this.viewpoint.at !== null) this.look({ at: null });
    });
  }

  /**
   * @param {Scene} scene
   * @param {number} seat
   * @param {string | null} bot
   */
  standIn({ version }, seat, bot) {
    return this.request(() => this.ask("table/stand-in", { seat, bot, version }));
  }

  moveByHand() {
    this.look({ at: null });
    return this.request(async () => new HandDialog(await this.ask("table/things", {}), this.ask));
  }

  showRules() {
    return this.turn.notice.attempt(async () => showRulebook(await this.ask("table/rulebook", {})));
  }

  /** A guest, who has no earlier set, gets the whole at once. */
  print() {
    if (!isOwner()) return this.download("table/print");
    const changes = (/** @type {string | null} */ since) => this.ask("workshop/print", { since, with_drafts: false });
    openPrinting(this.scene?.title ?? "", () => this.ask("table/print", {}), changes);
  }

  /** @param {"table/save" | "table/record" | "table/print"} route */
  download(route) {
    return this.turn.notice.attempt(async () => {
      const { name, text } = await this.ask(route, {});
      download(name, text);
    });
  }
}

/**
 * They are told in full until play begins, and then by name.
 * @param {Scene} scene
 */
function houseRules({ house_rules, story }) {
  if (house_rules.length === 0) return [];
  const isNew = story.every((turn) => !turn.moves);
  const told = house_rules.map((rule) => (isNew ? element("p", {}, ruleChip(rule), rule.doc) : ruleChip(rule)));
  return [element("small", {}, "Played with "), ...told];
}
