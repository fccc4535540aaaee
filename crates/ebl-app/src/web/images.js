// Labelling pixels: a brush on an image, with a model that learns behind it.

/** @typedef {{ image: number, label: string | null, radius: number, points: number[][] }} Stroke */

/** @type {[string, string][]} */
const PAINTING_KEYS = [
  ["drag", "paints; with the right button, or with Space held, it pans"],
  ["wheel, + and -", "zoom; 0 shows the whole image"],
  ["1 to 9", "choose a label; A adds one, and Escape goes back to the image"],
  ["F2", "renames the chosen label"],
  ["E", "erases"],
  ["[ and ]", "make the brush smaller and larger"],
  ["arrows", "move the brush, and paint while Shift is held; Enter paints a dot"],
  ["O and U", "show or hide the model's labels, and where it is unsure"],
  ["PageUp, PageDown", "go through the images; N goes to the one that is most worth painting"],
  ["Ctrl+Enter", "paints the rest of the image as the model has labelled it"],
  ["Ctrl+Z", "undoes"],
];

class Painter {
  /** @type {[string, number[]][]} */
  labels = [];
  /** `null` is the eraser. @type {string | null} */
  label = null;
  /** Where the brush is, in the image's pixels. */
  brush = [0, 0];
  /** @type {Stroke | undefined} */
  stroke;
  /** Those that the server's picture does not show yet. @type {Stroke[]} */
  unsaved = [];
  isPanning = false;
  /** @type {[number, string] | null} */
  suggestion = null;
  /** Changes take turns. @type {Promise<unknown>} */
  queue = Promise.resolve();

  status = new Status();
  notice = new Notice();
  viewer = new Viewer((context) => this.decorate(context));
  legend = element("div", { className: "legend" });
  name = element("input", {
    id: "name",
    placeholder: "a new label",
    ariaLabel: "The name of a new label",
    autocomplete: "off",
  });
  width = element("input", {
    type: "range",
    min: "2",
    max: "120",
    value: "10",
    ariaLabel: "The size of the brush",
    oninput: () => this.viewer.draw(),
  });
  picker = element("select", { ariaLabel: "Image", onchange: () => this.open(this.picker.selectedIndex) });
  reason = element("small", { id: "reason" });
  refresh = coalesced(
    (isOutdated) => this.learn(isOutdated),
    () => this.notice,
  );

  /** @param {string[]} names */
  constructor(names) {
    this.names = shortened(names);
    const toggle = (/** @type {Layer} */ layer) => () => (this.viewer.toggle(layer), this.showLabels());
    /** @type {Record<string, Action>} */
    this.actions = {
      rename: { name: "Rename", key: "F2", run: () => this.rename() },
      erase: { name: "Eraser", key: "E", run: () => this.choose(null) },
      labels: { name: "Model's labels", key: "O", run: toggle("labels") },
      doubt: { name: "Unsure, in pink", key: "U", run: toggle("doubt") },
      next: { name: "Paint this next", key: "N", run: () => this.suggestion && this.open(this.suggestion[0]) },
      accept: {
        name: "Keep the overlay as paint",
        key: "Ctrl+Enter",
        run: () => this.change("accept", this.viewer.image),
      },
      undo: { name: "Undo", key: "Ctrl+Z", run: () => this.change("undo", null) },
      fit: { name: "Fit", key: "0", run: () => this.viewer.fit() },
      finish: {
        name: "Export",
        key: "Ctrl+S",
        isMain: true,
        run: () => this.queue.then(() => exportAll(this.status, this.notice)),
      },
      keys: { name: "Keys", key: "F1", run: () => showKeys(PAINTING_KEYS) },
    };
    this.buttons = Object.fromEntries(Object.entries(this.actions).map(([name, action]) => [name, button(action)]));
    const { rename, erase, labels, doubt, next, accept, undo, fit, finish, keys } = this.buttons;
    const heading = (/** @type {string} */ text) => element("h2", {}, text);
    const adder = element(
      "div",
      { className: "adder" },
      this.name,
      button({ name: "Add", key: "A", run: () => this.add() }),
    );
    const side = [
      heading("Labels"),
      this.legend,
      adder,
      rename,
      heading("Brush"),
      this.width,
      erase,
      heading("Overlay"),
      labels,
      doubt,
      accept,
      next,
      this.reason,
    ];
    document.body.append(
      element(
        "div",
        { className: "editor painter" },
        element(
          "header",
          {},
          this.picker,
          fit,
          undo,
          element("span", { id: "progress" }),
          this.status.element,
          finish,
          keys,
        ),
        element("main", {}, element("aside", {}, ...side), this.viewer.canvas),
        element("footer", {}, this.notice.element),
      ),
    );
    const { canvas } = this.viewer;
    canvas.addEventListener("pointerdown", (event) => this.press(event));
    canvas.addEventListener("pointermove", (event) => this.drag(event));
    canvas.addEventListener("lostpointercapture", () => this.lift());
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    document.addEventListener("keydown", (event) => this.pressed(event));
    document.addEventListener("keyup", (event) =>
      event.key === "Shift" ? this.lift() : event.key === " " && (this.isPanning = false),
    );
    addEventListener("blur", () => (this.lift(), (this.isPanning = false)));
    addEventListener("beforeunload", (event) => this.unsaved.length > 0 && event.preventDefault());
  }

