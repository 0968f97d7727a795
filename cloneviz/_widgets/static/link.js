// The line to the kernel: one command in flight, the rest queued, the newest move winning.

const SLOW_MS = 1500;
const RESEND_MS = 3000;
const MAX_UPLOAD_BYTES = 8_000_000; // Jupyter drops the connection at 10 MiB a message.

class Link {
  constructor(model, root, onState, whenGone) {
    Object.assign(this, { model, root, onState, whenGone });
    this.name = uniqueName();
    this.count = 0;
    this.queue = [];
    this.inFlight = null;
    this.state = JSON.parse(model.get("state"));
    this.error = html("div", { class: "cv-error", role: "alert" });
    this.status = html("div", { class: "cv-status", role: "status" });
    root.append(this.status, this.error);
    set(this.error, { text: this.state.error });

    const receive = () => this.receive();
    const save = (message, buffers) => {
      if (message.view === this.name) download(message.download, buffers[0]);
    };
    model.on("change:state", receive);
    model.on("msg:custom", save);
    const timer = setInterval(() => this.watchKernel(), 500);
    model.widget_manager?.get_model(this.state.model)?.then(
      (own) => (this.ownModel = own),
      () => {},
    );
    this.close = () => {
      clearInterval(timer);
      model.off("change:state", receive);
      model.off("msg:custom", save);
    };
  }

  get isIdle() {
    return !this.inFlight && !this.queue.length;
  }

  send(command, buffer) {
    const last = this.queue.at(-1)?.command;
    if (command.do === "move" && last?.do === "move" && last.id === command.id) this.queue.pop();
    this.queue.push({ command, buffer });
    this.flush();
  }

  flush() {
    if (!this.inFlight && this.queue.length && !this.isGone) {
      const { command, buffer } = this.queue.shift();
      this.inFlight = { command, buffer, number: ++this.count, sentAt: performance.now() };
      this.transmit();
    }
    set(this.root, { "aria-busy": String(!this.isIdle) });
  }

  // Safe to repeat: the kernel carries out each numbered command once.
  transmit() {
    const { command, buffer, number } = this.inFlight;
    this.transmittedAt = performance.now();
    this.model.send({ ...command, view: this.name, number }, undefined, buffer ? [buffer] : []);
  }

  receive() {
    this.state = JSON.parse(this.model.get("state"));
    const answered = this.inFlight?.number <= this.state.answered[this.name] ? this.inFlight : null;
    if (answered) this.inFlight = null;
    if (answered || this.state.error) set(this.error, { text: this.state.error });
    else if (!this.inFlight) set(this.error, { text: "" });
    this.flush();
    this.onState(answered);
  }

  // Commands that the kernel has not yet answered, oldest first.
  get unanswered() {
    return [this.inFlight, ...this.queue].filter(Boolean).map((entry) => entry.command);
  }

  complain(text) {
    set(this.error, { text });
  }

  upload(command, blob) {
    if (blob.size > MAX_UPLOAD_BYTES) {
      const size = (blob.size / 1e6).toFixed(1);
      this.complain(
        `That is ${size} MB, and the page takes up to 8 MB. Open the file from Python.`,
      );
    } else blob.arrayBuffer().then((buffer) => this.send(command, buffer));
  }

  fileButton(text, title, accept, command) {
    const input = html("input", { type: "file", accept, hidden: "" });
    input.addEventListener("change", () => {
      if (input.files[0]) this.upload(command(input.files[0]), input.files[0]);
      input.value = "";
    });
    return html(
      "span",
      {},
      button(text, title, () => input.click()),
      input,
    );
  }

  // Only looks, and sends nothing: a heartbeat would keep an idle Binder session from ending.
  watchKernel() {
    const kernel = this.model.widget_manager?.kernel;
    const isLost = kernel === null || kernel?.isDisposed || /dead|restarting/.test(kernel?.status);
    const isCutOff = kernel && kernel.connectionStatus !== "connected";
    this.isGone = isLost || isCutOff || this.ownModel?.comm_live === false;
    // A command or its answer can be lost with the connection.
    const isOverdue = this.inFlight && performance.now() - this.transmittedAt > RESEND_MS;
    if (isOverdue && !this.isGone && kernel?.status !== "busy") this.transmit();
    this.flush();
    const isSlow = this.inFlight && performance.now() - this.inFlight.sentAt > SLOW_MS;
    this.busyTicks = kernel?.status === "busy" && this.isIdle ? (this.busyTicks ?? 0) + 1 : 0;
    const isBusy = isSlow || this.busyTicks > 6;
    const busy = "The kernel is busy, so this may lag. It will catch up.";
    const text = this.isGone
      ? `The kernel is gone or out of reach. ${this.whenGone}`
      : isBusy
        ? busy
        : "";
    set(this.status, { text });
    set(this.root, { "data-kernel": this.isGone ? "gone" : isBusy ? "busy" : "live" });
  }
}

// The attribute keeps JupyterLab from taking our keys for its own shortcuts.
function widgetRoot(el) {
  const root = html("div", {
    class: "cv-root mathjax_ignore",
    "data-lm-suppress-shortcuts": "true",
  });
  el.append(root);
  return root;
}
