// The Menu's ways to keep a scene, and to open one. None of them needs a kernel.

import { paneFor } from "./answers.js";
/** @import { SceneControls } from "./protocol" */
/** @import { SceneStore } from "./scene_store.js" */
import { uniqueName } from "./basics.js";
import { button } from "./controls.js";
import { div, download, html, show } from "./dom.js";
import { open } from "./figure.js";
import { isSceneText, sceneAsText, sceneFromText } from "./scene_file.js";
import { asImage, asText, trace } from "./snapshot.js";
import { sceneAsCsv, sceneFromCells } from "./spreadsheet.js";

/** @param {SceneControls} controls @param {HTMLElement} panes */
export function keeping(controls, panes) {
  const { shell } = controls;
  const { setup } = shell.store;
  const text = () => sceneAsText(shell.state.scene);
  function openText(source, cause) {
    let news = "";
    const isOpen = shell.act((figure) => {
      if (isSceneText(source)) return open(figure, sceneFromText(source, shell.store.setup));
      const { length, takesVoters } = paneFor(shell.store, figure.scene.rules[0]);
      const read = sceneFromCells(source, figure.scene, setup.limits, takesVoters || !length);
      news = read.news;
      return open(figure, read.scene);
    }, cause);
    // The box for pasting takes any message with it as it closes.
    if (isOpen && news) queueMicrotask(() => shell.tell(news, panes, "news"));
    return isOpen;
  }

  function saveCsv(cause) {
    const { scene } = shell.state;
    const weighed = scene.rules.map((rule) => ({ ...paneFor(shell.store, rule), name: rule.name }));
    const weighings = weighed.flatMap(({ name, weights, isStale }) =>
      weights && !isStale ? { name, weights } : [],
    );
    download("scene.csv", sceneAsCsv(scene, weighings));
    if (weighings.length < weighed.length) {
      shell.tell("Python had not yet weighed this scene, so the file lacks those weights.", cause);
    }
  }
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
    // The still is seldom seen, and a sharp one would double the size of the file.
    const still = await asImage(trace(panes), "image/jpeg", Math.min(760 / panes.clientWidth, 1));
    download("figure.html", await standalonePage(shell.store, still));
    if (panes.querySelector(".cv-note:not(:empty), .cv-bars[data-old]")) {
      shell.tell("Python had not yet weighed this scene, so the file lacks those bars.", cause);
    }
  }

  /** A picture waits a little for its verdicts and its map, and then leaves out any that are old. */
  async function snapshot() {
    const isAtWork = () => shell.root.querySelector("[data-stale=true], .cv-bars[data-old]");
    for (let tries = 0; tries < 30 && isAtWork(); tries++) {
      await new Promise((resume) => setTimeout(resume, 100));
    }
    return trace(panes);
  }

  const savePicture = "Save a picture for slides";
  return [
    button("Copy", "Copy the scene as text", copy),
    button("Paste", "Paste a scene, or cells from a spreadsheet", () => showText("")),
    button("Download", "Save the scene as a file", () => download("scene.json", text())),
    controls.file(
      "Open",
      "Open a scene file or a CSV",
      ".json,.csv,.tsv,.txt",
      setup.limits.fileBytes,
      openFile,
    ),
    button("CSV", "Save the points and their weights for a spreadsheet", saveCsv),
    button("SVG", savePicture, async () => download("scene.svg", asText(await snapshot()))),
    button("PNG", savePicture, async () =>
      download("scene.png", await asImage(await snapshot(), "image/png")),
    ),
    ...(setup.template
      ? [button("Save as HTML", "A live figure that needs no Python", saveHtml)]
      : []),
  ];
}

/** The same file as `Explorer.save_html` writes. @param {SceneStore} store @param {Blob | null} still */
async function standalonePage(store, still) {
  const { model, setup, state, line } = store;
  const [{ ready, scene, start }, asSaved] = [state, store.stateForPython()];
  const isAnswered = sceneAsText(line.shown.state.scene) === sceneAsText(scene);
  const figure = JSON.stringify({
    script: model.get("_esm"),
    styles: model.get("_css"),
    setup: {
      ...setup,
      name: uniqueName(),
      startReady: asSaved.ready,
      start: ready ? start : scene,
    },
    shown: {
      ...line.shown,
      state: asSaved,
      answer: isAnswered ? line.shown.answer : {},
      reply: null,
    },
  });
  const packed = new Blob([figure]).stream().pipeThrough(new CompressionStream("gzip"));
  const parts = { FIGURE: await inBase64(packed), STILL: await inBase64(still) };
  return setup.template?.replace(/FIGURE|STILL/g, (name) => parts[name]);
}

async function inBase64(data) {
  const bytes = new Uint8Array(await new Response(data).arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

function textDialog(shell, openText) {
  const box = html("textarea", {
    rows: 5,
    "aria-label": "The scene as text",
    placeholder:
      "Paste a scene here, or cells from a spreadsheet: a name and some numbers in each row",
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