  async start() {
    this.status.version = (await request("status")).version;
    await this.open(Number(location.hash.slice(1)) || 0);
    (this.labels.length ? this.viewer.canvas : this.name).focus();
    this.choose(this.labels[0]?.[0] ?? null);
    const changed = async () => {
      this.status.version = (await request("status")).version;
      await this.describe();
      await this.viewer.fetch(["paint"]);
      this.refresh();
    };
    this.status.watch(this.notice, changed);
  }

  /** @param {number} wanted */
  async open(wanted) {
    const image = Math.max(0, Math.min(this.names.length - 1, wanted));
    this.lift();
    try {
      const size = await this.status.during("opening", this.describe(image));
      this.lift();
      this.viewer.open(image, size);
      this.brush = size.map((length) => length / 2);
      history.replaceState(null, "", `#${image}`);
      this.refresh();
    } catch (error) {
      this.notice.say(error);
    }
    if (!this.picker.length) this.picker.append(...this.names.map((name) => element("option", {}, name)));
    this.picker.selectedIndex = this.viewer.image;
  }

  /** Shows the labels and which images are painted, and gives an image's size. */
  async describe(image = this.viewer.image) {
    /** @type {{ size: number[], labels: Painter["labels"], painted: boolean[], canUndo: boolean }} */
    const { size, labels, painted, canUndo } = await request(`image/${image}`);
    this.picker.replaceChildren(
      ...this.names.map((name, index) =>
        element("option", { selected: index === image }, `${painted[index] ? "● " : ""}${name}`),
      ),
    );
    document
      .getElementById("progress")
      ?.replaceChildren(`${painted.filter(Boolean).length} of ${counted(painted.length, "image")} painted`);
    // A renamed label is told by its colour.
    const chosen = this.colour(this.label);
    this.labels = labels;
    this.buttons.undo.disabled = !canUndo;
    const same = labels.find(([name]) => name === this.label) ?? labels.find(([name]) => this.colour(name) === chosen);
    this.choose(this.label && ((same ?? labels[0])?.[0] ?? null));
    return size;
  }

  /** @param {string | null} label */
  choose(label) {
    this.label = label;
    this.showLabels();
    this.viewer.draw();
  }

  /** @param {string | null} label */
  colour(label) {
    return `rgb(${this.labels.find(([name]) => name === label)?.[1] ?? [255, 255, 255]})`;
  }

