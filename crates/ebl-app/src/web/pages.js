// Labelling glyphs: the editor, with a model that learns behind it.

/** The view by class holds about so many glyphs, from the current page on. */
const GLYPHS_IN_VIEW = 20000;

/** @param {string[]} names */
async function labelGlyphs(names) {
  const status = new Status();
  /** For each sheet, the change after which it was read. @type {number[]} */
  const readAt = [];
  let isNew = true;
  /** The warnings that have been shown, without their counts. @type {Set<string>} */
  const said = new Set();

  const refresh = coalesced(
    async (isOutdated) => {
      const order = editor.isByClass ? names.map((_, step) => (editor.index + step) % names.length) : [editor.index];
      let count = 0;
      for (const [step, index] of order.entries()) {
        if (count > GLYPHS_IN_VIEW)
          return editor.notice.say(
            `These are the glyphs of ${step} of the ${names.length} pages, from ${names[editor.index]} on.`,
          );
        if (isOutdated()) return;
        if (readAt[index] !== status.version) await read(index).catch((error) => editor.notice.say(error));
        count += editor.sheets[index]?.lines.flat().length ?? 0;
      }
    },
    () => editor.notice,
  );

  /** @param {number} index */
  const read = async (index) => {
    const version = status.version;
    /** @type {{ sheet: Sheet, classes: Editor["classes"], warnings: string[] }} */
    const { sheet, classes, warnings } = await status.during(
      editor.sheets[index] ? "learning" : "reading",
      request(`reading/${index}`),
    );
    [editor.sheets[index], editor.classes, readAt[index]] = [{ ...sheet, photo: `photo/${index}` }, classes, version];
    layout.hidden = sheet.page === null;
    const hasGroups = classes.some(({ name }) => isGroup(name));
    if (isNew && hasGroups && editor.corrections.size === 0) editor.show(editor.index, true);
    editor.draw();
    const advice = hasGroups
      ? "Like glyphs are in groups. Type the label of the selected one and press Enter: its whole group follows."
      : "Type to correct the selected glyph, or press Enter to accept it.";
    const fresh = warnings.filter((warning) => said.size < said.add(`${index} ${warning.replaceAll(/\d/g, "")}`).size);
    if (fresh.length) editor.notice.say(fresh.slice(0, 3).join("\n"), true);
    else if (isNew) editor.notice.say(advice);
    isNew = false;
  };

  const reload = async () => {
    const turn = editor.edits.queue;
    await turn;
    const [version, chosen, corrections] = await request("corrections");
    // An edit that came in between is not in this answer.
    if (turn !== editor.edits.queue) return;
    [status.version, layout.value] = [version, chosen];
    editor.setCorrections(corrections);
    editor.draw();
    refresh();
  };

  /** @param {Edit} edit */
  const keep = async (edit) => {
    status.made(await status.during("saving", request("corrections", edit)));
    refresh();
  };

  /** @param {Glyph} glyph */
  const explain = async (glyph) => {
    try {
      const sheet = editor.sheetOf(glyph);
      const page = await status.during(
        "explaining",
        request("explanation", glyph.image ?? (sheet && (await cropped(sheet, glyph.box)))),
      );
      const frame = element("iframe", { title: "The explanation", srcdoc: page });
      frame.setAttribute("sandbox", "");
      await ask("Why this label", [frame]);
    } catch (error) {
      editor.notice.say(error);
    }
  };

  const choose = () =>
    request("layout", layout.value)
      .then(reload)
      .catch((error) => editor.notice.say(error));
  const layouts = Object.entries({ lines: "Lines of text", table: "A table", grid: "One glyph in each box" });
  const layout = element(
    "select",
    { id: "layout", ariaLabel: "How the pages are read", onchange: choose },
    ...layouts.map(([value, text]) => element("option", { value }, text)),
  );
  const hint = () =>
    layout.value === "lines" && !layout.hidden
      ? "For a spreadsheet, choose “A table” at the top, and export again."
      : undefined;
  const finish = {
    name: "Export",
    key: "Ctrl+S",
    isMain: true,
    run: () => editor.edits.queue.then(() => exportAll(status, editor.notice, hint())),
  };
  /** @type {Editor} */
  const editor = new Editor({ names, keep, look: () => refresh(), explain, tools: [status.element, layout, finish] });
  addEventListener("beforeunload", (event) => status.jobs.includes("saving") && event.preventDefault());
  await reload();
  status.watch(editor.notice, reload);
}
