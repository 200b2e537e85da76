// What depends on where the engine runs. This is `houserules serve`; the one-file page changes it before it starts.

/** @import { Child } from "./dom.js" */
/** @import { Workshop } from "./workshop.js" */

/**
 * @typedef {object} Call
 * @property {string} route
 * @property {string} body
 * @property {string} owner
 * @property {string} seat
 * @property {Pick<RequestInit, "signal" | "keepalive">} settings
 */

export const host = {
  /** Whether people on other screens can take seats. */
  hasGuests: true,

  /**
   * It throws if there is no answer.
   * @param {Call} call
   * @returns {Promise<{ status: number, text: string }>}
   */
  async send({ route, body, owner, seat, settings }) {
    const headers = { "Content-Type": "application/json", "Houserules-Owner": owner, "Houserules-Seat": seat };
    const response = await fetch(`api/${route}`, { method: "POST", headers, body, ...settings });
    return { status: response.status, text: await response.text() };
  },

  /** More buttons for the top of the gallery. @type {() => Child[]} */
  galleryTools: () => [],
  /** For above the gallery's games. @type {() => Child[]} */
  galleryNotices: () => [],
  /** For the top of a table or a workshop. @type {(workshop: Workshop) => Child[]} */
  gameTools: () => [],
  /** For the file in the editor. @type {(workshop: Workshop) => Child[]} */
  fileTools: () => [],
};
