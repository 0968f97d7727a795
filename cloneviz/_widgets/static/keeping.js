// Ways to keep a scene. All but opening one work without a kernel.

/** @import { Scene, ShownScene } from "./protocol" */
/** @import { Controls } from "./controls.js" */
import { button } from "./controls.js";
import { div, download, html, set, show } from "./dom.js";
import { waysBack } from "./shell.js";
import { asPng, asText, trace } from "./snapshot.js";

/**
 * The menu's items.
 * @param {Controls<ShownScene>} controls @param {() => Scene} scene @param {HTMLElement} panes
 */
export function keeping(controls, scene, panes) {
  const { shell } = controls;
  const text = () => JSON.stringify(scene());
  const open = (source, cause, done) =>
    shell.upload({ do: "open" }, new Blob([source]), cause, done);
  const showText = textDialog(shell, open);
  const copy = () => {
    const note = showText(text());
    // The dialog also serves where the page may not use the clipboard.
    navigator.clipboard?.writeText(text()).then(
      () => note.replaceChildren("Copied."),
      () => {},
    );
  };
  const save = () => download("scene.json", text());
  shell.advice.append(
    html("b", {}, "The kernel is gone or out of reach, so the weights are frozen."),
    div(
      "cv-buttons",
      "First keep your scene: ",
      button("Download scene", "Save it as a file", save),
      button("Copy scene", "Copy it as text", copy),
    ),
    waysBack(),
    "The new widget then offers to restore the scene. If it does not, use Menu ▸ Open.",
  );
  rescue(shell, text, open);
  return [
    button("Copy", "Copy the scene as text", copy),
    button("Paste", "Paste a scene that was copied", () => showText("")),
    button("Download", "Save the scene as a file", save),
    controls.file("Open", "Open a scene file", ".json", () => ({ do: "open" })),
    button("SVG", "Save a picture for slides", () => download("scene.svg", asText(trace(panes)))),
    button("PNG", "Save a picture for slides", async () =>
      download("scene.png", await asPng(trace(panes))),
    ),
  ];
}

function textDialog(shell, open) {
  const box = html("textarea", {
    rows: 5,
    "aria-label": "The scene as text",
    placeholder: "Paste a scene here",
  });
  const note = html("span", { role: "status" });
  const close = () => {
    show(dialog, false);
    show(shell.notice, false);
    shell.refocus();
  };
  const opener = button("Open this scene", "Show the scene in the box", (node) =>
    open(box.value, node, close),
  );
  const buttons = div("cv-buttons", opener, button("Close", "Hide the box", close), note);
  const dialog = html("div", { class: "cv-dialog cv-float", hidden: true }, box, buttons);
  dialog.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  shell.root.append(dialog);
  return (text) => {
    show(dialog, true);
    box.value = text;
    note.replaceChildren();
    box.select();
    // Once the menu has closed, which takes the focus back to its button.
    setTimeout(() => box.focus({ preventScroll: true }));
    return note;
  };
}

/** Keeps an edited scene in the browser when its kernel dies, and offers it to the next widget. */
function rescue(shell, text, open) {
  const key = `cloneviz ${shell.state.name}`;
  const stored = withStorage((storage) => storage.getItem(key));
  const forget = () => {
    withStorage((storage) => storage.removeItem(key));
    show(offer, false);
    shell.refocus();
  };
  const offer = div(
    "cv-offer cv-float cv-buttons",
    "You had edited this scene when its kernel stopped.",
    button("Restore", "Show the scene as you left it", (node) => open(stored, node, forget)),
    button("Discard", "Forget that scene", forget),
  );
  set(offer, { hidden: !stored });
  shell.root.append(offer);
  let wasCutOff = false;
  shell.onDraw(({ canUndo }) => {
    const isEdited = canUndo || shell.link.unanswered.some(({ command }) => command.do !== "audit");
    if (shell.isCutOff && isEdited) withStorage((storage) => storage.setItem(key, text()));
    else if (wasCutOff && !shell.isCutOff) withStorage((storage) => storage.removeItem(key));
    wasCutOff = shell.isCutOff;
  });
}

/** A host may forbid storage, or have it full. @param {(storage: Storage) => unknown} use */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
