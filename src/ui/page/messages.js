// Shows short messages at the foot of the page. Errors stay until they are dismissed.

import { button, byId, h } from "./dom.js";

const SHOWN_MS = 7000;
const MOST_SHOWN = 4;

/** The judge keeps its last messages, and those from before the page was loaded are old news. */
let lastSeen = Number.NaN;

/** @param {Message[]} messages @param {number} version @param {() => void} undo */
export function showMessages(messages, version, undo) {
  const isFirst = Number.isNaN(lastSeen);
  for (const { id, label, text } of messages) {
    if (isFirst ? label === "warning" : id > lastSeen) say(label, text, label === "undoable" ? undo : undefined);
  }
  lastSeen = version;
}

/** @param {string} label @param {string} text @param {() => void} [undo] */
export function say(label, text, undo) {
  const list = byId("messages");
  const isLabelled = ["error", "warning", "note"].includes(label);
  const message = h(
    "div",
    { class: `message ${label}` },
    h("p", {}, isLabelled && h("b", {}, `${label} `), text),
    undo && button("Undo", undo, { key: "u" }),
    h("button", { type: "button", class: "quiet", "aria-label": "Dismiss", onclick: () => message.remove() }, "✕"),
  );
  // An undo takes back only the latest change.
  for (const earlier of list.querySelectorAll(".undoable")) earlier.remove();
  list.append(message);
  while (list.children.length > MOST_SHOWN) list.firstElementChild?.remove();
  if (!["error", "sent", "accepted"].includes(label)) setTimeout(() => message.remove(), SHOWN_MS + 30 * text.length);
}

export function dismissMessages() {
  byId("messages").replaceChildren();
}
