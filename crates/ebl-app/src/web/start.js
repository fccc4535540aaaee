// The first screen, which asks what to label unless that is known.

/** @param {string[]} names @param {string} folder */
function welcome(names, folder) {
  const notice = new Notice();
  /** @param {string} task @param {string} key @param {string} title @param {string} text */
  const choice = (task, key, title, text) => {
    const choose = () =>
      request("task", task).then(
        () => location.reload(),
        (error) => notice.say(error),
      );
    document.addEventListener("keydown", (event) => keyOf(event) === key && choose());
    return element(
      "button",
      { type: "button", onclick: choose },
      element("b", {}, title, element("kbd", {}, key)),
      element("span", {}, text),
    );
  };
  const choices = [
    choice(
      "glyphs",
      "1",
      "Writing",
      "Pages, tables, a cipher, or images of single characters. ebl sorts like glyphs into groups, you name them, and it reads the rest.",
    ),
    choice(
      "pixels",
      "2",
      "Things in images",
      "Cells, cracks, kinds of ground. You paint a few strokes, and ebl labels every pixel and counts what it finds.",
    ),
  ];
  const listed = `${names.slice(0, 3).join(", ")}${names.length > 3 ? ` and ${names.length - 3} more` : ""}`;
  document.body.append(
    element(
      "main",
      { className: "welcome" },
      element("h1", {}, "What do you want to label?"),
      element("p", {}, "You have opened ", element("code", {}, listed), "."),
      element("div", {}, ...choices),
      element(
        "p",
        {},
        "Each step is saved at once in ",
        element("code", {}, folder),
        ". Your images are never changed, and nothing leaves this computer.",
      ),
      notice.element,
    ),
  );
}

/** @param {string[]} warnings */
function tellOfUnopened(warnings) {
  const [name, lines] = ["Some files are not opened", warnings.map((warning) => element("p", {}, warning))];
  if (lines.length) document.getElementById("progress")?.after(button({ name, run: () => ask(name, lines) }));
}

request("about")
  .then(({ task, names, warnings, folder }) => {
    const started =
      task === "glyphs" ? labelGlyphs(names) : task === "pixels" ? new Painter(names).start() : welcome(names, folder);
    tellOfUnopened(warnings);
    return started;
  })
  .catch((error) => ask("The app could not start", [element("p", {}, error.message)]));
