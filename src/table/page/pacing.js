// Shows the moves that a page has missed. With cards or dice they come one at a time, or a trick would be gathered and
// a roll used up before anybody had seen it.

import { animate, isMotionWanted, redraw } from "./animation.js";
import { pause } from "./api.js";
import { element } from "./dom.js";

/** @import { Board } from "./board.js" */
/** @import { Scene } from "./types" */

const LINGER_MS = 650;
const HOLD_MS = 1600;
const MOST_STEPS = 8;

export class Pacer {
  /** What the picture is held for. The log says it too, for screen readers. */
  caption = element("p", { className: "caption", ariaHidden: "true" });
  /** When the picture has been up for long enough. */
  freeAt = 0;
  captionTimer = 0;

  /**
   * @param {Board} board
   * @param {(at: number, midway: boolean) => Promise<Scene>} sceneAt
   */
  constructor(board, sceneAt) {
    this.board = board;
    this.sceneAt = sceneAt;
  }

  /**
   * Plays the entries of the log from one scene to the next.
   * @param {Scene} before
   * @param {Scene} scene
   */
  async catchUp(before, scene) {
    const missed = scene.log.slice(before.at, scene.at);
    const isLive = scene.game_version !== before.game_version && missed.length <= MOST_STEPS;
    const hasCards = isMotionWanted() && this.board.root.querySelector('[data-shape="card"]');
    const isHeld = this.caption.textContent || missed.some((entry) => entry.caption || entry.has_still);
    if (!isLive || !(hasCards || isHeld)) {
      const motions = missed.flatMap((entry) => entry.motions);
      return animate(this.board, motions);
    }
    for (const [index, entry] of missed.entries()) {
      const at = before.at + index + 1;
      // Nobody waits to see their own move.
      if (index > 0 || !before.awaits_me) await this.wait();
      this.hold(null);
      await animate(this.board, entry.motions);
      if (entry.has_still) {
        await this.show(at, true);
        this.hold(entry.caption ?? "");
        await this.wait();
      }
      if (!entry.has_still) this.hold(entry.caption);
      if (index + 1 < missed.length) await this.show(at, false);
    }
  }

  wait() {
    return pause(this.freeAt - performance.now());
  }

  /** @param {string | null} caption With none, the picture is free at once. */
  hold(caption) {
    this.caption.textContent = caption;
    this.freeAt = performance.now() + (caption === null ? 0 : HOLD_MS);
    clearTimeout(this.captionTimer);
    this.captionTimer = setTimeout(() => (this.caption.textContent = ""), HOLD_MS);
  }

  /**
   * @param {number} at
   * @param {boolean} midway
   */
  async show(at, midway) {
    const scene = await this.sceneAt(at, midway).catch(() => null);
    if (scene) this.draw(scene.picture);
  }

  /** @param {string} picture */
  draw(picture) {
    redraw(this.board, picture);
    this.freeAt = Math.max(this.freeAt, performance.now() + (isMotionWanted() ? LINGER_MS : 0));
  }
}
