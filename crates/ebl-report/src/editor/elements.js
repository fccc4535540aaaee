// Making elements. Text is only ever set as text.

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[K]>>} properties
 * @param {...(Node | string | false | null | undefined)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flatMap((child) => (child ? [child] : [])));
  return made;
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Node} children
 */
function shape(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, String(value)));
  made.append(...children);
  return made;
}

/**
 * Something that a button or its key does. A key is written as its hint shows it, such as `Ctrl+K`.
 * @typedef {{ name: string, key?: string, run: () => unknown, isMain?: boolean }} Action
 */

/** @param {Action} action */
function button({ name, key, run, isMain }) {
  const hint = key && element("kbd", {}, key);
  return element("button", { type: "button", className: isMain ? "main" : "", onclick: () => run() }, name, hint);
}

/** A key as an action names it. The command key counts as Ctrl. @param {KeyboardEvent} event */
function keyOf(event) {
  const hasControl = (event.ctrlKey || event.metaKey) && !event.altKey;
  // On a keyboard of another script, a shortcut goes by the key's place.
  const letter = /^Key([A-Z])$/.exec(event.code)?.[1];
  const name =
    event.key === " "
      ? "Space"
      : letter && /^[^\0-\x7f]$/.test(event.key)
        ? letter
        : event.key.replace(/^[a-z]$/, (own) => own.toUpperCase());
  const isShifted = event.shiftKey && /^\w\w|^[A-Z]$/.test(name);
  return `${hasControl ? "Ctrl+" : ""}${event.altKey ? "Alt+" : ""}${isShifted ? "Shift+" : ""}${name}`;
}

/**
 * Shows a dialog until one of its answers is given, and gives that. Enter gives the first, and Escape none.
 * @param {string} title
 * @param {(Node | string)[]} content
 * @param {string[]} answers
 * @returns {Promise<string>}
 */
function ask(title, content, answers = ["Close"]) {
  const buttons = answers.map((answer, index) =>
    button({ name: answer, isMain: index === 0, run: () => dialog.close(answer) }),
  );
  buttons[0].autofocus = true;
  /** @type {HTMLDialogElement} */
  const dialog = element(
    "dialog",
    { ariaLabel: title },
    element("h2", {}, title),
    ...content,
    element("div", { className: "row" }, ...buttons),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}

/** @param {[string, string][]} keys each with what it does */
function showKeys(keys) {
  const rows = keys.map(([key, effect]) =>
    element("tr", {}, element("td", {}, element("kbd", {}, key)), element("td", {}, effect)),
  );
  return ask("Keys", [element("table", { className: "keys" }, ...rows)]);
}

/** The line that tells what went wrong, or what to do. */
class Notice {
  element = element("p", { className: "notice", role: "alert" });

  /** @param {unknown} message nothing clears it @param {boolean} isError */
  say(message = "", isError = false) {
    this.element.textContent = message instanceof Error ? message.message : String(message);
    this.element.classList.toggle("error", isError || message instanceof Error);
  }
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Paths without the folders that they all begin with. @param {string[]} paths */
function shortened(paths) {
  const parts = paths.map((path) => path.split(/[/\\]/));
  const shared = parts[0].findIndex((part, at) => parts.some((other) => other[at] !== part || other.length === at + 1));
  return parts.map((own) => own.slice(shared).join("/"));
}
