// anywidget takes one module, which has no folder to import from. So scripts.py sends all the
// sources along, and each gets an address of its own here.

/** @param {string} entry @param {Record<string, string>} sources */
export function load(entry, sources) {
  /** @type {Record<string, string>} */
  const addresses = {};
  /** @returns {string} */
  function address(name) {
    const linked = () =>
      sources[name].replace(/from "\.\/(\S+\.js)";/g, (_, other) => `from "${address(other)}";`);
    addresses[name] ??= URL.createObjectURL(new Blob([linked()], { type: "text/javascript" }));
    return addresses[name];
  }
  return import(address(entry)).finally(() => {
    for (const used of Object.values(addresses)) URL.revokeObjectURL(used);
  });
}
