// Draws the page from the store, and follows the judge.

import { follow } from "./api.js";
import { showCases } from "./cases.js";
import { commandButton, commandFor } from "./commands.js";
import { byId, h, show } from "./dom.js";
import { showHeader } from "./header.js";
import { startIntake } from "./intake.js";
import { onKey } from "./keys.js";
import { showMessages, withdrawUndo } from "./messages.js";
import { showProblems } from "./problems.js";
import { showSearch } from "./search.js";
import { showStatement } from "./statement.js";
import { isRunning, onChange, ROWS_AT_ONCE, store } from "./store.js";
import { showSubmission } from "./submission.js";

/** @type {Overview | null} */
let earlier = null;

function draw() {
  byId("offline").hidden = store.isOnline;
  document.body.classList.toggle("offline", !store.isOnline);
  const { overview } = store;
  if (!overview) return;
  const { problem } = overview;
  // A search's results go with the text that they were about, and the verdict on the new one is among the cases.
  const isSearchGone = store.tab === "search" && earlier?.search && !overview.search;
  if (isSearchGone && !isRunning("probe", "stress")) store.tab = "cases";
  if (problem?.name !== earlier?.problem?.name) {
    Object.assign(store, { tab: "cases", rows: ROWS_AT_ONCE });
    withdrawUndo();
  }
  earlier = overview;

  showHeader(overview);
  showProblems(overview);
  showSubmission(overview.submission);
  showMessages(overview, () => commandFor("u")?.[2]());
  for (const tab of ["cases", "statement", "search"]) byId(tab).hidden = !problem || store.tab !== tab;
  byId("welcome").hidden = problem !== null;
  if (!problem) show(byId("welcome"), overview.companionPort, () => welcome(overview));
  else if (store.tab === "cases") showCases(problem);
  else if (store.tab === "statement") showStatement(problem);
  else showSearch(problem, overview.search);
}

/** @param {Overview} overview */
function welcome({ companionPort }) {
  return [
    h("h2", {}, "Paste a problem"),
    h("p", {}, "On its page, select all and copy. Paste that here, and it gets its samples, its limits and a spec."),
    companionPort !== null && h("p", {}, "Competitive Companion's + works too, also for a whole contest."),
    h("div", { class: "actions" }, commandButton("n")),
  ];
}

onChange(draw);
document.addEventListener("keydown", onKey);
startIntake();
follow();