  showLabels() {
    const entry = (/** @type {[string, number[]]} */ [name], /** @type {number} */ index) => {
      const [made, swatch] = [
        button({ name, key: index < 9 ? String(index + 1) : undefined, run: () => this.choose(name) }),
        element("i"),
      ];
      swatch.style.background = this.colour(name);
      made.prepend(swatch);
      return made;
    };
    if (this.legend.dataset.labels !== JSON.stringify(this.labels))
      this.legend.replaceChildren(...this.labels.map(entry));
    this.legend.dataset.labels = JSON.stringify(this.labels);
    [...this.legend.children].forEach((own, index) => (own.ariaPressed = String(this.labels[index][0] === this.label)));
    this.buttons.erase.ariaPressed = String(this.label === null && this.labels.length > 0);
    for (const layer of /** @type {Layer[]} */ (["labels", "doubt"]))
      this.buttons[layer].ariaPressed = String(this.viewer.shown.has(layer));
    this.buttons.rename.hidden = !this.labels.length;
    this.buttons.rename.disabled = this.label === null;
    this.buttons.next.hidden = !this.suggestion;
    this.reason.textContent = this.suggestion ? `${this.names[this.suggestion[0]]}: ${this.suggestion[1]}` : "";
  }

  async add() {
    const name = this.name.value.trim().normalize("NFC");
    if (!name)
      return (document.activeElement === this.name && this.labels.length ? this.viewer.canvas : this.name).focus();
    this.name.value = "";
    await this.change("label", name);
    if (this.labels.some((label) => label[0] === name)) this.choose(name);
  }

