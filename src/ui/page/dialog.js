// Asks one question at a time. Enter says yes, and Escape no.

import { button, byId, h } from "./dom.js";

/**
 * Returns whether the user agreed. With no `action`, the dialog only informs.
 * @param {string} title
 * @param {string | null} action
 * @param {...import("./dom.js").Child} body
 * @returns {Promise<boolean>}
 */
export function openDialog(title, action, ...body) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
  const agree = action && h("button", { class: "primary", value: "yes" }, action, h("kbd", {}, "⏎"));
  const cancel = button(action ? "Cancel" : "Close", () => dialog.close(), { key: "Esc" });
  const actions = h("div", { class: "actions" }, agree, cancel);
  dialog.replaceChildren(
    h("form", { method: "dialog" }, h("h2", { tabindex: -1, autofocus: !action }, title), ...body, actions),
  );
  dialog.returnValue = "";
  dialog.showModal();
  if (agree) (dialog.querySelector("input") ?? agree).focus();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

/** @param {string} title @param {string} action @param {string} value @param {string} hint */
export async function askForName(title, action, value, hint) {
  const input = h("input", { value, required: true, "aria-label": title, spellcheck: "false", autocomplete: "off" });
  const answer = openDialog(title, action, input, h("p", { class: "hint" }, hint));
  input.select();
  return (await answer) ? input.value : null;
}
