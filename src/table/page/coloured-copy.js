// The coloured copy of a text that lies under the editor's text area, one element to a line.

import { element } from "./dom.js";

/** @import { Token } from "./types" */

export class ColouredCopy {
  root = element("div", { className: "copy", ariaHidden: "true" });
  text = "";
  /** Each layer's tokens are in order. @type {{ syntax: Token[], faults: Token[], found: Token[] }} */
  layers = { syntax: [], faults: [], found: [] };

  /** @param {Partial<ColouredCopy["layers"]>} layers */
  colour(layers) {
    Object.assign(this.layers, layers);
    this.draw();
  }

  /**
   * Keeps the colours on either side of an edit in place, until the parser's answer comes.
   * @param {string} text
   * @param {Token[]} found
   */
  follow(text, found) {
    const old = this.text;
    const shortest = Math.min(old.length, text.length);
    let [head, tail] = [0, 0];
    while (head < shortest && old[head] === text[head]) head++;
    while (head + tail < shortest && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
    const shift = text.length - old.length;
    /** @type {(token: Token) => Token[]} */
    const moved = ([start, end, kind]) => {
      if (end <= head) return [[start, end, kind]];
      if (start >= old.length - tail) return [[start + shift, end + shift, kind]];
      return start <= head && end >= old.length - tail ? [[start, end + shift, kind]] : [];
    };
    this.text = text;
    this.colour({ syntax: this.layers.syntax.flatMap(moved), faults: [], found });
  }

  /** @param {number} offset */
  lineAt(offset) {
    return this.root.children[this.text.slice(0, offset).split("\n").length - 1];
  }

  /**
   * The box of the character at an offset or, at the end of a line, of the place after it.
   * @param {number} offset
   */
  boxAt(offset) {
    const line = this.lineAt(offset);
    let column = offset - (offset === 0 ? 0 : this.text.lastIndexOf("\n", offset - 1) + 1);
    const runs = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
    const range = document.createRange();
    while (runs.nextNode()) {
      const { length } = /** @type {Text} */ (runs.currentNode);
      if (length === 0) continue;
      range.setStart(runs.currentNode, Math.min(column, length));
      range.setEnd(runs.currentNode, Math.min(column + 1, length));
      if (column < length) break;
      column -= length;
    }
    return range.getClientRects()[0] ?? line.getBoundingClientRect();
  }

  /**
   * The start of the word that is drawn at a point of the window, if one is.
   * @param {number} x
   * @param {number} y
   */
  wordAt(x, y) {
    const holds = (/** @type {DOMRect} */ box) => x >= box.left && x < box.right && y >= box.top && y < box.bottom;
    const lines = [...this.root.children];
    const number = lines.findIndex((line) => holds(line.getBoundingClientRect()));
    if (number < 0) return null;
    let offset = this.text.split("\n", number).reduce((sum, line) => sum + line.length + 1, 0);
    for (const run of lines[number].childNodes) {
      if (run instanceof Element && [...run.getClientRects()].some(holds)) return offset;
      offset += run.textContent?.length ?? 0;
    }
    return null;
  }

  draw() {
    const { text } = this;
    const layers = Object.values(this.layers).map((tokens) => ({ tokens, next: 0 }));
    const edges = layers.flatMap(({ tokens }) => tokens.flatMap(([start, end]) => [start, end]));
    const cuts = [...new Set([0, text.length, ...edges])].sort((a, b) => a - b);
    const lines = document.createDocumentFragment();
    let line = lines.appendChild(element("div"));
    for (const [index, start] of cuts.slice(0, -1).entries()) {
      const kinds = layers.flatMap((layer) => {
        while (layer.tokens[layer.next]?.[1] <= start) layer.next++;
        const token = layer.tokens[layer.next];
        return token?.[0] <= start ? [token[2]] : [];
      });
      for (const [number, run] of text
        .slice(start, cuts[index + 1])
        .split("\n")
        .entries()) {
        if (number > 0) line = lines.appendChild(element("div"));
        line.append(kinds.length > 0 ? element("span", { className: kinds.join(" ") }, run) : run);
      }
    }
    this.root.replaceChildren(lines);
  }
}
