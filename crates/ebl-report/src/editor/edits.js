// The edits that a person's actions make, and undoing them.

/** So many edits can be undone. */
const UNDOS = 200;

class Edits {
  /** Edits take turns. @type {Promise<unknown>} */
  queue = Promise.resolve();

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    /** @type {Edit[]} */
    this.undos = JSON.parse(editor.remembered("undos") ?? "[]");
  }

  /** The correction that leaves a glyph as it stands. @param {Glyph} glyph @returns {Correction} */
  correctionOf(glyph) {
    const { page, box, label, image, correction } = glyph;
    const name = glyph.name ?? this.editor.sheetOf(glyph)?.name;
    // A group takes the name of its glyphs, but not that of an odd one which the person has picked out.
    const isOdd =
      this.editor.isByClass &&
      isGroup(label) &&
      this.editor.picked.includes(placeOf(glyph)) &&
      this.editor.rows.some((row) => row.slice(0, row.length >> 2).includes(glyph));
    return (
      correction ?? { label, name, page, box, was: isOdd ? undefined : (label ?? undefined), image: image ?? undefined }
    );
  }

  /** Makes an edit at once, and has it kept. If that fails, it is taken back. @param {Edit} edit @param {boolean} isUndo */
  change(edit, isUndo = false) {
    const undo = this.applied(edit);
    if (!isUndo) this.undos = [...this.undos, undo].slice(-UNDOS);
    this.editor.draw(true);
    const keep = async () => {
      for (const correction of edit.add.filter(({ image }) => !image)) {
        const sheet = this.editor.sheets.find((own) => own?.page === correction.page);
        if (sheet && correction.box) correction.image = await cropped(sheet, correction.box);
      }
      await this.editor.host.keep(edit);
      this.editor.remembered("undos", this.undos);
    };
    const fail = (/** @type {Error} */ error) => {
      this.applied(undo);
      this.undos = isUndo ? [...this.undos, edit] : this.undos.filter((own) => own !== undo);
      this.editor.draw();
      this.editor.notice.say(`That was not saved. ${error.message}`, true);
    };
    this.queue = this.queue.then(keep).catch(fail);
  }

  /** Changes the corrections, and gives what undoes that. @param {Edit} edit @returns {Edit} */
  applied({ remove, add }) {
    const places = [...remove.map(([page, box]) => placeOf({ page, box })), ...add.map(placeOf)];
    const before = [...new Set(places)].flatMap((place) => this.editor.corrections.get(place) ?? []);
    places.forEach((place) => this.editor.corrections.delete(place));
    add.forEach((correction) => this.editor.corrections.set(placeOf(correction), correction));
    return { remove: placesOf(add), add: before };
  }

  undo() {
    const edit = this.undos.pop();
    if (!edit) return this.editor.notice.say("There is nothing to undo.");
    const [page, box] = [...placesOf(edit.add), ...edit.remove][0] ?? [];
    const index = this.editor.sheets.findIndex((sheet) => sheet?.page === page);
    if (index >= 0 && index !== this.editor.index) this.editor.show(index, this.editor.isByClass);
    this.editor.selection = [placeOf({ page, box })];
    this.editor.notice.say();
    this.change(edit, true);
  }

  /** Selects what follows some glyphs and groups, before an edit moves them. @param {Glyph[]} glyphs @param {unknown[]} groups */
  leave(glyphs, groups = []) {
    const [all, places] = [this.editor.rows.flat(), new Set(glyphs.map(placeOf))];
    if (!this.editor.selection.some((place) => places.has(place))) return;
    const stops = new Set(this.editor.stops());
    const next = all
      .slice(all.findLastIndex((glyph) => places.has(placeOf(glyph))) + 1)
      .find((glyph) => stops.has(glyph) && !groups.includes(glyph.label));
    this.editor.selection = next ? [placeOf(next)] : this.editor.selection.slice(-1);
  }

  /** @param {Glyph[]} glyphs @param {string} label */
  name(glyphs, label) {
    const add = glyphs.map((glyph) => ({ ...this.correctionOf(glyph), label, unnamed: undefined }));
    this.leave(glyphs, this.editor.isByClass ? add.map(({ was }) => was).filter(isGroup) : []);
    if (add.length) this.change({ remove: [], add });
  }

  /** Confirms those that have a label, and goes on. @param {Glyph[]} glyphs */
  accept(glyphs) {
    const open = glyphs.filter((glyph) => !isConfirmed(glyph) && !glyph.isEmpty);
    const named = open.filter((glyph) => glyph.label !== null && !isGroup(glyph.label));
    if (named.length)
      this.change({
        remove: [],
        add: named.map((glyph) => ({ ...this.correctionOf(glyph), label: glyph.label, unnamed: undefined })),
      });
    if (named.length < open.length)
      return this.editor.notice.say(
        open.length === 1
          ? "This glyph has no label yet. Type one."
          : `${counted(open.length - named.length, "glyph")} without a label still need one.`,
      );
    this.editor.notice.say();
    this.editor.seek();
  }

  /** A box that the person drew goes. Any other is learnt as no glyph. */
  discard() {
    const glyphs = this.editor.selected().filter((glyph) => !glyph.isEmpty);
    this.leave(glyphs);
    const [drawn, read] = [true, false].map((isDrawn) =>
      glyphs.filter((glyph) => (glyph.correction?.unnamed === true && glyph.label === null) === isDrawn),
    );
    if (glyphs.length)
      this.change({
        remove: placesOf(drawn),
        add: read.map((glyph) => ({ ...this.correctionOf(glyph), label: null, unnamed: undefined })),
      });
  }

  /** Puts boxes in place of all that they cover, and of some glyphs. @param {Box[]} boxes @param {Glyph[]} glyphs @param {string | null} label */
  redraw(boxes, glyphs = [], label = null) {
    const sheet = this.editor.sheets[this.editor.index];
    if (!sheet?.page || this.editor.isByClass) return this.editor.notice.say("Boxes are changed on the page.");
    if (sheet.isGrid)
      return this.editor.notice.say("Each cell of a grid holds one glyph. Select the cell, and type its label.");
    const { page, name, size } = sheet;
    const inside = boxes.map((box) => {
      const [[x, right], [y, bottom]] = [0, 1].map((axis) =>
        [box[axis], box[axis] + box[axis + 2]].map((at) => Math.max(0, Math.min(size[axis], Math.round(at)))),
      );
      return /** @type {Box} */ ([x, y, right - x, bottom - y]);
    });
    if (inside.some((box) => Math.min(box[2], box[3]) < 2))
      return this.editor.notice.say("That box would be too small, or lie off the page.");
    // A small glyph within the old box stays.
    const before = glyphs.map((glyph) => glyph.box);
    const covered = [...this.editor.corrections.values()].filter(
      (old) => old.page === page && old.box && covers(inside, old.box) && !covers(before, old.box),
    );
    const space = glyphs[0]?.space;
    const add = inside.map((box, index) => ({
      label,
      name,
      page,
      box,
      drawn: true,
      unnamed: label === null || undefined,
      space: index === 0 ? space : false,
    }));
    this.editor.selection = [placeOf(add[0])];
    this.change({ remove: placesOf([...covered, ...glyphs]), add });
    if (label === null) this.editor.notice.say("Type the label of the new box.");
  }

  /** @param {number[]} [point] where to cut, if not in the middle */
  split(point) {
    const [glyph, direction] = [this.editor.current, this.editor.sheets[this.editor.index]?.direction];
    if (!glyph || !direction) return;
    const axis = direction[0] ? 0 : 1;
    const [first, second] = [/** @type {Box} */ ([...glyph.box]), /** @type {Box} */ ([...glyph.box])];
    second[axis] = Math.round((point ?? middle(glyph.box))[axis]);
    first[axis + 2] = second[axis] - first[axis];
    second[axis + 2] -= first[axis + 2];
    this.redraw(direction[axis] > 0 ? [first, second] : [second, first], [glyph]);
  }

  /** The selected glyphs, or the current one and the next. */
  join() {
    const [selected, line] = [
      this.editor.selected(),
      this.editor.rows.find((row) => this.editor.current && row.includes(this.editor.current)) ?? [],
    ];
    const glyphs = selected.length > 1 ? selected : line.slice(line.indexOf(selected[0])).slice(0, 2);
    if (glyphs.length < 2)
      return this.editor.notice.say("Select two glyphs to join, or one that has another after it.");
    this.redraw([around(glyphs.map((glyph) => glyph.box))], glyphs);
  }

  addBeside() {
    const [glyph, [dx, dy]] = [this.editor.current, this.editor.sheets[this.editor.index]?.direction ?? [1, 0]];
    if (!glyph) return this.redraw([[0, 0, 40, 40]]);
    // It is narrow, so that it covers no neighbour before it is in place.
    const [x, y, width, height] = glyph.box;
    const [left, top] = [dx > 0 ? x + width : dx < 0 ? x - 3 : x, dy > 0 ? y + height : dy < 0 ? y - 3 : y];
    this.redraw([[left, top, dx ? 3 : width, dy ? 3 : height]]);
    if (this.editor.current?.correction?.drawn)
      this.editor.notice.say(
        "Ctrl with an arrow moves the box's far edges, and with Shift too its near ones. Then type its label.",
      );
  }

  /** @param {number} axis @param {number} sign @param {boolean} isNear whether the left or the top edge moves */
  resize(axis, sign, isNear) {
    const glyph = this.editor.current;
    if (!glyph) return;
    const [box, step] = [
      /** @type {Box} */ ([...glyph.box]),
      sign * Math.ceil(Math.max(glyph.box[2], glyph.box[3]) / 10),
    ];
    box[axis] += isNear ? step : 0;
    box[axis + 2] += isNear ? -step : step;
    this.redraw([box], [glyph], isConfirmed(glyph) ? glyph.label : null);
  }

  /** A space says nothing of the label, which stays the model's unless it is confirmed. */
  toggleSpace() {
    const glyph = this.editor.current;
    if (!glyph || glyph.isEmpty) return;
    const correction = glyph.correction ?? { ...this.correctionOf(glyph), label: null, unnamed: true };
    this.change({ remove: [], add: [{ ...correction, space: !glyph.space }] });
  }
}

/** @param {{ page?: string, box?: Box }[]} glyphs @returns {[string, Box][]} */
function placesOf(glyphs) {
  return glyphs.flatMap(({ page, box }) => (page && box ? [/** @type {[string, Box]} */ ([page, box])] : []));
}
