// The review page. The browser keeps each correction under its place, so tabs add to each other, and a page that is made again finds them.

{
  /** @type {[Sheet[], Editor["classes"], Glyph[]]} */
  const [sheets, classes, unshown] = JSON.parse(document.getElementById("reading")?.textContent ?? "");
  const glyphs = sheets.flatMap((sheet) => sheet.lines.flat());
  const pages = new Set([...sheets.map((sheet) => sheet.page), ...[...glyphs, ...unshown].map((glyph) => glyph.page)]);
  const PREFIX = "ebl correction ";
  /** Those of a loaded file that are of other pages. They are saved again as they came. @type {Correction[]} */
  let others = [];
  const OTHERS = `ebl others ${sheets[0].page ?? glyphs[0]?.page}`;
  /** Whether there are decisions that neither the browser nor a file holds. */
  let isAtRisk = false;

  const warn = () => {
    isAtRisk = true;
    editor.notice.say("This browser does not keep your work. Save the corrections before you leave.", true);
  };

  /** @param {Edit} edit */
  const keep = async ({ remove, add }) => {
    try {
      remove.forEach(([page, box]) => localStorage.removeItem(PREFIX + placeOf({ page, box })));
      // The images would soon fill the browser's store. The page has them, unless it is made again and no longer shows them.
      const imageOf = (/** @type {Correction} */ own) =>
        unshown.length ? (own.image ?? glyphs.find((glyph) => glyph.page === own.page)?.image) : undefined;
      add.forEach((correction, index) =>
        localStorage.setItem(
          PREFIX + placeOf(correction),
          JSON.stringify([Date.now(), index, { ...correction, image: imageOf(correction) }]),
        ),
      );
    } catch {
      warn();
    }
  };

  const restore = () => {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX) && pages.has(key.split(" ")[2]));
      /** @type {[number, number, Correction][]} */
      const kept = keys.map((key) => JSON.parse(localStorage.getItem(key) ?? ""));
      if (!isAtRisk) {
        editor.setCorrections(kept.sort((a, b) => a[0] - b[0] || a[1] - b[1]).map((own) => own[2]));
        others = JSON.parse(localStorage.getItem(OTHERS) ?? "[]");
      }
    } catch {
      // The first decision tells the person.
    }
    editor.draw();
  };

  /** @param {string} name @param {string} text */
  const download = (name, text) =>
    element("a", { href: URL.createObjectURL(new Blob([text])), download: name }).click();

  const saveCorrections = async () => {
    await editor.edits.queue;
    const corrections = others.filter(({ page }) => !pages.has(page ?? ""));
    for (const { box, ...correction } of editor.corrections.values()) {
      const sheet = sheets.find((own) => own.page === correction.page);
      const same = glyphs.find((glyph) => box && glyph.page === correction.page && overlap(glyph.box, box) > 0.9);
      corrections.push({
        ...correction,
        box,
        image: correction.image ?? same?.image ?? (sheet && box && (await cropped(sheet, box))),
      });
    }
    download("corrections.json", JSON.stringify({ corrections }, null, 1));
    isAtRisk = false;
    editor.notice.say("Saved. To teach them: ebl glyph update MODEL --corrections corrections.json --out NEW");
  };

  /** A cell that a spreadsheet would run as a formula stays text. @param {string} text */
  const cell = (text) =>
    `"${/^[=+\-@\t\r]./s.test(text) && Number.isNaN(Number(text)) ? "'" : ""}${text.replaceAll('"', '""')}"`;

  const saveText = () => {
    const all = sheets.map((sheet) => editor.lines(sheet));
    if (sheets[0].page === null) {
      const rest = editor.lines({ ...sheets[0], lines: [unshown] });
      const rows = [all, rest].flat(3).map((glyph) => [glyph.name, glyph.label].map((text) => cell(text ?? "")).join());
      return download("labels.csv", ["file,label", ...rows.sort(), ""].join("\n"));
    }
    const columns = 1 + glyphs.reduce((most, glyph) => Math.max(most, glyph.column ?? -1), -1);
    const cells = (/** @type {Glyph[]} */ line) =>
      Array.from({ length: columns }, (_, column) => wordsOf(line.filter((glyph) => glyph.column === column)));
    const rows = all.flatMap((lines, index) =>
      lines.map((line) => [...(sheets.length > 1 ? [sheets[index].name] : []), ...cells(line)].map(cell).join() + "\n"),
    );
    if (columns > 0) return download("table.csv", rows.join(""));
    download("transcript.txt", all.map((lines) => lines.map((line) => `${wordsOf(line)}\n`).join("")).join("\n"));
  };

  /** A correction of an earlier release is found by its image. @param {File | undefined} file */
  const load = async (file) => {
    /** @type {Correction[] | undefined} */
    const all = await file
      ?.text()
      .then((text) => JSON.parse(text).corrections)
      .catch(() => undefined);
    const isText = (/** @type {unknown} */ value) => typeof value === "string";
    const isSound = (/** @type {Correction} */ own) =>
      (own?.label === null || isText(own?.label)) &&
      isText(own.image) &&
      own.image.startsWith("data:image/png;") &&
      (!own.page || (Array.isArray(own.box) && own.box.filter(Number.isInteger).length === 4));
    if (!Array.isArray(all) || !all.every(isSound))
      return editor.notice.say("That file holds no corrections from ebl.", true);
    const placed = all.map((own) => {
      const glyph = own.page ? undefined : glyphs.find(({ image }) => image === own.image);
      return glyph ? { ...own, page: glyph.page, box: glyph.box } : own;
    });
    const [here, elsewhere] = [true, false].map((isHere) =>
      placed.filter((own) => pages.has(own.page ?? "") === isHere),
    );
    others = [...new Map([...others, ...elsewhere].map((own) => [placeOf(own), own])).values()];
    editor.edits.change({ remove: [], add: here });
    editor.notice.say(
      `Loaded ${counted(here.length, "correction")}.${elsewhere.length ? ` ${elsewhere.length} of other pages will be saved with them.` : ""}`,
    );
    try {
      localStorage.setItem(OTHERS, JSON.stringify(others));
    } catch {
      warn();
    }
  };

  const chooser = element("input", {
    type: "file",
    accept: ".json",
    hidden: true,
    onchange: () => load(chooser.files?.[0]).then(() => (chooser.value = "")),
  });
  const tools = [
    chooser,
    { name: "Load", key: "Ctrl+O", run: () => chooser.click() },
    { name: "Save text", key: "Ctrl+Shift+S", run: saveText },
    { name: "Save corrections", key: "Ctrl+S", run: saveCorrections, isMain: true },
  ];
  const editor = new Editor({ names: sheets.map((sheet) => sheet.name), keep, look: () => {}, tools });
  [editor.sheets, editor.classes] = [sheets, classes];
  restore();
  addEventListener("storage", restore);
  addEventListener("beforeunload", (event) => isAtRisk && event.preventDefault());
  editor.notice.say(
    `Type to correct the selected glyph, or press Enter to accept it.${unshown.length ? ` The ${unshown.length} surest images are not shown, but the saved text has them.` : ""}`,
  );
}
