// The one table of what the user can do. The keys, the buttons and the help all come from it.

import { edit, order, succeeds } from "./api.js";
import { moveSelection, selectedCard, startNewCase } from "./cases.js";
import { askForName, openDialog } from "./dialog.js";
import { button, byId, h } from "./dom.js";
import { findProblem, openNeighbour } from "./problems.js";
import { decide } from "./search.js";
import { editSpec } from "./statement.js";
import { openProblem, store, update } from "./store.js";

/** @typedef {[key: string, label: string, action: () => unknown, help?: string]} Command */

/** @param {string} name @param {import("./store.js").Tab} tab @param {object} details */
function start(name, tab, details = {}) {
  update({ tab });
  return order(name, details);
}

async function newProblem() {
  const name = await askForName(
    "New problem",
    "Create",
    "",
    "Letters, digits and dashes. Pasting its page names it for you.",
  );
  if (name) await succeeds(edit("new-problem", { name }));
}

/** @type {Record<string, Command[]>} */
const GROUPS = {
  Judging: [
    ["r", "Run", () => start("run", "cases", { case: null, debug: false }), "Run all cases"],
    ["d", "Debug", () => start("run", "cases", { case: null, debug: true }), "Run them in the debug build"],
    ["p", "Probe", () => start("probe", "search")],
    ["b", "Stress", () => start("stress", "search"), "Stress against the brute"],
    ["s", "Submit", () => order("plan", { force: false, url: null }), "Submit, or copy the bundle"],
    ["q", "Stop", () => order("stop")],
  ],
  Cases: [
    ["j", "Next case", () => moveSelection(1)],
    ["k", "Previous case", () => moveSelection(-1)],
    ["Enter", "Open or close it", () => selectedCard()?.toggle()],
    ["e", "Edit it, or the spec", () => (store.tab === "statement" ? editSpec() : selectedCard()?.edit())],
    ["y", "The output is right", () => (store.tab === "search" ? decide(true) : selectedCard()?.accept())],
    ["w", "An offered output is wrong", () => decide(false)],
    ["t", "Take the setting that lets it pass", () => selectedCard()?.relax()],
    ["R", "Run it alone", () => selectedCard()?.run()],
    ["m", "Rename it", () => selectedCard()?.rename()],
    ["x", "Remove it", () => selectedCard()?.remove()],
    ["u", "Undo", () => succeeds(edit("undo", { problem: openProblem()?.name ?? "" }))],
    ["a", "Add a case", () => openProblem() && startNewCase()],
    ["o", "Add files", () => byId("picker").click(), "Add files, a zip or a saved page"],
  ],
  Problems: [
    ["/", "Problems", () => (store.isListOpen ? update({ isListOpen: false }) : findProblem()), "Find a problem"],
    ["]", "Next problem", () => openNeighbour(1)],
    ["[", "Previous problem", () => openNeighbour(-1)],
    ["n", "New problem", newProblem],
    ["1", "Cases", () => update({ tab: "cases" })],
    ["2", "Statement and spec", () => update({ tab: "statement" })],
    ["3", "Search", () => update({ tab: "search" })],
    ["?", "Keys", showKeys],
  ],
};

/** The browser or a field takes these keys. */
const OTHER_KEYS = [
  ["Ctrl V", "Paste a problem's page"],
  ["Ctrl ⏎", "Save an edit"],
  ["Esc", "Leave a field, or dismiss"],
  ["Tab", "Reach any button"],
];

/** @param {string} key */
export function commandFor(key) {
  return Object.values(GROUPS)
    .flat()
    .find(([own]) => own === key);
}

/** @param {string} key @param {string} style */
export function commandButton(key, style = "") {
  const [, label, action] = /** @type {Command} */ (commandFor(key));
  return button(label, action, { key, class: style });
}

function showKeys() {
  /** @param {string} title @param {string[][]} keys */
  const section = (title, keys) => {
    const rows = keys.flatMap(([key, text]) => [h("dt", {}, h("kbd", {}, key)), h("dd", {}, text)]);
    return h("section", {}, h("h3", {}, title), h("dl", {}, ...rows));
  };
  const sections = Object.entries(GROUPS).map(([title, commands]) =>
    section(
      title,
      commands.map(([key, label, , help]) => [key, help ?? label]),
    ),
  );
  return openDialog("Keys", null, h("div", { class: "keys" }, ...sections, section("Anywhere", OTHER_KEYS)));
}
