// Keeps a table's page up to date, and notices when it cannot.

import { Denial, call, pause } from "./api.js";

/** @import { News, Scene, SceneRequest } from "./types" */

/**
 * @typedef {object} Listener
 * @property {() => SceneRequest} look How the table is to be looked at.
 * @property {(scene: Scene) => Promise<void>} show
 * @property {(connected: boolean[]) => void} showConnected
 * @property {(trouble: string) => void} showTrouble It is empty once all is well.
 */

/** The server answers within five seconds, even with no news. */
const NEWS_PATIENCE_MS = 9000;
const SCENE_PATIENCE_MS = 30_000;
const RETRY_MS = 1000;
const POLL_MS = 700;
/**
 * A browser opens only six connections to a server. So only the tab that was used last holds one open to wait for
 * news, and the others ask again and again.
 */
const FRONT_TAB = "houserules-front-tab";
const THIS_TAB = String(Math.random());

export class Connection {
  /** @type {News | null} */
  news = null;
  /** The version on the screen; null if a scene is wanted in any case. @type {number | null} */
  version = null;
  looks = 0;
  waiting = new AbortController();

  /**
   * @param {string} key
   * @param {AbortSignal} leaving
   * @param {Listener} listener
   */
  constructor(key, leaving, listener) {
    this.key = key;
    this.leaving = leaving;
    this.listener = listener;
    const settings = { signal: leaving, capture: true };
    for (const use of ["focus", "pointerdown", "keydown"]) addEventListener(use, () => this.comeToFront(), settings);
    addEventListener("storage", (event) => event.key === FRONT_TAB && this.waiting.abort(), settings);
    addEventListener("online", () => this.waiting.abort(), settings);
    addEventListener("pagehide", () => this.leave(), settings);
    leaving.addEventListener("abort", () => this.leave());
  }

  get isInFront() {
    return localStorage.getItem(FRONT_TAB) === THIS_TAB;
  }

  comeToFront() {
    if (this.isInFront) return;
    localStorage.setItem(FRONT_TAB, THIS_TAB);
    this.waiting.abort();
  }

  leave() {
    this.waiting.abort();
    call("table/news", { is_leaving: true }, this.key, { keepalive: true }).catch(() => {});
  }

  /** Asks for the scene again, as it is to be looked at in another way. */
  refresh() {
    this.looks++;
    this.version = null;
    this.waiting.abort();
  }

  async follow() {
    if (!document.hidden) this.comeToFront();
    while (!this.leaving.aborted) {
      const { signal } = (this.waiting = new AbortController());
      try {
        if (this.version === null) await this.fetchScene();
        else await this.fetchNews(signal);
      } catch (error) {
        if (!(error instanceof Denial)) throw error;
        if (signal.aborted) continue;
        if (error.status === 404) return this.listener.showTrouble(error.message);
        const cause = error.status === 0 ? "The connection is lost." : error.message;
        this.listener.showTrouble(`${cause} This board may be out of date. Reconnecting…`);
        this.version = this.news = null;
        await pause(RETRY_MS, signal);
      }
    }
  }

  async fetchScene() {
    const { looks } = this;
    const signal = AbortSignal.timeout(SCENE_PATIENCE_MS);
    const scene = await call("table/scene", this.listener.look(), this.key, { signal });
    if (looks !== this.looks || this.leaving.aborted) return;
    this.version = scene.version;
    this.listener.showTrouble("");
    await this.listener.show(scene);
  }

  /** @param {AbortSignal} waiting */
  async fetchNews(waiting) {
    const after = this.isInFront && this.news && this.version !== null ? { ...this.news, version: this.version } : null;
    const signal = AbortSignal.any([waiting, AbortSignal.timeout(NEWS_PATIENCE_MS)]);
    const news = await call("table/news", { after, is_leaving: false }, this.key, { signal });
    this.news = news;
    this.listener.showConnected(news.connected);
    if (news.version !== this.version) this.version = null;
    else if (!this.isInFront) await pause(POLL_MS, waiting);
  }
}
