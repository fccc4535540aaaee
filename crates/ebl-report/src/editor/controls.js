// What the keys and the pointer do in the editor.

/** @type {[string, string][]} */
const KEYS = [
  ["a label", "gives the selected glyphs that label, at once if it begins no other, and else with Enter"],
  ["F2", "waits for Enter, for a new label that begins like an old one"],
  ["Enter", "accepts the label, and goes to the next doubtful glyph"],
  ["Space", "goes there without accepting"],
  ["arrows", "move; with Shift they select several, as do Shift and Ctrl with a click"],
  ["Ctrl+A", "selects the whole line or class"],
  ["Ctrl+Enter", "accepts all that is in view"],
  ["Delete", "says that it is no glyph"],
  ["drag", "draws a box, in place of what it covers"],
  ["Ctrl+K", "splits a box in the middle; Alt with a click splits it there"],
  ["Ctrl+J", "joins the selected boxes, or this one and the next"],
  ["Ctrl+B", "adds a box after this one"],
  ["Ctrl+arrows", "move a box's right and bottom edges; with Shift, its left and top"],
  ["Shift+Space", "adds or removes the space before a glyph"],
  ["Ctrl+Z", "undoes"],
  ["Ctrl+G", "goes between the page and the classes"],
  ["PageUp, PageDown", "turn the page; with Alt they zoom the scan, as does Ctrl with the wheel"],
];

/** @param {Editor} editor @param {PointerEvent} event */
function pointed(editor, event) {
  if (event.button !== 0 || !(event.target instanceof Element)) return;
  const [place, photo] = [
    event.target.getAttribute("data-place"),
    event.target.closest("svg")?.querySelector("g.photo"),
  ];
  if (!place && !photo) return;
  event.preventDefault();
  editor.typing.commit();
  setTimeout(() => document.querySelector("dialog[open]") || editor.typing.field.focus({ preventScroll: true }));
  const matrix = photo instanceof SVGGElement ? photo.getScreenCTM()?.inverse() : undefined;
  const pointOf = (/** @type {PointerEvent} */ { clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(matrix);
    return [x, y];
  };
  if (place) {
    const places = editor.rows.flat().map(placeOf);
    const [from, to] = [places.indexOf(editor.selection[0]), places.indexOf(place)];
    const range = from < to ? places.slice(from, to + 1) : places.slice(to, from + 1).reverse();
    const toggled = editor.selection.includes(place)
      ? editor.selection.filter((own) => own !== place)
      : [...editor.selection, place];
    editor.pick(event.shiftKey ? range : event.ctrlKey || event.metaKey ? toggled : [place], false);
    if (event.altKey && matrix) return editor.edits.split(pointOf(event));
  }
  if (!matrix || event.pointerType === "touch") return;

  const [band, stop] = [shape("rect", { class: "band" }), new AbortController()];
  const boxTo = (/** @type {PointerEvent} */ end) =>
    around([event, end].map((own) => /** @type {Box} */ ([...pointOf(own), 0, 0])));
  const stretch = (/** @type {PointerEvent} */ end) => {
    ["x", "y", "width", "height"].forEach((name, index) => band.setAttribute(name, String(boxTo(end)[index])));
    photo?.append(band);
  };
  const finish = (/** @type {PointerEvent} */ end) => {
    stop.abort();
    band.remove();
    if (Math.hypot(end.clientX - event.clientX, end.clientY - event.clientY) > 6) editor.edits.redraw([boxTo(end)]);
    else editor.select(editor.selection);
  };
  addEventListener("pointermove", stretch, { signal: stop.signal });
  addEventListener("pointerup", finish, { signal: stop.signal });
}

/** @param {Editor} editor @param {KeyboardEvent} event */
function pressed(editor, event) {
  // An input method keeps its keys, also the one that ends it.
  if (event.isComposing || event.keyCode === 229 || document.querySelector("dialog[open]")) return;
  const [key, control] = [keyOf(event), event.target instanceof Element && event.target.closest("button, select")];
  if (control && (control instanceof HTMLSelectElement ? !event.ctrlKey : ["Enter", "Space"].includes(key))) return;
  const arrow = ["ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"].indexOf(event.key);
  const [axis, sign] = [arrow % 2, arrow < 2 ? -1 : 1];
  const row = editor.rows.find((own) => editor.current && own.includes(editor.current)) ?? [];
  /** @type {Record<string, (() => unknown) | undefined>} */
  const keys = editor.typing.text
    ? { Enter: () => editor.typing.commit(), Escape: () => editor.typing.clear() }
    : {
        ...Object.fromEntries(editor.shortcuts.map((action) => [action.key, action.run])),
        Backspace: () => editor.move(-1, 0, false),
        Escape: () => (editor.typing.clear(), editor.select(editor.selection.slice(-1))),
        F2: () => editor.typing.wait(),
        PageUp: () => editor.show(editor.index - 1, editor.isByClass),
        PageDown: () => editor.show(editor.index + 1, editor.isByClass),
        "Shift+Space": () => editor.edits.toggleSpace(),
        "Ctrl+A": () => editor.select(row.map(placeOf).reverse()),
        "Ctrl+G": () => editor.show(editor.index, !editor.isByClass),
        "Alt+PageUp": () => editor.magnify(1.5),
        "Alt+PageDown": () => editor.magnify(1 / 1.5),
      };
  const steer = () =>
    key.startsWith("Ctrl+")
      ? editor.edits.resize(axis, sign, event.shiftKey)
      : editor.move(axis ? 0 : sign, axis ? sign : 0, event.shiftKey);
  const run = keys[key] ?? (arrow >= 0 && !editor.typing.text && !event.altKey ? steer : undefined);
  if (run) {
    event.preventDefault();
    run();
  } else if (event.key.length === 1 && !event.ctrlKey && !event.metaKey) {
    editor.typing.field.focus();
  }
}
