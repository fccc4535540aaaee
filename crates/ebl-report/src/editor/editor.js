// The editor: what is in view, and what is selected.

/**
 * What holds the work: the review page, or the app.
 * @typedef {object} Host
 * @property {string[]} names of the sheets
 * @property {(edit: Edit) => Promise<void>} keep
 * @property {() => void} look is told that other sheets are in view
 * @property {(Action | Node)[]} tools for the top of the window
 * @property {(glyph: Glyph) => unknown} [explain]
 */

class Editor {
  /** @type {(Sheet | undefined)[]} */
  sheets = [];
  /** @type {{ name: string, image: string | null }[]} */
  classes = [];
  /** By their places, the latest last. @type {Map<string, Correction>} */
  corrections = new Map();
  index = 0;
  isByClass = false;
  /** The glyphs in view, by line or by class. @type {Glyph[][]} */
  rows = [];
  /** The places of the selected glyphs. The last is the current one. @type {string[]} */
  selection = [];
  /** The selection that the person last made, unlike one that the editor made. @type {string[]} */
  picked = [];
  /** A tile keeps its rank while it stays in its class, so that it does not move under the pointer. @type {Map<string, number>} */
  ranks = new Map();
  /** The classes that show all their glyphs. @type {Set<string | null>} */
  unfolded = new Set();
  edits = new Edits(this);
  /** @type {{ page: string | null, svg: SVGSVGElement, boxes: SVGGElement } | undefined} */
  scan;
  zoom = 1;

