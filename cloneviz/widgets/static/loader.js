// anywidget takes one module, which has no folder to import from. So scripts.py sends all the
// sources along, and each gets an address of its own here. No two of them have the same file name.

/** @param {string} entry @param {Record<string, string>} sources */
function load(entry, sources) {
  /** @type {Record<string, string>} */
  const addresses = {};
  /** @returns {string} */
  function address(name) {
    const linked = () =>
      sources[name].replace(/from "\.\S*\/(\w+\.js)";/g, (_, other) => `from "${address(other)}";`);
    addresses[name] ??= URL.createObjectURL(new Blob([linked()], { type: "text/javascript" }));
    return addresses[name];
  }
  return import(address(entry)).finally(() => {
    for (const used of Object.values(addresses)) URL.revokeObjectURL(used);
  });
}

/** Waits until Python has said what to show. @param {import("./protocol").Model} model */
function firstState(model) {
  return new Promise((done) => {
    function look() {
      if (!JSON.parse(model.get("_shown") || "{}").model) return;
      model.off("change:_shown", look);
      done(undefined);
    }
    model.on("change:_shown", look);
    look();
  });
}

/**
 * anywidget gives up on a module that takes two seconds to load, which can happen on a busy
 * machine. So this module is ready at once, and it is each view that waits for the sources.
 * @param {string} entry @param {Record<string, string>} sources
 */
export function widgetFrom(entry, sources) {
  const loading = load(entry, sources);
  return {
    async render(host) {
      const [module] = await Promise.all([loading, firstState(host.model)]);
      return module.render(host);
    },
  };
}
