// The Menu's ways to keep a scene, and to open one. None of them needs a kernel.

/** @import { SceneControls } from "./protocol" */
/** @import { SceneStore } from "./scene_store.js" */
import { same, uniqueName } from "./basics.js";
import { button } from "./controls.js";
import { div, download, html, show } from "./dom.js";
import { open } from "./figure.js";
import { sceneAsText, sceneFromText } from "./scene_file.js";
import { asPng, asText, trace } from "./snapshot.js";

/** @param {SceneControls} controls @param {HTMLElement} panes */
export function keeping(controls, panes) {
  const { shell } = controls;
  const { setup } = shell.store;
  const text = () => sceneAsText(shell.state.scene);
  const openText = (source, cause) =>
    shell.act((figure) => open(figure, sceneFromText(source, shell.store.setup)), cause);
  const showText = textDialog(shell, openText);

  function copy() {
    const note = showText(text());
    // The dialog also serves where the page may not use the clipboard.
    navigator.clipboard?.writeText(text()).then(
      () => note.replaceChildren("Copied."),
      () => {},
    );
  }

  /** @param {File} file */
  function openFile(file, cause) {
    const reader = new FileReader();
    reader.addEventListener("load", () => openText(reader.result, cause));
    reader.readAsText(file);
  }

  async function saveHtml(cause) {
    await recording(shell.store);
    download("figure.html", await standalonePage(shell.store));
    if (shell.state.ready && !hasRecording(shell.store)) {
      shell.tell("Python was not free, so the file has no verdicts for the slider.", cause);
    }
  }

  const savePicture = "Save a picture for slides";
  return [
    button("Copy", "Copy the scene as text", copy),
    button("Paste", "Paste a scene that was copied", () => showText("")),
    button("Download", "Save the scene as a file", () => download("scene.json", text())),
    controls.file("Open", "Open a scene file", ".json", setup.limits.fileBytes, openFile),
    button("SVG", savePicture, () => download("scene.svg", asText(trace(panes)))),
    button("PNG", savePicture, async () => download("scene.png", await asPng(trace(panes)))),
    ...(setup.template
      ? [button("Save as HTML", "A live figure that needs no Python", saveHtml)]
      : []),
  ];
}

/**
 * Asks Python for the verdicts that the saved file should hold, and waits for them. A kernel that
 * is at other work could keep us waiting for ever, so then we go ahead without.
 * @param {SceneStore} store
 */
function recording(store) {
  const { line, model, state } = store;
  const isAtOtherWork =
    line.status === "busy" || (store.isInStep && model.widget_manager?.kernel?.status === "busy");
  if (!(state.ready || state.scene.axioms) || !line.hasPython || isAtOtherWork) return;
  store.send({ record: true });
  return new Promise((done) => {
    function look() {
      if (line.isWaiting && line.hasPython) return;
      store.listeners.delete(look);
      done(undefined);
    }
    store.listeners.add(look);
  });
}

/** Whether Python has recorded this ready scene under its present settings. @param {SceneStore} store */
function hasRecording({ setup, state }) {
  const settings = ({ r, norm, rules }) => [state.ready?.frames[0].r ?? r, norm, rules];
  return setup.recorded?.some(
    ({ ready, scene }) =>
      ready === state.ready?.name && same(settings(scene), settings(state.scene)),
  );
}

/** The same file as `Explorer.save_html` writes. @param {SceneStore} store */
async function standalonePage(store) {
  const { model, setup, state, line } = store;
  const [{ ready, scene, start }, asSaved] = [state, store.stateForPython()];
  const isAnswered = sceneAsText(line.shown.state.scene) === sceneAsText(scene);
  const figure = JSON.stringify({
    script: model.get("_esm"),
    styles: model.get("_css"),
    setup: { ...setup, name: uniqueName(), ready, start: ready ? start : scene },
    shown: { ...line.shown, state: asSaved, answer: isAnswered ? line.shown.answer : {} },
  });
  const packed = new Blob([figure]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const letters = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return setup.template?.replace("FIGURE", btoa(letters));
}

function textDialog(shell, openText) {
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
  const opener = button("Open this scene", "Show the scene in the box", (node) => {
    if (openText(box.value, node)) close();
  });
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
