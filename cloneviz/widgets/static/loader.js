// What anywidget is given. scripts.py puts all the modules of a widget before this.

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

/** @param {(host: any) => unknown} render */
export function widgetFrom(render) {
  return { render: (host) => firstState(host.model).then(() => render(host)) };
}
