// Shows a written card large enough to read, while the mouse rests on it or a finger holds it.

const SVG = "http://www.w3.org/2000/svg";
const DELAY_MS = 450;

export class Magnifier {
  view = document.createElementNS(SVG, "svg");
  timer = 0;
  /** Whether the last touch was held, and so was no tap. */
  wasHeld = false;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.view.classList.add("magnified");
    root.addEventListener("pointerover", (event) => this.begin(event));
    for (const ending of ["pointerout", "pointerup", "pointercancel"]) root.addEventListener(ending, () => this.end());
    root.addEventListener("contextmenu", (event) => this.wasHeld && event.preventDefault());
  }

  /** @param {PointerEvent} event */
  begin({ target, pointerType, clientX, clientY }) {
    this.end();
    this.wasHeld = false;
    const card = target instanceof Element && target.closest(".cell, .picked")?.querySelector(".wordy");
    if (!(card instanceof SVGGElement)) return;
    this.timer = setTimeout(() => {
      const { x, y, width, height } = card.getBBox();
      const drawing = card.ownerSVGElement;
      for (const name of ["font-family", "font-weight", "text-anchor", "fill"])
        this.view.setAttribute(name, drawing?.getAttribute(name) ?? "");
      this.view.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
      this.view.replaceChildren(card.cloneNode(true));
      // It keeps out from under the hand.
      this.view.classList.toggle("low", clientY < innerHeight / 2);
      this.view.classList.toggle("right", clientX < innerWidth / 3);
      document.body.append(this.view);
      this.wasHeld = pointerType !== "mouse";
    }, DELAY_MS);
  }

  end() {
    clearTimeout(this.timer);
    this.view.remove();
  }
}
