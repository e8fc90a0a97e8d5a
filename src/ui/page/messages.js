// Shows short messages at the foot of the page. Errors stay until they are dismissed.

import { button, byId, h } from "./dom.js";

const SHOWN_MS = 7000;
const MOST_SHOWN = 4;

/** The judge keeps its last messages, and those from before the page was loaded are old news. */
let lastSeen = Number.NaN;

/** @param {Overview} overview @param {() => void} undoInOpenProblem */
export function showMessages({ messages, version, problem }, undoInOpenProblem) {
  const isFirst = Number.isNaN(lastSeen);
  for (const { id, label, text, undo } of messages) {
    if (isFirst ? label === "warning" : id > lastSeen)
      say(label, text, undo === problem?.name ? undoInOpenProblem : undefined);
  }
  lastSeen = version;
}

/** @param {string} label @param {string} text @param {() => void} [undo] */
export function say(label, text, undo) {
  const list = byId("messages");
  const isLabelled = ["error", "warning", "note"].includes(label);
  const message = h(
    "div",
    { class: `message ${label} ${undo ? "undoable" : ""}` },
    h("p", {}, isLabelled && h("b", {}, `${label} `), text),
    undo && button("Undo", undo, { key: "u" }),
    h("button", { type: "button", class: "quiet", "aria-label": "Dismiss", onclick: () => message.remove() }, "✕"),
  );
  withdrawUndo();
  list.append(message);
  while (list.children.length > MOST_SHOWN) list.firstElementChild?.remove();
  if (!["error", "sent", "accepted"].includes(label)) setTimeout(() => message.remove(), SHOWN_MS + 30 * text.length);
}

/** An undo takes back only the latest change of the open problem. */
export function withdrawUndo() {
  for (const message of byId("messages").querySelectorAll(".undoable")) message.remove();
}

export function dismissMessages() {
  byId("messages").replaceChildren();
}
