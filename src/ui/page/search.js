// Shows what a probe or a stress test found, and the inputs that it offers for checking.

import { edit, succeeds } from "./api.js";
import { startNewCase } from "./cases.js";
import { commandButton } from "./commands.js";
import { block, headline, remarks, revealDifferences, showDetails } from "./details.js";
import { button, byId, h, show } from "./dom.js";
import { say } from "./messages.js";
import { isRunning, openProblem, store, update } from "./store.js";

/** What the user has said of each offer, by the search and the offer's place. @type {Map<string, string>} */
const decisions = new Map();

/** @param {Shown} problem @param {Search | null} search */
export function showSearch(problem, search) {
  const isSearching = isRunning("probe", "stress");
  const news = (store.overview?.jobs ?? []).flatMap((job) => (job.problem === problem.name ? job.remarks : []));
  const data = [problem.name, search?.id, isSearching, news, problem.canGenerate, problem.canCheck, decisions.size];
  const render = () => [
    ...(search ? results(search) : [introduction(isSearching), remarks(news)]),
    !isSearching && needs(problem),
  ];
  if (show(byId("search"), data, render)) revealDifferences(byId("search"));
}

/** @param {boolean} isSearching */
function introduction(isSearching) {
  if (isSearching) {
    return h(
      "div",
      { class: "empty" },
      h("h2", {}, "Searching"),
      h("p", {}, "It ends at the first failure, or after its time."),
    );
  }
  return h(
    "div",
    { class: "empty" },
    h("h2", {}, "Find what the hidden tests would"),
    h("p", {}, "A probe tries the smallest and the largest inputs. A stress test holds the solver against a brute."),
    h("div", { class: "actions" }, commandButton("p"), commandButton("b")),
  );
}

/** @param {Shown} problem */
function needs({ name, canGenerate, canCheck }) {
  const [sentence, action] = canGenerate
    ? [
        "With a brute, a search checks its answers too.",
        button("Start a brute", () => succeeds(edit("new-brute", { problem: name }))),
      ]
    : [
        "A search needs a spec of the input.",
        button("Go to the spec", () => update({ tab: "statement" }), { key: "2" }),
      ];
  return !(canGenerate && canCheck) && h("div", { class: "next actions" }, h("span", {}, sentence), action);
}

/** @param {Search} search */
function results(search) {
  const { findings, growth, offers } = search;
  const source = (/** @type {string} */ panel) => `data:image/svg+xml,${encodeURIComponent(panel)}`;
  const panels = growth?.panels.map((panel, index) =>
    h("img", { src: source(panel), alt: `${["Time", "Memory"][index]} against size` }),
  );
  return [
    search.headline && headline(search.headline),
    ...findings.map(showFinding),
    remarks(search.remarks),
    offers.length > 0 && h("h3", {}, "Only you can tell whether these outputs are right"),
    offers.length > 0 && remarks(search.offersDoubts),
    ...offers.map((offer, index) => showOffer(search, offer, index)),
    growth && h("figure", { class: "growth" }, h("figcaption", {}, growth.sentence), h("div", {}, ...(panels ?? []))),
  ];
}

/** @param {Finding} finding @param {number} index */
function showFinding({ title, details, isAside }, index) {
  const keep = () => succeeds(edit("keep-finding", { problem: openProblem()?.name, index }));
  const actions = isAside && h("div", { class: "actions" }, button("It is legal: keep it as a case", keep));
  return block(details.verdict, title, ...showDetails(details), actions);
}

/** @param {Search} search @param {Offer} offer @param {number} index */
function showOffer(search, offer, index) {
  const title = `check ${index + 1} of ${search.offers.length}`;
  const decision = decisions.get(`${search.id} ${index}`);
  if (decision) return h("p", { class: "hint" }, `${title}: ${decision}`);
  const isNext = index === nextOffer(search);
  const actions = [
    button("Right", () => decide(true, index), { key: isNext ? "y" : "" }),
    button("Wrong", () => decide(false, index), { key: isNext ? "w" : "" }),
  ];
  return block(null, title, ...showDetails(offer.details), h("div", { class: "actions" }, ...actions));
}

/** @param {Search} search */
function nextOffer({ id, offers }) {
  return offers.findIndex((_, index) => !decisions.has(`${id} ${index}`));
}

/** A right output is saved as a case. A wrong one opens a new case, for the right answer. @param {boolean} isRight @param {number} [index] */
export async function decide(isRight, index) {
  const search = store.overview?.search;
  const place = search && (index ?? nextOffer(search));
  const offer = search?.offers[place ?? -1];
  if (!search || !offer || store.tab !== "search") return;
  if (isRight) {
    const details = { problem: openProblem()?.name, name: "", texts: offer.texts, validates: false };
    if (!(await succeeds(edit("add-case", details)))) return;
  } else if (!startNewCase(offer.texts.input)) {
    return say("note", "Save or discard this new case first.");
  }
  decisions.set(`${search.id} ${place}`, isRight ? "right, and saved as a case" : "wrong");
  update();
}
