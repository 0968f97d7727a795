// A part of the page as an SVG or a PNG. It is traced from the page itself, so it matches the
// screen, uses the browser's fonts, and needs no kernel.

import { html, svg } from "./dom.js";

const PAINTS = ["fill", "stroke"];
const STYLES = `fill-opacity stroke-opacity stroke-width stroke-dasharray stroke-linecap
  stroke-linejoin paint-order fill-rule`.split(/\s+/);
const FONT = ["font-family", "font-size", "font-weight", "font-style"];
const PADDING = 12;

/** @param {HTMLElement} node @returns {SVGSVGElement} */
export function trace(node) {
  const lists = [...node.querySelectorAll(".cv-bars")];
  const scrolled = lists.map((list) => list.scrollTop);
  for (const list of lists) list.scrollTop = 0;
  // The pictures keep their size, while the bars beside them take all the room that they need.
  for (const part of ["stage", "chart"]) {
    const box = node.querySelector(`.cv-${part}:not([hidden])`)?.getBoundingClientRect();
    node.style.setProperty(`--${part}-width`, `${box?.width ?? 0}px`);
    node.style.setProperty(`--${part}-height`, `${box?.height ?? 0}px`);
  }
  node.classList.add("cv-tracing");
  const { left, top, width, height } = node.getBoundingClientRect();
  const [x, y] = [left - PADDING, top - PADDING];
  const size = { width: Math.ceil(width) + 2 * PADDING, height: Math.ceil(height) + 2 * PADDING };
  const paper = colour(getComputedStyle(node.closest(".cv-root") ?? node).backgroundColor);
  const picture = svg("svg", { ...size, viewBox: `${x} ${y} ${size.width} ${size.height}` });
  picture.append(svg("rect", { x, y, ...size, fill: paper }), ...shapesOf(node));
  node.classList.remove("cv-tracing");
  lists.forEach((list, k) => {
    list.scrollTop = scrolled[k];
  });
  return picture;
}

/** @param {SVGSVGElement} picture */
export const asText = (picture) => new XMLSerializer().serializeToString(picture);

/** @param {SVGSVGElement} picture @returns {Promise<Blob | null>} */
export async function asImage(picture, type, zoom = 2) {
  const image = html("img", { src: `data:image/svg+xml,${encodeURIComponent(asText(picture))}` });
  await image.decode();
  const canvas = html("canvas", { width: zoom * image.width, height: zoom * image.height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((done) => canvas.toBlob(done, type, 0.6));
}

/** @param {Element} node @returns {SVGElement[]} */
function shapesOf(node) {
  const [style, box] = [getComputedStyle(node), node.getBoundingClientRect()];
  if (style.display === "none") return [];
  const place = { x: box.x, y: box.y, width: box.width, height: box.height };
  if (node instanceof SVGSVGElement)
    return [
      svg("svg", { ...place, viewBox: node.getAttribute("viewBox") ?? false }, ...copies(node)),
    ];
  const fill = colour(style.backgroundColor);
  const rx = Number.parseFloat(style.borderTopRightRadius);
  const shapes = fill === "none" ? [] : [svg("rect", { ...place, rx, fill })];
  const inside = [...node.childNodes].flatMap((part) =>
    part instanceof Element ? shapesOf(part) : linesOf(part, style),
  );
  return [...shapes, ...inside];
}

/** SVG cannot wrap a text, so we break it where the page did. @param {Node} text @param {CSSStyleDeclaration} style */
function linesOf(text, style) {
  const lines = new Map();
  for (const { 0: word, index } of (text.textContent ?? "").matchAll(/\S[^\s-]*-?\s*/g)) {
    const range = document.createRange();
    range.setStart(text, index);
    range.setEnd(text, index + word.trimEnd().length);
    const { x, y, height } = range.getBoundingClientRect();
    if (!lines.has(y)) lines.set(y, { place: { x, y: y + 0.79 * height }, words: "" });
    lines.get(y).words += word;
  }
  const font = Object.fromEntries(FONT.map((name) => [name, style.getPropertyValue(name)]));
  const look = { ...font, fill: colour(style.color) };
  return [...lines.values()].map(({ place, words }) =>
    svg("text", { ...place, ...look }, printable(words)),
  );
}

/** The children of an SVG element, each carrying its own style. @returns {Element[]} */
function copies(parent) {
  const isDrawn = (node) => getComputedStyle(node).display !== "none";
  return [...parent.children].filter(isDrawn).map((node) => {
    const [copy, style] = [node.cloneNode(), getComputedStyle(node)];
    for (const name of copy.getAttributeNames()) {
      if (/^(data-|aria-|class|role|tabindex)/.test(name)) copy.removeAttribute(name);
    }
    for (const name of PAINTS) copy.setAttribute(name, colour(style.getPropertyValue(name)));
    for (const name of node.tagName === "text" ? [...STYLES, ...FONT] : STYLES) {
      copy.setAttribute(name, style.getPropertyValue(name));
    }
    copy.append(...(node.tagName === "text" ? [printable(node.textContent)] : copies(node)));
    return copy;
  });
}

/** XML cannot hold control characters. */
const printable = (text) => text.replace(/\p{Cc}|\p{Cs}/gu, " ");

/** Any CSS colour as rgb(), which is all that slide programs read. */
function colour(css) {
  const pen = html("canvas", { width: 1, height: 1 }).getContext("2d");
  if (!pen || css === "none") return "none";
  pen.fillStyle = css;
  pen.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = pen.getImageData(0, 0, 1, 1).data;
  return alpha ? `rgb(${red},${green},${blue})` : "none";
}
