// The field in which labels are typed.

/** What stands for a glyph without a label, an empty cell and a group, in all that ebl writes. @param {string} typed */
const isReserved = (typed) => typed === "?" || typed === "_" || isGroup(typed);

/** The name that some text stands for: `U+003F` for a question mark. @param {string} typed */
function speltOut(typed) {
  const points = /^U\+[0-9A-F]{4,6}(_U\+[0-9A-F]{4,6})*$/i.test(typed)
    ? typed.split("_").map((point) => parseInt(point.slice(2), 16))
    : [];
  return (
    points.length && points.every((point) => point <= 0x10ffff) ? String.fromCodePoint(...points) : typed
  ).normalize("NFC");
}

class Typing {
  field = element("input", {
    id: "label",
    placeholder: "type a label",
    ariaLabel: "The label of the selected glyphs",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
  });
  /** Whether it waits for Enter, though what is typed so far is a class. */
  isWaiting = false;

  /**
   * @param {() => string[]} classes
   * @param {() => Glyph[]} selected
   * @param {(glyphs: Glyph[], label: string) => void} name
   * @param {Notice} notice
   */
  constructor(classes, selected, name, notice) {
    this.classes = classes;
    this.selected = selected;
    this.name = name;
    this.notice = notice;
    this.field.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || this.typed());
    this.field.addEventListener("compositionend", () => setTimeout(() => this.typed()));
    // Leaving the window is no decision.
    this.field.addEventListener("blur", () => document.hasFocus() && this.commit());
  }

  get text() {
    return this.field.value.trim();
  }

  /** A class that begins no other is taken at once. */
  typed() {
    const [text, classes] = [this.text.normalize("NFC"), this.classes()];
    const isClear = classes.includes(text) && !classes.some((name) => name !== text && name.startsWith(text));
    if (isClear && !this.isWaiting && !this.selected().some((glyph) => isGroup(glyph.label))) this.commit();
    else if (text) this.notice.say("Press Enter to give this label.");
  }

  wait() {
    this.isWaiting = true;
    this.field.focus();
    this.notice.say("Type the whole label, and press Enter.");
  }

  clear() {
    this.field.value = "";
    this.isWaiting = false;
    this.notice.say();
  }

  /** Gives what is typed to the selected glyphs. */
  async commit() {
    const [typed, glyphs, classes] = [this.text, this.selected(), this.classes()];
    if (!typed) return;
    this.clear();
    const label = speltOut(typed);
    if (isGroup(label) || (isReserved(typed) && !classes.includes(typed))) {
      const hint = isGroup(label)
        ? ""
        : ` For the character itself, type U+00${typed.charCodeAt(0).toString(16).toUpperCase()}.`;
      return this.notice.say(`“${typed}” is reserved, and cannot be a label.${hint}`, true);
    }
    if (!classes.includes(label) && !glyphs.every((glyph) => isGroup(glyph.label))) {
      const known = element(
        "p",
        {},
        `There is no class “${label}” yet. The classes are: ${classes.slice(0, 60).join(" ") || "none"}${classes.length > 60 ? " …" : ""}`,
      );
      const answer = await ask("Add a new class?", [known], ["Add the class", "Cancel"]);
      this.field.focus();
      if (answer !== "Add the class") return;
    }
    this.name(glyphs, label);
  }
}
