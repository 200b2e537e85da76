// Builds elements. Text only ever goes in as text nodes, so nothing from a rule file can become markup.

/** @typedef {Node | string | null | undefined | false} Child */

const LONGEST_PRESS_MS = 1000;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  return fill(Object.assign(document.createElement(tag), properties), ...children);
}

/**
 * @param {string} className
 * @param {...Child} children
 */
export function box(className, ...children) {
  return element("div", { className }, ...children);
}

/**
 * While an action's promise is pending, further presses do nothing.
 * @param {Child} label
 * @param {() => unknown} action
 * @param {Partial<HTMLButtonElement>} [properties]
 */
export function button(label, action, properties = {}) {
  let isBusy = false;
  const onclick = async () => {
    if (isBusy) return;
    isBusy = true;
    try {
      await action();
    } finally {
      isBusy = false;
    }
  };
  return element("button", { type: "button", onclick, ...properties }, label);
}

/** The second click would land on whatever the first one put there. Buttons within `.repeating` take every click. */
export function ignoreDoubleClicks() {
  const ignore = (/** @type {MouseEvent} */ event) => {
    const control = event.target instanceof Element && event.target.closest("button, label, a, summary");
    if (event.detail < 2 || !control || control.closest(".repeating")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", ignore, { capture: true });
}

/** @type {Promise<unknown>} */
let press = Promise.resolve();

/** Follows each press on a control until its click has landed. */
export function followPresses() {
  const follow = (/** @type {PointerEvent} */ { target }) => {
    if (!(target instanceof Element && target.closest("button, label, a, summary")) || target.closest("select")) return;
    const ended = new AbortController();
    press = new Promise((landed) => {
      const finish = () => setTimeout(landed, 0, ended.abort());
      for (const end of ["click", "pointercancel"])
        addEventListener(end, finish, { capture: true, signal: ended.signal });
      setTimeout(finish, LONGEST_PRESS_MS);
    });
  };
  addEventListener("pointerdown", follow, { capture: true });
}

/** A control that is made anew or disabled in the middle of a press loses its click, so such a change waits for this. */
export function clickLanded() {
  return press;
}

/**
 * Replaces an element's children. A button that had the focus hands it to its successor.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  if (focused instanceof HTMLButtonElement) {
    [...parent.querySelectorAll("button")].find((other) => other.textContent === focused.textContent)?.focus();
  }
  return parent;
}

/**
 * @param {[value: string, label: string][]} options
 * @param {string} value
 * @param {(value: string) => void} changed
 */
export function select(options, value, changed) {
  const list = element("select", {}, ...options.map(([value, label]) => element("option", { value }, label)));
  list.value = value;
  list.onchange = () => changed(list.value);
  return list;
}

/**
 * The engine's picture as an element.
 * @param {string} svg
 */
export function picture(svg) {
  const parsed = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  return /** @type {SVGSVGElement} */ (/** @type {Element} */ (document.importNode(parsed, true)));
}

/** @param {import("./types").ShownEmblem} emblem */
export function badge(emblem) {
  const symbol = [...emblem.symbol].length > 2 ? "" : emblem.symbol;
  const disc = element("span", { className: "emblem", ariaHidden: "true" }, symbol);
  Object.assign(disc.style, { background: emblem.color, color: emblem.ink });
  return disc;
}

/**
 * A name from a rule file as it would be written in a sentence.
 * @param {string} name
 */
export function spoken(name) {
  const words = name.replaceAll(/[_-]/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** @param {string} text What is between backquotes is code. */
export function withCode(text) {
  return text.split("`").map((part, index) => (index % 2 === 1 ? element("code", {}, part) : part));
}

/**
 * Opens a dialog that removes itself once closed.
 * @param {string} title
 * @param {...Child} children
 */
export function dialog(title, ...children) {
  const opened = element("dialog", { ariaLabel: title, onclose: () => opened.remove() });
  const close = button("✕", () => opened.close(), { className: "quiet", ariaLabel: "Close" });
  fill(opened, element("header", {}, element("h2", {}, title), close), ...children);
  addEventListener("hashchange", () => opened.close(), { once: true });
  document.body.append(opened);
  opened.showModal();
  return opened;
}

/**
 * A button that opens a list of others. It shuts at the next click, wherever that is.
 * @param {string} label
 * @param {HTMLElement} items
 */
export function menu(label, items) {
  const root = element("details", { className: "menu" }, element("summary", {}, label), items);
  root.ontoggle = () => {
    if (root.open) addEventListener("click", shut, { once: true });
  };
  root.onkeydown = (event) => {
    if (event.key === "Escape") root.open = false;
  };
  /** @param {MouseEvent} event */
  const shut = ({ target }) => {
    if (target !== root.firstElementChild) root.open = false;
  };
  return root;
}

/**
 * @param {Node | string} label
 * @param {Node} input
 */
export function field(label, input) {
  return element("label", { className: "field" }, label, input);
}

/**
 * @param {string} title
 * @param {HTMLElement[]} fields
 */
export function group(title, fields) {
  return fields.length > 0 && element("fieldset", {}, element("legend", {}, title), ...fields);
}

/**
 * The bar at the top of the page.
 * @param {...Child} children
 */
export function masthead(...children) {
  const home = element(
    "a",
    { href: "#", className: "brand" },
    element("img", { src: "icon.svg", alt: "" }),
    "Houserules",
  );
  return element("header", { className: "masthead" }, home, ...children);
}

/**
 * @param {string} name
 * @param {BlobPart} contents
 */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents]));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** Takes down each notice that the server does not answer. */
export function forgetSilence() {
  for (const notice of document.querySelectorAll(".notice.unanswered")) fill(notice).className = "notice";
}

/** A place for messages, which a screen reader reads out. */
export class Notice {
  root = element("div", { className: "notice", role: "status" });

  /** @param {...Child} children */
  say(...children) {
    fill(this.root, ...children).className = "notice";
  }

  /** @param {...Child} children */
  warn(...children) {
    fill(this.root, ...children).className = "notice bad";
  }

  /**
   * Draws it only if what it tells of has changed, as buttons that are made anew in the middle of a click would lose it.
   * @param {unknown} state
   * @param {() => void} draw
   */
  drawOnce(state, draw) {
    const look = JSON.stringify(state);
    if (look !== this.root.dataset.look) draw();
    this.root.dataset.look = look;
  }

  /**
   * Runs something that the server may refuse, and shows the refusal.
   * @param {() => Promise<unknown>} work
   */
  async attempt(work) {
    try {
      await work();
    } catch (error) {
      this.warn(error instanceof Error ? error.message : String(error));
      if (error instanceof Error && "status" in error && error.status === 0) this.root.classList.add("unanswered");
    }
  }
}
