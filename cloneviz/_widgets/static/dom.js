// Small DOM helpers. The files in this folder are joined into one module, in frame.py.
// Users' text only ever reaches the page through text nodes.

function build(node, attributes, children) {
  set(node, attributes);
  node.append(...children);
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Touches only what has changed, which keeps a drag step cheap. `false` removes an attribute.
function set(node, attributes) {
  const known = (node.known ??= {});
  for (const [name, value] of Object.entries(attributes)) {
    if (known[name] === value) continue;
    known[name] = value;
    if (name === "text") node.textContent = value;
    else if (value === false) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
}

// Keeps one child per item, reusing children by key so that focus survives a redraw.
function join(parent, items, key, create, update) {
  const old = parent.byKey ?? new Map();
  parent.byKey = new Map(
    items.map((item, i) => [key(item, i), old.get(key(item, i)) ?? create(item)]),
  );
  for (const [name, child] of old) if (!parent.byKey.has(name)) child.remove();
  let place = parent.firstChild;
  items.forEach((item, i) => {
    const child = parent.byKey.get(key(item, i));
    if (child === place) place = place.nextSibling;
    else parent.insertBefore(child, place);
    update(child, item, i);
  });
}

const byPlace = (item, i) => i;
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const uniqueName = () => "cv" + Math.random().toString(36).slice(2);

// Similar names tend to differ at the end, so the middle goes.
function shorten(text, most) {
  const letters = [...text];
  if (letters.length <= most) return text;
  return `${letters.slice(0, Math.floor(0.4 * most)).join("")}…${letters.slice(1 - Math.ceil(0.6 * most)).join("")}`;
}

function button(text, title, action) {
  const node = html("button", { type: "button", title }, text);
  node.addEventListener("click", action);
  return node;
}

function download(name, data) {
  const href = URL.createObjectURL(new Blob([data]));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
