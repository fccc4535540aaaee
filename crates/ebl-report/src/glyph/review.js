"use strict";
const cards = [...document.querySelectorAll("article")];
const boxes = new Map([...document.querySelectorAll("rect")].map((box) => [Number(box.dataset.card), box]));
const key = `ebl-review-${document.getElementById("review").dataset.key}`;
let current = 0;
let isKept = true;

/** Each decision in turn: a card's index, and its label or null for "not a glyph". @type {[number, string | null][]} */
let decisions = [];
try {
  decisions = JSON.parse(localStorage.getItem(key)) ?? [];
} catch {
  isKept = false;
}

function show() {
  const labels = new Map(decisions);
  cards.forEach((card, index) => {
    const label = labels.get(index);
    for (const element of [card, boxes.get(index)]) {
      element?.classList.toggle("done", labels.has(index));
      element?.classList.toggle("current", index === current);
    }
    for (const button of card.querySelectorAll("button")) {
      button.classList.toggle("chosen", label === (button.dataset.label ?? null));
    }
    card.querySelector("output").textContent = labels.has(index) ? `✓ ${label ?? "not a glyph"}` : "";
  });
  const caution = isKept ? "" : "; this browser will not keep them, so save before you leave";
  document.getElementById("progress").textContent = `${labels.size} of ${cards.length} decided${caution}`;
}

/** @param {number} index */
function go(index) {
  current = Math.max(0, Math.min(cards.length - 1, index));
  show();
  cards[current]?.focus({ preventScroll: true });
  cards[current]?.scrollIntoView({ block: "nearest" });
}

function keep() {
  try {
    localStorage.setItem(key, JSON.stringify(decisions));
  } catch {
    isKept = false;
  }
}

/** @param {number} index @param {string | null} label */
function decide(index, label) {
  decisions.push([index, label]);
  keep();
  go(index + 1);
}

function undo() {
  const [index] = decisions.pop() ?? [current];
  keep();
  go(index);
}

function save() {
  const glyphs = [...new Map(decisions)].map(([index, label]) => {
    const image = cards[index].querySelector(".glyph");
    return { name: image.alt, label, image: image.src };
  });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify({ corrections: glyphs }, null, 1)], { type: "application/json" }));
  link.download = "corrections.json";
  link.click();
}

cards.forEach((card, index) => {
  for (const button of card.querySelectorAll("button")) {
    button.addEventListener("click", () => decide(index, button.dataset.label ?? null));
  }
  card.addEventListener("focusin", () => {
    current = index;
    show();
  });
  card.querySelector("input").addEventListener("keydown", (event) => {
    event.stopPropagation();
    const name = event.target.value.trim();
    if (event.isComposing) return;
    if (event.key === "Enter" && name) decide(index, name);
    if (event.key === "Escape") go(index);
  });
  boxes.get(index)?.addEventListener("click", () => go(index));
});
document.getElementById("save").addEventListener("click", save);

document.addEventListener("keydown", (event) => {
  const card = cards[current];
  if (!card || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Enter" && event.target.id === "save") return;
  const choose = (rank) => card.querySelectorAll(".choice")[rank].click();
  const action = {
    Enter: () => choose(0),
    1: () => choose(0),
    2: () => choose(1),
    n: () => card.querySelector("input").select(),
    x: () => decide(current, null),
    u: undo,
    s: save,
    ArrowDown: () => go(current + 1),
    ArrowRight: () => go(current + 1),
    ArrowUp: () => go(current - 1),
    ArrowLeft: () => go(current - 1),
  }[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
});

current = Math.max(0, cards.findIndex((_, index) => !decisions.some(([decided]) => decided === index)));
show();
