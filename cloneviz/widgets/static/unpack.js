// Brings the figures of a page to life without Python. Each is JSON, packed by gzip and written
// in base 64, and is drawn in the element that holds it. The packing is done by scripts.py.

/** @param {Element} holder */
async function unpack(holder) {
  const bytes = Uint8Array.from(atob(holder.textContent), (letter) => letter.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { script, styles, setup, shown } = await new Response(unpacked).json();
  document.head.append(Object.assign(document.createElement("style"), { textContent: styles }));

  // This stands in for a widget's model, and says that there is no kernel behind it.
  const traits = {
    _esm: script,
    _css: styles,
    _setup: JSON.stringify(setup),
    _shown: JSON.stringify(shown),
  };
  const model = {
    get: (name) => traits[name],
    on() {},
    off() {},
    send() {},
    set() {},
    save_changes() {},
    widget_manager: { get_model: async () => ({ comm_live: false }) },
  };
  // Many sites forbid scripts from any address, but allow those that stand in the page, as this does.
  const code = Object.assign(document.createElement("script"), { widget: { render(_host) {} } });
  code.textContent = script.replace(/^export default/, "document.currentScript.widget =");
  document.head.append(code);
  await code.widget.render({ model, el: holder.parentElement });
  // Until here, and for good if anything has failed, the reader sees a still picture.
  if (holder.parentElement?.querySelector(".cv-root")) holder.nextElementSibling?.remove();
}

for (const holder of document.querySelectorAll(".cv-packed")) unpack(holder);
