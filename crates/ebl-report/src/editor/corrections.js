// A reading with a person's corrections in their places. `labelling/corrected.rs` does the same for what the app exports.

/** @typedef {[x: number, y: number, width: number, height: number]} Box */

/**
 * @typedef {object} Glyph
 * @property {string} page
 * @property {Box} box
 * @property {string | null} name
 * @property {string | null} label
 * @property {[string, number][]} guesses
 * @property {number} trust
 * @property {boolean} space
 * @property {boolean} isEmpty
 * @property {number | null} column
 * @property {string | null} image
 * @property {Correction} [correction]
 */

/**
 * @typedef {object} Sheet
 * @property {string} name
 * @property {string | null} page
 * @property {[number, number]} size
 * @property {number} quarters
 * @property {boolean} isGrid
 * @property {[number, number]} direction
 * @property {string} photo
 * @property {Glyph[][]} lines
 */

/**
 * As the file of corrections holds it. One from an earlier release has no page and no box.
 * @typedef {object} Correction
 * @property {string | null} label
 * @property {string} [name]
 * @property {string} [page]
 * @property {Box} [box]
 * @property {string} [was]
 * @property {boolean} [space]
 * @property {boolean} [drawn]
 * @property {boolean} [unnamed]
 * @property {string} [image]
 */

/** @typedef {{ remove: [string, Box][], add: Correction[] }} Edit */

/** A correction is of the glyph with which it shares this much of their union. */
const SAME = 0.5;
/** A glyph of less trust is doubtful. */
const SURE = 0.8;

/** @param {{ page?: string, box?: Box, image?: string | null }} glyph */
const placeOf = ({ page, box, image }) => (page ? `${page} ${box}` : `${image}`);
/** @param {Box} box */
const area = (box) => box[2] * box[3];
/** @param {Box} box */
const middle = ([x, y, width, height]) => [x + width / 2, y + height / 2];
/** @param {Glyph} glyph */
const isConfirmed = (glyph) => glyph.correction !== undefined && !glyph.correction.unnamed;
/** Whether it is a discovered group that nobody has named. @param {string | null | undefined} label */
const isGroup = (label) => /^#\d+$/.test(label ?? "");
/** @param {Glyph} glyph */
const isDoubtful = (glyph) =>
  !isConfirmed(glyph) && (glyph.trust < SURE || isGroup(glyph.label) || glyph.correction !== undefined);

/** Whether it is a sign that left no ink, whose box is a guess. @param {Glyph} glyph */
const isRestored = (glyph) => !glyph.image && !glyph.isEmpty;

/** @param {Box} a @param {Box} b */
function shared(a, b) {
  const [across, down] = [0, 1].map(
    (axis) => Math.min(a[axis] + a[axis + 2], b[axis] + b[axis + 2]) - Math.max(a[axis], b[axis]),
  );
  return Math.max(across, 0) * Math.max(down, 0);
}

/** @param {Box} a @param {Box} b */
const overlap = (a, b) => shared(a, b) / Math.max(area(a) + area(b) - shared(a, b), 1);
/** Whether half of a box lies in some others. @param {Box[]} others @param {Box} box */
const covers = (others, box) => others.reduce((sum, other) => sum + shared(other, box), 0) > 0.5 * area(box);

/** @param {Box[]} boxes @returns {Box} */
function around(boxes) {
  const [x, y] = [0, 1].map((axis) => Math.min(...boxes.map((box) => box[axis])));
  const [right, bottom] = [0, 1].map((axis) => Math.max(...boxes.map((box) => box[axis] + box[axis + 2])));
  return [x, y, right - x, bottom - y];
}

/** @template T @param {T[]} items @param {(item: T) => number} cost @returns {T | undefined} */
function least(items, cost) {
  const costs = items.map(cost);
  return items[costs.indexOf(costs.reduce((a, b) => Math.min(a, b), Infinity))];
}

/** @param {Correction & { page: string, box: Box }} correction @param {Glyph | undefined} like @returns {Glyph | undefined} */
function shownAs(correction, like) {
  const { page, box, label, unnamed, image } = correction;
  const blank = { name: null, label: null, guesses: [], trust: 0, column: null, image: image ?? null };
  const glyph = {
    ...(like ?? blank),
    page,
    box,
    isEmpty: false,
    space: correction.space ?? like?.space ?? false,
    correction,
  };
  return unnamed ? glyph : label === null ? undefined : { ...glyph, label, trust: 1, image: image ?? glyph.image };
}

