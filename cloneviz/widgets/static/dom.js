// Small DOM helpers. Users' text only ever reaches the page through text nodes.

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/** @type {WeakMap<Element, Attributes>} */
const known = new WeakMap();
/** @type {WeakMap<Element, Map<unknown, Element>>} */
const keyed = new WeakMap();

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  set(node, attributes);
  node.append(...children);
  return node;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  set(node, attributes);
  node.append(...children);
  return node;
}

/** @param {string} name @param {(Node | string)[]} children */
export const div = (name, ...children) => html("div", { class: name }, ...children);

/**
 * Touches only what has changed, which keeps a drag step cheap. `false` removes an attribute.
 * @param {Element} node @param {Attributes} attributes
 */
export function set(node, attributes) {
  let old = known.get(node);
  if (!old) {
    old = {};
    known.set(node, old);
  }
  for (const name in attributes) {
    const value = attributes[name];
    if (old[name] === value) continue;
    old[name] = value;
    if (name === "text") node.textContent = `${value}`;
    else if (value === false || value === undefined) node.removeAttribute(name);
    else node.setAttribute(name, `${value}`);
  }
}

/** @param {Element} node */
export const show = (node, isShown) => set(node, { hidden: !isShown });

/**
 * Keeps one child for each item, reusing children by key so that focus survives a redraw.
 * @template Item
 * @param {Element} parent
 * @param {Item[]} items
 * @param {(item: Item, i: number) => unknown} key
 * @param {(item: Item) => Element} create
 * @param {(node: Element, item: Item, i: number) => void} update
 */
export function join(parent, items, key, create, update) {
  const old = keyed.get(parent) ?? new Map();
  const now = new Map(items.map((x, i) => [key(x, i), old.get(key(x, i)) ?? create(x)]));
  keyed.set(parent, now);
  for (const [name, node] of old) if (!now.has(name)) node.remove();
  let place = parent.firstChild;
  items.forEach((item, i) => {
    const node = now.get(key(item, i));
    if (node === place) place = node.nextSibling;
    else parent.insertBefore(node, place);
    update(node, item, i);
  });
}

/** @param {Element} parent @param {keyof SVGElementTagNameMap} tag @param {Attributes[]} shapes */
export function drawShapes(parent, tag, shapes) {
  // A node is reused only for the same attributes, or it would keep some of its old ones.
  const key = (shape, i) => `${shape.class} ${Object.keys(shape)} ${i}`;
  join(parent, shapes, key, () => svg(tag), set);
}

/** The path of a circle. @param {number[]} centre @param {number} r */
export const dot = ([x, y], r) =>
  `M${x - r},${y}a${r},${r} 0 1,0 ${2 * r},0a${r},${r} 0 1,0 ${-2 * r},0z`;

/** What has the focus, if that is inside this node. Some hosts put it in a shadow root. @param {Element} node */
export function focusIn(node) {
  const { activeElement } = /** @type {Document} */ (node.getRootNode());
  return activeElement && node.contains(activeElement) ? activeElement : undefined;
}

/** The child that `join` made for this key. */
export const child = (parent, key) => /** @type {HTMLElement=} */ (keyed.get(parent)?.get(key));

export const byPlace = (_item, i) => i;

/** Scrolls the list, and never the page, until the row is in view. */
export function scrollWithin(list, row) {
  const offset = row.getBoundingClientRect().top - list.getBoundingClientRect().top;
  if (offset < 0 || offset > list.clientHeight - row.offsetHeight)
    list.scrollTop += offset - list.clientHeight / 2;
}

export function download(name, data) {
  const href = URL.createObjectURL(new Blob([data]));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
