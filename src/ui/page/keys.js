// Turns a key into its command, unless a field, a dialog or the browser has a use for it.

import { succeeds } from "./api.js";
import { commandFor } from "./commands.js";
import { takesText } from "./dom.js";
import { dismissMessages } from "./messages.js";
import { update } from "./store.js";

/** @param {KeyboardEvent} event */
export function onKey(event) {
  // Some layouts type brackets with AltGr, which counts as Ctrl and Alt.
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (isShortcut || event.isComposing || event.defaultPrevented || document.querySelector("dialog[open]")) return;
  const { target } = event;
  if (event.key === "Escape") {
    if (target instanceof HTMLElement && takesText(target)) target.blur();
    else dismissMessages();
    update({ isListOpen: false });
    return;
  }
  const pressesButton = event.key === "Enter" && target instanceof HTMLElement && target.matches("button, a");
  const command = !takesText(target) && !pressesButton && commandFor(event.key);
  if (!command) return;
  event.preventDefault();
  // A key that is held down must not remove or accept one case after another.
  if (!event.repeat || "jk".includes(event.key)) succeeds(Promise.resolve(command[2]()));
}
