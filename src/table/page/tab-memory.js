// Something that outlasts a reload of this tab, for one table or one workshop.

/** @template Value */
export class TabMemory {
  /**
   * @param {string} name
   * @param {() => string} here What tells this table or workshop from others.
   */
  constructor(name, here) {
    this.name = `houserules-${name}`;
    this.here = here;
  }

  /** @returns {Value | null} */
  get() {
    const kept = JSON.parse(sessionStorage.getItem(this.name) ?? "null");
    return kept?.place === this.here() ? kept.value : null;
  }

  /**
   * @param {Value | null} value
   * @param {string} [place]
   */
  set(value, place = this.here()) {
    sessionStorage.setItem(this.name, JSON.stringify({ place, value }));
  }
}
