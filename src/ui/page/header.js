// Shows the top of the page: the problem, the commands, what is going on, and the tabs.

import { order } from "./api.js";
import { commandButton } from "./commands.js";
import { headline } from "./details.js";
import { byId, h, show } from "./dom.js";
import { isRunning, store, update } from "./store.js";

const JOB_NAMES = { test: "", probe: "probe: ", stress: "stress: ", plan: "submit: ", send: "submit: " };

/** @param {Overview} overview */
export function showHeader({ problem, jobs, search }) {
  const sign = { good: "✓ ", bad: "✕ ", unsure: "? " };
  document.title = problem ? `${problem.headline ? sign[problem.headline.tone] : ""}${problem.name} · judge` : "judge";
  const { name, title, url, limits, solver, solution, solutions } = problem ?? {};
  show(byId("title"), [name, title, url, limits, solver, solution, solutions], () => [
    commandButton("/", "list-toggle"),
    problem ? titleOf(problem) : h("div", { class: "names" }, h("h1", {}, "judge")),
    problem && problem.solutions.length > 1 && solutionChoice(problem),
    commandButton("?", "quiet"),
  ]);
  show(byId("toolbar"), problem !== null, () =>
    problem ? ["r", "d", "p", "b", "s"].map((key) => commandButton(key)) : [],
  );
  showStatus(problem, jobs);
  const count = search ? search.findings.length + search.offers.length : 0;
  show(byId("tabs"), [problem?.caseCount, count, store.tab], () =>
    problem
      ? [tab("cases", "Cases", problem.caseCount), tab("statement", "Statement", 0), tab("search", "Search", count)]
      : [],
  );
}

/** @param {Shown} problem */
function titleOf({ name, title, url, limits, solver }) {
  const link =
    url && /^https?:\/\//.test(url) && h("a", { href: url, target: "_blank", rel: "noreferrer" }, title || name);
  const facts = [limits, solver || name].filter(Boolean).join(" · ");
  return h("div", { class: "names" }, h("h1", {}, link || title || name), h("p", { title: facts }, facts));
}

/** @param {Shown} problem */
function solutionChoice({ name, solution, solutions }) {
  const options = solutions.map((one) => h("option", { selected: one === solution }, one));
  const onchange = () => order("open", { problem: name, solution: solutions[choice.selectedIndex] });
  const choice = h("select", { "aria-label": "solution", "data-name": "solution", onchange }, ...options);
  return choice;
}

/** The button stays the same element while the text beside it changes, so that a click can land on it. */
const progress = h("div", { class: "progress" });

/** @param {Shown | null} problem @param {Progress[]} jobs */
function showStatus(problem, jobs) {
  const verdict = problem?.headline ?? null;
  const isIdle = problem !== null && !verdict && !isRunning("test");
  show(byId("status"), [verdict, isIdle, jobs.length > 0], () => [
    verdict && headline(verdict),
    isIdle && h("p", { class: "headline" }, "not judged yet"),
    jobs.length > 0 && h("div", { class: "job" }, progress, commandButton("q")),
  ]);
  const [job] = jobs;
  if (!job) return;
  const text = (job.problem === problem?.name ? "" : `${job.problem} `) + JOB_NAMES[job.kind] + job.activity;
  const count = job.total > 0 ? ` ${job.done} of ${job.total}` : "";
  progress.textContent = text + count;
  progress.style.setProperty("--done", `${job.total > 0 ? (100 * job.done) / job.total : 0}%`);
}

/** @param {import("./store.js").Tab} name @param {string} label @param {number} count */
function tab(name, label, count) {
  const onclick = () => update({ tab: name });
  const attributes = { type: "button", "data-name": label, "aria-current": store.tab === name && "true", onclick };
  return h("button", attributes, label, count > 0 && h("small", {}, `${count}`));
}