/** @param {Sheet} sheet @param {Iterable<Correction>} corrections @returns {Glyph[][]} */
function corrected(sheet, corrections) {
  const read = sheet.lines.flatMap((glyphs, line) =>
    glyphs.map((glyph) => ({ line, glyph, shown: /** @type {Glyph | undefined} */ (glyph) })),
  );
  /** @type {Map<string, typeof read>} */
  const pages = new Map();
  read.forEach((slot) => pages.get(slot.glyph.page)?.push(slot) ?? pages.set(slot.glyph.page, [slot]));
  const added = [];
  /** The boxes that the reading does not have. @type {Box[]} */
  const strange = [];
  for (const { page, box, ...rest } of corrections) {
    if (!page || !box) continue;
    const [correction, onPage] = [{ page, box, ...rest }, pages.get(page) ?? []];
    const same = least(
      onPage.filter((slot) => overlap(box, slot.glyph.box) > SAME),
      (slot) => -overlap(box, slot.glyph.box),
    );
    if (sheet.isGrid) {
      // Every cell keeps its place, and one with no glyph is empty.
      const cell = least(onPage, (slot) => -shared(box, slot.glyph.box));
      if (cell && shared(box, cell.glyph.box) > 0)
        cell.shown = shownAs(correction, cell.glyph) ?? {
          ...cell.glyph,
          box,
          label: null,
          isEmpty: true,
          trust: 1,
          correction,
        };
    } else if (same && !correction.drawn && same.shown === same.glyph) {
      // An image may have been given twice.
      (sheet.page ? [same] : onPage).forEach((slot) => (slot.shown = shownAs(correction, slot.glyph)));
    } else if (sheet.page === page) {
      strange.push(box);
      onPage
        .filter(
          (slot) =>
            slot.shown === slot.glyph &&
            shared(box, slot.glyph.box) > 0 &&
            (isRestored(slot.glyph) || covers(strange, slot.glyph.box)),
        )
        .forEach((slot) => (slot.shown = undefined));
      added.push(shownAs(correction, same?.glyph) ?? []);
    }
  }

  const [dx, dy] = sheet.direction;
  const place = (/** @type {Glyph} */ { box }) => [
    middle(box)[0] * dx + middle(box)[1] * dy,
    middle(box)[1] * dx - middle(box)[0] * dy,
  ];
  const lines = sheet.lines.map(() => /** @type {Glyph[]} */ ([]));
  read.forEach(({ line, shown }) => shown && lines[line].push(shown));
  /** @type {Glyph[][]} */
  const extra = [];
  for (const glyph of added.flat()) {
    const [along, across] = place(glyph);
    const nearest = (/** @type {number[]} */ [a, b]) =>
      least(read, (slot) => a * Math.abs(place(slot.glyph)[0] - along) + b * Math.abs(place(slot.glyph)[1] - across));
    const isLevel = (/** @type {Glyph} */ other) =>
      Math.abs(place(other)[1] - across) < 0.8 * Math.max(...other.box.slice(2), ...glyph.box.slice(2));
    const near = nearest([0.1, 1]);
    const line =
      near && isLevel(near.glyph)
        ? lines[near.line]
        : (extra.find((own) => isLevel(own[0])) ?? extra[extra.push([]) - 1]);
    const next = line.findIndex((other) => place(other)[0] > along);
    line.splice(next < 0 ? line.length : next, 0, { ...glyph, column: nearest([1, 0.1])?.glyph.column ?? null });
  }
  // A line that the model missed goes after the last one above it.
  const levels = sheet.lines.flatMap((line) => (line.length ? [place(line[0])[1]] : []));
  const sign = levels[0] > levels[levels.length - 1] ? -1 : 1;
  for (const line of extra) {
    lines.splice(
      lines.findLastIndex((other) => other.length > 0 && sign * place(other[0])[1] < sign * place(line[0])[1]) + 1,
      0,
      line,
    );
  }
  return lines.filter((line) => line.length > 0);
}

/** Whether a space, an empty cell or the end of a column stands before a glyph. @param {Glyph[]} line @param {number} index */
const isApart = (line, index) =>
  index > 0 && (line[index].space || line[index - 1].isEmpty || line[index - 1].column !== line[index].column);

/** A line's labels, joined into words. @param {Glyph[]} line */
function wordsOf(line) {
  return line
    .map((glyph, index) => (glyph.isEmpty ? "" : `${isApart(line, index) ? " " : ""}${glyph.label ?? "?"}`))
    .join("")
    .trimStart();
}