  notice = new Notice();
  typing = new Typing(
    () => this.names(),
    () => this.selected(),
    (glyphs, label) => this.edits.name(glyphs, label),
    this.notice,
  );
  photo = element("div", { className: "scan", tabIndex: -1 });
  glyphs = element("div", { className: "glyphs", tabIndex: -1 });
  inspector = element("div", { className: "inspector", role: "status" });
  progress = element("span", { id: "progress" });
  picker = element("select", {
    ariaLabel: "Page",
    onchange: () => this.show(this.picker.selectedIndex, this.isByClass),
  });
  tabs = [false, true].map((isByClass) =>
    button({
      name: isByClass ? "By class" : "Page",
      key: isByClass ? "Ctrl+G" : undefined,
      run: () => this.show(this.index, isByClass),
    }),
  );

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    /** @type {(Action & { needsPhoto?: boolean })[]} */
    this.actions = [
      { name: "Accept", key: "Enter", run: () => this.edits.accept(this.selected()) },
      { name: "Next doubtful", key: "Space", run: () => this.seek() },
      { name: "Not a glyph", key: "Delete", run: () => this.edits.discard() },
      { name: "Split", key: "Ctrl+K", run: () => this.edits.split(), needsPhoto: true },
      { name: "Join", key: "Ctrl+J", run: () => this.edits.join(), needsPhoto: true },
      { name: "New box", key: "Ctrl+B", run: () => this.edits.addBeside(), needsPhoto: true },
      ...(host.explain
        ? [{ name: "Explain", key: "Ctrl+E", run: () => this.current && host.explain?.(this.current) }]
        : []),
      { name: "Undo", key: "Ctrl+Z", run: () => this.edits.undo() },
      { name: "Accept the rest", key: "Ctrl+Enter", run: () => this.edits.accept(this.rows.flat()) },
    ];
    this.buttons = this.actions.map(button);
    this.picker.append(...shortened(host.names).map((name) => element("option", {}, name)));
    const tools = [...host.tools, { name: "Keys", key: "F1", run: () => showKeys(KEYS) }];
    this.shortcuts = [...this.actions, ...tools.flatMap((tool) => (tool instanceof Node ? [] : [tool]))];
    const legend = ["doubtful", "sure", "confirmed", "selected"].map((state) =>
      element("span", { className: `key ${state}` }, state),
    );
    this.root = element(
      "div",
      { className: "editor" },
      element(
        "header",
        {},
        element("div", { className: "tabs" }, ...this.tabs),
        this.picker,
        this.progress,
        ...tools.map((tool) => (tool instanceof Node ? tool : button(tool))),
      ),
      element("main", {}, this.photo, this.glyphs),
      element(
        "footer",
        {},
        element("div", { className: "row" }, this.inspector, this.typing.field, this.notice.element, ...legend),
        element("div", { className: "row" }, ...this.buttons),
      ),
    );
    document.body.append(this.root);
    document.addEventListener("keydown", (event) => pressed(this, event));
    this.root.querySelector("main")?.addEventListener("pointerdown", (event) => pointed(this, event));
    this.photo.addEventListener(
      "wheel",
      (event) => event.ctrlKey && (event.preventDefault(), this.magnify(Math.exp(-event.deltaY / 400))),
      { passive: false },
    );
    // After a click on a button, typing goes on.
    this.root.addEventListener(
      "click",
      (event) =>
        event.detail > 0 &&
        event.target instanceof Element &&
        event.target.closest("button") &&
        this.typing.field.focus(),
    );
    addEventListener("resize", () => this.draw(true));
    [this.index, this.isByClass] = JSON.parse(this.remembered("view") ?? "[0, false]");
    this.index = Math.min(this.index, host.names.length - 1);
    this.typing.field.focus();
  }

  /** What this tab keeps through a reload. @param {string} name @param {unknown} [value] */
  remembered(name, value) {
    const key = `ebl ${location.pathname} ${name}`;
    try {
      if (value === undefined) return sessionStorage.getItem(key);
      sessionStorage.removeItem(key);
      sessionStorage.setItem(key, JSON.stringify(value));
    } catch {
      // No decision depends on it.
    }
    return null;
  }

  names() {
    const labels = [
      ...this.classes.map(({ name }) => name),
      ...[...this.corrections.values()].flatMap(({ label }) => label ?? []),
    ];
    return [...new Set(labels)].filter((label) => !isGroup(label));
  }

  selected() {
    const places = new Set(this.selection);
    return this.rows.flat().filter((glyph) => places.has(placeOf(glyph)));
  }

  get current() {
    return this.rows.flat().find((glyph) => placeOf(glyph) === this.selection.at(-1));
  }

  /** @param {Glyph} glyph */
  sheetOf(glyph) {
    return this.sheets.find((sheet) => sheet?.page === glyph.page);
  }

  /** @param {Correction[]} corrections */
  setCorrections(corrections) {
    this.corrections = new Map(corrections.map((correction) => [placeOf(correction), correction]));
  }

  /** @param {number} index @param {boolean} isByClass */
  show(index, isByClass) {
    [this.index, this.isByClass] = [Math.max(0, Math.min(index, this.host.names.length - 1)), isByClass];
    this.remembered("view", [this.index, this.isByClass]);
    this.ranks.clear();
    this.draw(true);
    this.host.look();
  }

  /** The lines of a sheet as they now stand. @param {Sheet} sheet */
  lines(sheet) {
    return corrected(sheet, this.corrections.values());
  }

  byClass() {
    /** @type {Map<string | null, Glyph[]>} */
    const classes = new Map();
    const rank = (/** @type {Glyph} */ glyph) => {
      const key = `${placeOf(glyph)} ${glyph.label}`;
      return this.ranks.get(key) ?? this.ranks.set(key, isConfirmed(glyph) ? 2 : glyph.trust).get(key) ?? 0;
    };
    for (const glyph of this.sheets
      .flatMap((sheet) => (sheet ? this.lines(sheet).flat() : []))
      .filter((glyph) => !glyph.isEmpty)) {
      classes.get(glyph.label)?.push(glyph) ?? classes.set(glyph.label, [glyph]);
    }
    const kind = (/** @type {string | null} */ label) => (isGroup(label) ? 0 : label === null ? 1 : 2);
    const order = [...classes].sort(
      ([a], [b]) => kind(a) - kind(b) || (a ?? "").localeCompare(b ?? "", "en", { numeric: true }),
    );
    return order.map(([, glyphs]) =>
      glyphs
        .map((glyph) => ({ glyph, rank: rank(glyph) }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ glyph }) => glyph),
    );
  }

  /** @param {boolean} scrolls whether to bring the current glyph into view */
  draw(scrolls = false) {
    const [sheet, before] = [this.sheets[this.index], this.current];
    this.isByClass ||= sheet?.page === null;
    this.root.classList.toggle("by-class", this.isByClass);
    this.tabs.forEach((tab, index) => (tab.ariaPressed = String(this.isByClass === (index === 1))));
    this.tabs[0].hidden = sheet?.page === null;
    this.picker.selectedIndex = this.index;
    this.picker.hidden = this.isByClass;
    this.actions.forEach(
      (action, index) => (this.buttons[index].hidden = action.needsPhoto === true && this.isByClass),
    );
    this.rows = this.isByClass ? this.byClass() : sheet ? this.lines(sheet) : [];
    if (!sheet && !this.rows.length) {
      this.photo.replaceChildren();
      this.scan = undefined;
      this.glyphs.replaceChildren(element("p", { className: "waiting" }, "Reading…"));
    } else if (this.isByClass) {
      this.glyphs.replaceChildren(...this.rows.map((glyphs) => this.section(glyphs)));
    } else if (sheet) {
      if (this.scan?.page !== sheet.page || this.scan.svg.dataset.quarters !== String(sheet.quarters)) {
        this.scan = { page: sheet.page, ...scanOf(sheet) };
        this.scan.svg.dataset.quarters = String(sheet.quarters);
        this.photo.replaceChildren(this.scan.svg);
        this.magnify(1 / this.zoom);
      }
      this.scan.boxes.replaceChildren(...this.rows.flat().map(outline));
      const empty = element(
        "p",
        { className: "waiting" },
        "No glyph was found on this page. Drag on the scan to draw a box round one.",
      );
      this.glyphs.replaceChildren(
        ...(this.rows.length ? linesOf(sheet, this.rows, this.glyphs.clientWidth - 50) : [empty]),
      );
    }

    // A new reading may have moved the current glyph's box.
    const all = this.rows.flat();
    const near =
      before &&
      least(
        all.filter((glyph) => glyph.page === before.page),
        (glyph) => Math.hypot(...[0, 1].map((axis) => middle(glyph.box)[axis] - middle(before.box)[axis])),
      );
    const fallback = near ?? this.stops().find(isDoubtful) ?? all[0];
    this.select(this.current ? this.selection : fallback ? [placeOf(fallback)] : [], scrolls || !before);
    this.progress.textContent = all.length
      ? `${counted(all.length, "glyph")} · ${all.filter(isConfirmed).length} confirmed · ${all.filter(isDoubtful).length} doubtful`
      : "";
  }

  /** @param {Glyph[]} glyphs of one class */
  section(glyphs) {
    const { label } = glyphs[0];
    const showAll = () => (this.unfolded.add(label), this.draw());
    return classOf(label, glyphs, this.unfolded.has(label) ? Infinity : TILES, {
      select: () => this.select(glyphs.map(placeOf).reverse()),
      showAll,
    });
  }

  /** @param {number} factor */
  magnify(factor) {
    this.zoom = Math.max(1, Math.min(12, this.zoom * factor));
    this.scan?.svg.style.setProperty("width", `${100 * this.zoom}%`);
    this.select(this.selection);
  }

  /** @param {string[]} places @param {boolean} scrolls */
  select(places, scrolls = true) {
    this.selection = places;
    const [chosen, glyph] = [new Set(places), this.current];
    let isShown = false;
    for (const part of this.root.querySelectorAll("[data-place]")) {
      const place = part.getAttribute("data-place") ?? "";
      part.classList.toggle("selected", chosen.has(place));
      if (place !== places.at(-1)) continue;
      isShown = true;
      if (scrolls) part.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
    if (glyph && this.isByClass && !isShown && !this.unfolded.has(glyph.label))
      return void (this.unfolded.add(glyph.label), this.draw(scrolls));
    const guess = (/** @type {[string, number]} */ [name, probability]) => {
      const image = this.classes.find((known) => known.name === name)?.image;
      const choose = () => this.edits.name(this.selected(), name);
      const properties = { className: "guess", title: `Label it ${name}`, disabled: isGroup(name), onclick: choose };
      return element(
        "button",
        properties,
        image && element("img", { src: image, alt: "" }),
        element("b", {}, name),
        element("small", {}, `${Math.round(100 * probability)} %`),
      );
    };
    const text =
      places.length > 1 ? `${places.length} selected` : glyph?.isEmpty ? "empty cell" : glyph && textOf(glyph);
    const picture = glyph?.image ? [element("img", { src: glyph.image, alt: "", title: glyph.name ?? "" })] : [];
    this.inspector.replaceChildren(
      ...picture,
      element("b", { id: "current" }, text),
      ...(glyph && places.length === 1 ? glyph.guesses.map(guess) : []),
    );
  }

  /** @param {string[]} places @param {boolean} scrolls */
  pick(places, scrolls = true) {
    this.picked = places;
    this.select(places, scrolls);
  }

  /** The glyphs at which the selection stops by itself. Of a group that is the most typical, which names it best. */
  stops() {
    return this.rows.flatMap((row) => (this.isByClass && isGroup(row[0].label) ? row.slice(-1) : row));
  }

  /** Goes to the next doubtful glyph, and round from the start. */
  seek() {
    const [all, stops] = [this.rows.flat(), new Set(this.stops())];
    const start = all.findIndex((glyph) => placeOf(glyph) === this.selection.at(-1)) + 1;
    const next = [...all.slice(start), ...all.slice(0, start)].find((glyph) => stops.has(glyph) && isDoubtful(glyph));
    if (next) this.select([placeOf(next)]);
    else this.notice.say("No doubtful glyph is left here. Read through, and then accept the rest.");
  }

  /** @param {number} along @param {number} down @param {boolean} extends_ */
  move(along, down, extends_) {
    const [all, glyph] = [this.rows.flat(), this.current];
    if (!glyph) return;
    const sheet = this.sheets[this.index];
    const isBackward =
      !this.isByClass && sheet !== undefined && turned(sheet.direction, (sheet.quarters * Math.PI) / 2)[0] < -0.5;
    const row = this.rows[this.rows.findIndex((own) => own.includes(glyph)) + down] ?? [];
    const axis = sheet?.direction[0] ? 0 : 1;
    const next = down
      ? least(row, (other) => (this.isByClass ? 0 : Math.abs(other.box[axis] - glyph.box[axis])))
      : all[all.indexOf(glyph) + (isBackward ? -along : along)];
    if (!next) return;
    const place = placeOf(next);
    this.pick(
      !extends_
        ? [place]
        : this.selection.at(-2) === place
          ? this.selection.slice(0, -1)
          : [...this.selection.filter((own) => own !== place), place],
    );
  }
}
