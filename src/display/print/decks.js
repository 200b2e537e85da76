// The buttons at the top of a printout.

/** The widest texture that every virtual tabletop takes. */
const MOST_PIXELS = 4096;
const MOST_PIXELS_A_MILLIMETRE = 12;

/**
 * @param {string} name
 * @param {SVGSVGElement} svg
 */
async function saveAsPng(name, svg) {
  const { width, height } = svg.viewBox.baseVal;
  const scale = Math.min(MOST_PIXELS_A_MILLIMETRE, MOST_PIXELS / Math.max(width, height));
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
  await image.decode();
  const canvas = new OffscreenCanvas(Math.round(width * scale), Math.round(height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  const href = URL.createObjectURL(await canvas.convertToBlob());
  Object.assign(document.createElement("a"), { href, download: `${name}.png` }).click();
}

for (const button of document.querySelectorAll("button")) {
  const svg = button.querySelector("template")?.content.querySelector("svg");
  button.onclick = () => (svg ? saveAsPng(button.dataset.name ?? "deck", svg) : print());
}