  async rename() {
    const old = this.label;
    if (old === null) return;
    const field = element("input", { value: old, ariaLabel: "The new name", autofocus: true });
    field.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      event.stopPropagation();
      field.closest("dialog")?.close("Rename");
    };
    const answer = ask("Rename the label", [element("p", {}, field)], ["Rename", "Cancel"]);
    field.select();
    if ((await answer) === "Rename" && field.value !== old) await this.change("name", [old, field.value]);
  }

  /** Has a change made and saved, and then shows it. @param {string} path @param {unknown} body */
  change(path, body) {
    const make = async () => {
      const answer = await this.status.during("saving", request(path, body));
      this.status.made(path === "undo" ? this.status.version + 1 : answer);
      this.refresh();
      if (path === "undo" && answer !== null && answer !== this.viewer.image) await this.open(answer);
      await Promise.all([this.viewer.fetch(["paint"]), this.describe()]);
    };
    const forget = () => {
      this.unsaved = this.unsaved.filter((stroke) => stroke !== body);
      this.viewer.draw();
    };
    return (this.queue = this.queue
      .then(make)
      .catch((error) => this.notice.say(`That was not done. ${error.message}`, true))
      .finally(forget));
  }

  /** A quick draft comes first, and then the model of all the images. @param {() => boolean} isOutdated */
  async learn(isOutdated) {
    for (const isDraft of [true, false]) {
      const hasModel = await this.status.during(
        isDraft ? "learning" : "refining",
        request("learn", [this.viewer.image, isDraft]),
      );
      await this.viewer.fetch(["labels", "doubt"]);
      this.viewer.canvas.dataset.overlays = String(Number(this.viewer.canvas.dataset.overlays ?? 0) + Number(hasModel));
      this.buttons.accept.disabled = !hasModel;
      const advice = hasModel
        ? "Paint over what the overlay gets wrong. Export when it is good on several images."
        : this.labels.length < 2
          ? "Name what you want to tell apart, such as “cell” and “background”. Type each name, and press Enter."
          : "Add more labels, or choose one and paint a few strokes of it. Once two labels are painted, the model labels the rest.";
      if (isDraft && !this.notice.element.classList.contains("error")) this.notice.say(advice);
      if (!hasModel || isOutdated()) return;
    }
    this.suggestion = await request("suggestion").catch(() => null);
    this.showLabels();
  }

  /** @param {number[]} point @param {boolean} paints */
  moveBrush(point, paints) {
    this.brush = point;
    if (paints && this.labels.length) {
      this.stroke ??= {
        image: this.viewer.image,
        label: this.label,
        radius: this.width.valueAsNumber / 2 / this.viewer.scale,
        points: [],
      };
      this.stroke.points.push(point);
    }
    this.viewer.draw();
  }

  lift() {
    if (!this.stroke) return;
    this.unsaved.push(this.stroke);
    this.notice.say();
    this.change("stroke", this.stroke);
    this.stroke = undefined;
  }

  /** @param {PointerEvent} event */
  press(event) {
    this.viewer.canvas.focus();
    this.viewer.canvas.setPointerCapture(event.pointerId);
    this.moveBrush(this.viewer.pointOf(event), event.button === 0 && !this.isPanning);
  }

  /** @param {PointerEvent} event */
  drag(event) {
    const point = this.viewer.pointOf(event);
    if (event.buttons && !this.stroke && this.viewer.canvas.hasPointerCapture(event.pointerId))
      this.viewer.pan(this.brush.map((at, axis) => at - point[axis]));
    else this.moveBrush(point, event.buttons === 1 && this.stroke !== undefined);
  }

  /** @param {CanvasRenderingContext2D} context */
  decorate(context) {
    context.lineCap = context.lineJoin = "round";
    for (const { label, radius, points } of [...this.unsaved, this.stroke ?? []]
      .flat()
      .filter(({ image }) => image === this.viewer.image)) {
      Object.assign(context, {
        strokeStyle: this.colour(label),
        lineWidth: 2 * radius,
        globalAlpha: label === null ? 0.5 : 0.95,
      });
      context.beginPath();
      [points[0], ...points].forEach(([x, y]) => context.lineTo(x, y));
      context.stroke();
    }
    context.beginPath();
    context.arc(this.brush[0], this.brush[1], this.width.valueAsNumber / 2 / this.viewer.scale, 0, 2 * Math.PI);
    for (const [strokeStyle, width] of Object.entries({ "#000": 3, "#fff": 1 })) {
      Object.assign(context, { strokeStyle, lineWidth: width / this.viewer.scale, globalAlpha: 1 }).stroke();
    }
  }

  /** @param {number} axis @param {number} sign @param {boolean} paints */
  steer(axis, sign, paints) {
    const { viewer } = this;
    const step = [0, 1].map((own) => (own === axis ? (10 * sign) / viewer.scale : 0));
    if (paints && !this.stroke) this.moveBrush(this.brush, true);
    this.moveBrush(
      this.brush.map((at, own) => Math.max(0, Math.min(viewer.size[own], at + step[own]))),
      paints,
    );
    const onScreen = (this.brush[axis] - viewer.corner[axis]) * viewer.scale;
    if (sign < 0 ? onScreen < 0 : onScreen > viewer.room[axis]) viewer.pan(step.map((length) => 10 * length));
  }

  /** @param {KeyboardEvent} event */
  pressed(event) {
    if (event.isComposing || event.keyCode === 229 || document.querySelector("dialog[open]")) return;
    const [key, arrow] = [keyOf(event), ["ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"].indexOf(event.key)];
    if (event.target === this.name && !["F1", "F2", "Ctrl+S"].includes(key))
      return key === "Enter" ? this.add() : key === "Escape" && this.viewer.canvas.focus();
    const isOwn =
      event.target instanceof HTMLButtonElement
        ? ["Enter", "Space"].includes(key)
        : event.target !== this.viewer.canvas && event.target !== document.body && arrow >= 0;
    const resize = (/** @type {number} */ factor) => () => {
      this.width.valueAsNumber = Math[factor > 1 ? "ceil" : "floor"](this.width.valueAsNumber * factor);
      this.viewer.draw();
    };
    /** @type {Record<string, (() => unknown) | undefined>} */
    const keys = {
      ...Object.fromEntries(Object.values(this.actions).map((action) => [action.key, action.run])),
      ...Object.fromEntries(this.labels.slice(0, 9).map(([name], index) => [index + 1, () => this.choose(name)])),
      A: () => this.name.focus(),
      Space: () => (this.isPanning = true),
      Enter: () => (this.moveBrush(this.brush, true), this.lift()),
      PageUp: () => this.open(this.viewer.image - 1),
      PageDown: () => this.open(this.viewer.image + 1),
      "[": resize(0.8),
      "]": resize(1.25),
      "+": () => this.viewer.zoom(1.5, this.brush),
      "=": () => this.viewer.zoom(1.5, this.brush),
      "-": () => this.viewer.zoom(1 / 1.5, this.brush),
    };
    const run =
      arrow >= 0 && !event.altKey ? () => this.steer(arrow % 2, arrow < 2 ? -1 : 1, event.shiftKey) : keys[key];
    if (isOwn || !run) return;
    event.preventDefault();
    run();
  }
}
