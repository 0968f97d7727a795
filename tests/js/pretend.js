// A model with a pretend kernel behind it, which answers when a test says so.

export const LIMITS = {
  points: 20,
  coordinates: 5,
  labelLength: 500,
  smallest: 1e-100,
  largest: 1e100,
};

const about = (title, more) => ({
  title,
  picture: "points",
  length: "r",
  takesNorm: true,
  ...more,
});
export const RULES = {
  g_r: about("Local voting"),
  f_nu: about("All radii", { takesNu: true }),
  uniform: about("Uniform"),
  voronoi: about("Voronoi"),
};

export function sceneOf(places, settings = {}) {
  const points = places.map((at, id) => ({ id, label: "ABCDEFGH"[id], family: id, at }));
  const view = [
    [-3, -2],
    [6, 4],
  ];
  const usual = { r: 1, rules: [{ name: "g_r" }], box: null, view, selected: 0, axioms: false };
  return { points, ...usual, norm: 2, ...settings };
}

export function pretendKernel(shown = {}, setup = {}, widget_manager = undefined) {
  const listeners = new Set();
  const kernel = { sent: [], shown: { model: "id", receipts: {}, ...shown } };
  kernel.model = {
    widget_manager,
    get: (name) => JSON.stringify(name === "_shown" ? kernel.shown : setup),
    on: (_, listener) => listeners.add(listener),
    off: (_, listener) => listeners.delete(listener),
    set() {},
    save_changes() {},
    send: (message) => kernel.sent.push(message),
  };
  kernel.publish = (changes = {}) => {
    Object.assign(kernel.shown, changes);
    for (const listener of listeners) listener();
  };
  kernel.answer = (changes = {}, error = "", { page, number } = kernel.sent.at(-1)) => {
    kernel.shown.receipts[page] = { number, error };
    kernel.publish(changes);
  };
  return kernel;
}
