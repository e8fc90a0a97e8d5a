// Lists the cards of the open problem, and knows which of them the keys act on.

import { refresh } from "./api.js";
import { CaseCard } from "./card.js";
import { commandButton } from "./commands.js";
import { block, remarks, showDetails, textPane } from "./details.js";
import { button, byId, h, show } from "./dom.js";
import { caseDrafts } from "./drafts.js";
import { isRunning, openProblem, ROWS_AT_ONCE, store, update } from "./store.js";

/** @type {Map<string, CaseCard>} */
let cards = new Map();
let shown = { name: "", revision: 0 };
/** This case has opened itself. @type {string | null} */
let failure = null;
/** @type {CaseCard | undefined} */
let selected;

/** @param {Shown} problem */
export function showCases(problem) {
  if (problem.name !== shown.name) {
    cards = new Map();
    failure = null;
    selected = undefined;
  }
  if (problem.revision !== shown.revision) {
    for (const card of cards.values()) card.isOpenByUser ||= null;
  }
  shown = problem;
  const earlier = failure;
  if (problem.firstFailure || !isRunning("test")) failure = problem.firstFailure;
  show(byId("above-cases"), [problem.remarks, problem.fault, problem.scores, problem.isTemplate, problem.solver], () =>
    above(problem),
  );
  showCards(problem);
  show(
    byId("below-cases"),
    [problem.caseCount, problem.rows.length, problem.warnings, cards.size, problem.limits],
    () => below(problem),
  );
  // A failure takes the keys only from a user who is not busy with another card.
  const isBusy = selected?.editor || (selected?.isOpenByUser && cards.has(selected.name));
  if (failure && failure !== earlier && !isBusy) select(cards.get(failure), false);
}

/** @param {Shown} problem */
function showCards(problem) {
  const listed = new Set(problem.rows.map((row) => row.name));
  // A draft has a card also where its case is new, gone or further down.
  const drafts = caseDrafts.names(problem.name).filter((name) => !listed.has(name));
  /** @type {Row[]} */
  const extra = drafts.map((name) => ({ name, version: problem.revision, verdict: null, score: null, usage: null }));
  const rows = [...extra, ...problem.rows];
  const place = [...cards.keys()].indexOf(selected?.name ?? "");
  cards = new Map(rows.map(({ name }) => [name, cards.get(name) ?? newCard(problem.name, name)]));

  // Only the cards that have to are moved, since a moved one loses the focus.
  const list = byId("cards");
  const elements = new Set([...cards.values()].map((card) => card.element));
  for (const child of [...list.children]) if (child instanceof HTMLElement && !elements.has(child)) child.remove();
  for (const [index, element] of [...elements].entries()) {
    if (list.children[index] !== element) list.insertBefore(element, list.children[index] ?? null);
  }
  for (const row of rows) cards.get(row.name)?.update(row, row.name === failure, isRunning("test"));
  if (!selected || !cards.has(selected.name)) mark([...cards.values()][Math.max(0, Math.min(place, cards.size - 1))]);
}

/** @param {string} problem @param {string} name */
function newCard(problem, name) {
  const card = new CaseCard(problem, name);
  for (const event of ["focusin", "pointerdown"]) card.element.addEventListener(event, () => mark(card));
  return card;
}

/** @param {CaseCard | undefined} card */
function mark(card) {
  selected?.element.classList.remove("selected");
  selected = card;
  card?.element.classList.add("selected");
}

/** @param {CaseCard | undefined} card @param {boolean} takesFocus */
function select(card, takesFocus) {
  if (!card) return;
  mark(card);
  if (takesFocus || document.activeElement?.matches(".head")) card.head.focus({ preventScroll: true });
  card.head.scrollIntoView({ block: "nearest" });
}

/** @param {Shown} problem */
function above({ fault, scores, isTemplate, solver, remarks: notes }) {
  const rows = scores.map((cells) => h("tr", {}, ...cells.map((cell) => h("td", {}, cell))));
  return [
    remarks(notes),
    isTemplate && h("p", { class: "next" }, "Write your solver in ", h("code", {}, solver), ". Each save judges it."),
    fault && block(fault.verdict, solver, ...showDetails(fault)),
    rows.length > 0 && h("table", { class: "scores" }, ...rows),
  ];
}

/** @param {Shown} problem */
function below({ caseCount, rows, warnings, limits }) {
  if (!limits) return [h("p", { class: "next" }, "Mend that in your editor. A save reads the problem again.")];
  const more = () => {
    store.rows += 4 * ROWS_AT_ONCE;
    refresh();
  };
  const advice =
    "Paste the problem's page here to get its samples. You can also drop in a zip or files, or type a case.";
  return [
    cards.size === 0 && h("div", { class: "empty" }, h("h2", {}, "No cases yet"), h("p", {}, advice)),
    h(
      "div",
      { class: "actions" },
      rows.length < caseCount && button(`Show more of the other ${caseCount - rows.length}`, more),
      ...["a", "o", "u"].map((key) => commandButton(key)),
    ),
    warnings && textPane("compiler warnings", warnings),
  ];
}

/** Returns the card that the keys act on. */
export function selectedCard() {
  return store.tab === "cases" && selected?.name ? selected : undefined;
}

/** @param {number} step */
export function moveSelection(step) {
  update({ tab: "cases" });
  const all = [...cards.values()];
  select(all[Math.max(0, Math.min(all.length - 1, (selected ? all.indexOf(selected) : -1) + step))], true);
}

/** Opens the editor for a new case, and says whether it could take `input`. @param {string} [input] */
export function startNewCase(input) {
  const problem = openProblem()?.name ?? "";
  const isFree = !caseDrafts.get(problem)?.texts.input;
  if (isFree) {
    cards.delete("");
    caseDrafts.set(problem, "", { texts: { input: input ?? "", answer: null }, base: null, name: "" });
  }
  update({ tab: "cases" });
  const editor = cards.get("")?.editor;
  (input && isFree ? editor?.answer : editor?.input)?.focus();
  return isFree;
}
