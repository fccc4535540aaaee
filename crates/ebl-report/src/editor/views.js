// The two views of the glyphs: a page beside its lines, and all glyphs by class. Each element of a glyph carries its place.

/** A class shows so many glyphs at first. */
const TILES = 150;

/** @param {Glyph} glyph */
const stateOf = (glyph) => (isConfirmed(glyph) ? "confirmed" : isDoubtful(glyph) ? "doubtful" : "sure");
/** @param {Glyph} glyph */
const textOf = (glyph) => (glyph.isEmpty ? "" : (glyph.label ?? "?"));

/** @param {Glyph} glyph */
function outline(glyph) {
  const [x, y, width, height] = glyph.box;
  return shape("rect", { x, y, width, height, class: stateOf(glyph), "data-place": placeOf(glyph) });
}

/** A point after a clockwise turn about the origin. @param {number[]} point @param {number} angle */
const turned = ([x, y], angle) => [
  x * Math.cos(angle) - y * Math.sin(angle),
  x * Math.sin(angle) + y * Math.cos(angle),
];

/** The box round some boxes after such a turn. @param {Box[]} boxes @param {number} angle */
function turnedAround(boxes, angle) {
  const corners = boxes.flatMap(([x, y, width, height]) => [
    [x, y],
    [x + width, y],
    [x, y + height],
    [x + width, y + height],
  ]);
  return around(corners.map((corner) => /** @type {Box} */ ([...turned(corner, angle), 0, 0])));
}

/** A part of the photo, on which boxes can be drawn. @param {Box} part @param {number} angle @param {Node[]} content */
function canvasOf(part, angle, content) {
  return shape(
    "svg",
    { viewBox: part.join(" ") },
    shape("g", { class: "photo", transform: `rotate(${(180 * angle) / Math.PI})` }, ...content),
  );
}

/** The whole photo, upright, and the group that holds its boxes. @param {Sheet} sheet */
function scanOf(sheet) {
  const [[width, height], angle, boxes] = [sheet.size, (sheet.quarters * Math.PI) / 2, shape("g")];
  const photo = shape("image", { id: "photo", href: sheet.photo, width, height, preserveAspectRatio: "none" });
  return { svg: canvasOf(turnedAround([[0, 0, width, height]], angle), angle, [photo, boxes]), boxes };
}

/** The turn that lays a line level, and as nearly upright as that allows. @param {Sheet} sheet @param {Glyph[]} line */
function levelling(sheet, line) {
  const upright = (sheet.quarters * Math.PI) / 2;
  const [first, last] = [line[0], line[line.length - 1]].map((glyph) => middle(glyph.box));
  const [x, y] = turned(line.length > 5 ? [last[0] - first[0], last[1] - first[1]] : sheet.direction, upright);
  return upright - (Math.abs(x) > Math.abs(y) ? Math.atan(y / x) : Math.atan2(y, x));
}

/** A strip of the photo, with each label under its glyph. @param {Sheet} sheet @param {Glyph[]} line @param {number} number @param {number} scale */
function lineOf(sheet, line, number, scale) {
  const angle = levelling(sheet, line);
  const [x, y, width, height] = turnedAround(
    line.map((glyph) => glyph.box),
    angle,
  );
  /** @type {Box} */
  const part = [x - 0.8 * height, y - 0.12 * height, width + 1.6 * height, 1.24 * height];
  const [strip, zoom] = [
    canvasOf(part, angle, [shape("use", { href: "#photo" }), ...line.map(outline)]),
    Math.min(scale, 90 / part[3]),
  ];
  strip.style.width = `${zoom * part[2]}px`;
  const middles = line
    .map((glyph) => turnedAround([glyph.box], angle))
    .map(([left, , across]) => zoom * (left + across / 2 - part[0]));
  const labels = line.map((glyph, index) => {
    const label = element(
      "span",
      { className: `${stateOf(glyph)}${isApart(line, index) ? " apart" : ""}`, title: textOf(glyph) },
      textOf(glyph),
    );
    const room = Math.min(...[-1, 1].map((step) => Math.abs((middles[index + step] ?? Infinity) - middles[index])));
    label.dataset.place = placeOf(glyph);
    label.style.left = `${middles[index]}px`;
    label.style.maxWidth = `${Math.max(Math.min(room, 120), 18)}px`;
    return label;
  });
  const text = element("div", { className: "labels", ariaLabel: wordsOf(line) }, ...labels);
  return element("div", { className: "line" }, element("small", {}, String(number)), element("div", {}, strip, text));
}

/** @param {Sheet} sheet @param {Glyph[][]} lines @param {number} room in CSS pixels */
function linesOf(sheet, lines, room) {
  const axis = sheet.direction[0] ? 2 : 3;
  const sizes = lines
    .flat()
    .map((glyph) => glyph.box[axis])
    .sort((a, b) => a - b);
  const [usual, longest] = [
    sizes[sizes.length >> 1],
    Math.max(...lines.map((line) => around(line.map((glyph) => glyph.box))[axis])),
  ];
  // The lines fill the room, unless their labels would then crowd each other.
  const scale = Math.min(Math.max(room / (longest + 5 * usual), 11 / usual), 36 / usual);
  return lines.map((line, index) => lineOf(sheet, line, index + 1, scale));
}

/** @param {Glyph} glyph */
function tileOf(glyph) {
  const tile = element("img", {
    className: `tile ${stateOf(glyph)}`,
    alt: textOf(glyph),
    title: glyph.name ?? "",
    draggable: false,
  });
  tile.dataset.place = placeOf(glyph);
  return Object.assign(tile, glyph.image ? { src: glyph.image } : {});
}

/**
 * @param {string | null} label
 * @param {Glyph[]} glyphs
 * @param {number} shown how many of them
 * @param {{ select: () => void, showAll: () => void }} actions
 */
function classOf(label, glyphs, shown, { select, showAll }) {
  const name = label === null ? "like no class" : isGroup(label) ? `group ${label.slice(1)}` : label;
  const heading = element(
    "button",
    {
      type: "button",
      className: label === null || isGroup(label) ? "" : "named",
      title: "Select them all",
      onclick: select,
    },
    name,
  );
  const confirmed = glyphs.filter(isConfirmed).length;
  const count = element(
    "small",
    {},
    `${counted(glyphs.length, "glyph")}${confirmed ? `, ${confirmed} confirmed` : ""}`,
  );
  const more = shown < glyphs.length && button({ name: `Show the other ${glyphs.length - shown}`, run: showAll });
  return element(
    "section",
    { className: "class" },
    element("div", {}, heading, count),
    element("div", { className: "tiles" }, ...glyphs.slice(0, shown).map(tileOf), more),
  );
}
