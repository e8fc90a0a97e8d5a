// Lists the problems by contest, each with its last verdict.

import { order } from "./api.js";
import { commandButton } from "./commands.js";
import { badge } from "./details.js";
import { byId, h, show } from "./dom.js";
import { openProblem, store, update } from "./store.js";

const filter = /** @type {HTMLInputElement} */ (byId("filter"));
let scrolledTo = "";

/** A contest is a folder, or what stands before the letter in names such as cf-1999-a. @param {string} name */
function contestOf(name) {
  return name.match(/^(.+)\/[^/]+$/)?.[1] ?? name.match(/^(.+)-[a-z]\d?$/i)?.[1] ?? "";
}

/** Returns the problems that match the filter, by contest, and those of no contest last. */
function groups() {
  const all = store.overview?.problems ?? [];
  const contests = all.map(({ name }) => contestOf(name));
  const typed = filter.value.trim().toLowerCase();
  /** @type {Map<string, Listed[]>} */
  const byContest = new Map();
  for (const [index, problem] of all.entries()) {
    const isShared = contests.indexOf(contests[index]) !== contests.lastIndexOf(contests[index]);
    const contest = isShared ? contests[index] : "";
    if (`${problem.name} ${problem.title}`.toLowerCase().includes(typed)) {
      byContest.set(contest, [...(byContest.get(contest) ?? []), problem]);
    }
  }
  return [...byContest].sort(([one], [other]) => Number(!one) - Number(!other));
}

/** @param {string} problem */
function open(problem) {
  filter.value = "";
  update({ isListOpen: false });
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  return order("open", { problem, solution: null });
}

/** @param {Listed} problem @param {string} contest */
function entry({ name, title, verdict, isOutdated, submitted }, contest) {
  const attributes = {
    type: "button",
    title: isOutdated ? `${name}: it has changed since that verdict` : name,
    class: isOutdated && "outdated",
    "data-name": name,
    "aria-current": name === openProblem()?.name && "true",
    onclick: () => open(name),
  };
  const short = contest ? name.slice(contest.length + 1) : name;
  const state = submitted ?? (isOutdated && "changed");
  const text = h("span", { class: "name" }, short, contest && h("small", {}, title.replace(/^\w{1,2}(\.| -) /, "")));
  return h("button", attributes, badge(verdict), text, state && h("em", { class: state }, state));
}

/** @param {Overview} overview */
export function showProblems({ problems, problem, companionPort }) {
  document.body.classList.toggle("list-open", store.isListOpen);
  const list = byId("problem-list");
  show(list, [problems, problem?.name, filter.value], () => {
    const found = groups();
    const heading = (/** @type {string} */ contest) =>
      (contest || found.length > 1) && h("h2", {}, contest || "others");
    const entries = found.flatMap(([contest, members]) => [
      heading(contest),
      ...members.map((one) => entry(one, contest)),
    ]);
    return found.length > 0
      ? entries
      : [h("p", { class: "hint" }, problems.length > 0 ? "None matches." : "None yet.")];
  });
  const place = `${problem?.name} ${store.isListOpen}`;
  if (scrolledTo !== place) list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  scrolledTo = place;
  show(byId("problem-footer"), companionPort, () => [
    commandButton("n"),
    h(
      "p",
      { class: "hint" },
      companionPort ? `Competitive Companion: port ${companionPort}` : "Not listening for Competitive Companion",
    ),
  ]);
}

export function findProblem() {
  update({ isListOpen: true });
  filter.focus();
}

/** @param {number} step */
export function openNeighbour(step) {
  const names = groups().flatMap(([, members]) => members.map(({ name }) => name));
  const next = names[names.indexOf(openProblem()?.name ?? "") + step];
  return next && open(next);
}

filter.addEventListener("input", () => update());
byId("problems").addEventListener("keydown", (event) => {
  const stops = [filter, ...byId("problem-list").querySelectorAll("button")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) stops[stops.indexOf(/** @type {HTMLButtonElement} */ (event.target)) + step]?.focus();
  else if (event.key === "Enter" && event.target === filter) stops[1]?.click();
  else return;
  event.preventDefault();
});
