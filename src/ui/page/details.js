// Shows what is known of one run: its message, its source lines, its texts and its pictures.

import { h } from "./dom.js";
import { draw } from "./picture.js";

/** @typedef {import("./dom.js").Child} Child */

const SIGNS = { good: "✓", bad: "✕", slow: "▲", unsure: "?" };

/** @type {Record<Verdict, [keyof typeof SIGNS, string]>} */
const VERDICTS = {
  AC: ["good", "accepted"],
  WA: ["bad", "wrong answer"],
  RE: ["bad", "runtime error"],
  CE: ["bad", "compile error"],
  JE: ["bad", "the judge could not tell"],
  TLE: ["slow", "time limit exceeded"],
  MLE: ["slow", "memory limit exceeded"],
  OLE: ["slow", "output limit exceeded"],
  UNCHECKED: ["unsure", "ran, but nothing checked its output"],
};

/** @param {Verdict | null} verdict */
export function badge(verdict) {
  if (!verdict) return h("span", { class: "badge", title: "not judged" }, "–");
  const [tone, meaning] = VERDICTS[verdict];
  const text = verdict === "UNCHECKED" ? SIGNS.unsure : `${SIGNS[tone]} ${verdict}`;
  return h("span", { class: `badge ${tone}`, title: meaning }, text);
}

/** @param {Headline} headline */
export function headline({ tone, text }) {
  return h("p", { class: `headline ${tone}` }, h("b", {}, SIGNS[tone]), h("span", {}, text));
}

/** The judge puts commands and tokens between backticks. @param {string} text */
export function prose(text) {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/** @param {Remark[]} list */
export function remarks(list) {
  const rows = list.flatMap(({ label, text }) => [h("dt", { class: label }, label), h("dd", {}, ...prose(text))]);
  return list.length > 0 && h("dl", { class: "remarks" }, ...rows);
}

/** @param {string} name @param {string} aside @param {...Child} body */
export function pane(name, aside, ...body) {
  const head = h("h4", {}, name, h("small", {}, aside));
  return h("section", { class: "pane", "data-pane": name }, head, h("div", { class: "lines" }, ...body));
}

/** @param {string} name @param {string} text */
export function textPane(name, text) {
  return pane(name, "", h("pre", {}, text));
}

/** @param {string} gutter @param {string} style @param {...Child} parts */
function line(gutter, style, ...parts) {
  return h("div", { class: `line ${style}`, "data-gutter": gutter }, h("span", {}, ...parts));
}

/** @param {string} name @param {Excerpt | null} excerpt @param {string} sign */
function excerptPane(name, excerpt, sign = "") {
  if (!excerpt) return null;
  const { lines, linesAbove, linesBelow, extent } = excerpt;
  const gap = (/** @type {number} */ count) => count > 0 && line("⋮", "gap", `${count} more`);
  const shown = lines.map(({ number, isChanged, parts: [before, marked, after] }) =>
    line(
      `${isChanged ? sign : ""}${number}`,
      isChanged ? "changed" : "",
      before,
      marked && h("mark", {}, marked),
      after,
    ),
  );
  const empty = lines.length === 0 && line("", "gap", "empty");
  return pane(
    name,
    lines.length > 5 || linesAbove + linesBelow > 0 ? extent : "",
    gap(linesAbove),
    ...shown,
    empty,
    gap(linesBelow),
  );
}

/** @param {Details} details */
function conversationPane({ conversation, conversationSkipped }) {
  if (!conversation) return null;
  const earlier = conversationSkipped > 0 && line("⋮", "gap", `${conversationSkipped} earlier`);
  const lines = conversation.map(([isSolver, text]) => line(isSolver ? ">" : "<", isSolver ? "solver" : "", text));
  const silence = lines.length === 0 && line("", "gap", "nothing was said");
  return pane("conversation", "> solver   < interactor", earlier, ...lines, silence);
}

/** @param {Details} details @returns {Child[]} */
export function showDetails(details) {
  const { verdict, message, places, subTest, input, answer, output, stderr, pictures } = details;
  const isQuoted = verdict === "CE" || verdict === "JE";
  const isAnswer = verdict === "AC" && answer && !output && !details.conversation;
  const given = [
    subTest ? excerptPane("failing sub-test", subTest.input) : excerptPane("input", input),
    ...pictures.map(draw),
  ];
  const results = [
    excerptPane("answer", answer, "−"),
    isAnswer ? pane("output", "", line("", "gap", "matches the answer")) : excerptPane("output", output, "+"),
    conversationPane(details),
  ];
  const groups = [given, results].map((group) => group.some(Boolean) && h("div", { class: "panes" }, ...group));
  return [
    message && !isQuoted && h("p", { class: "reason" }, ...prose(message)),
    subTest && h("p", { class: "reason" }, subTest.sentence),
    ...places.map((place) =>
      pane(place.label, `${place.file}:${place.line}`, line(`${place.line}`, "source", place.code)),
    ),
    message && isQuoted && textPane(verdict === "CE" ? "compiler" : "reason", message),
    groups.some(Boolean) && h("div", { class: "sides" }, ...groups),
    stderr && textPane(details.isTrace ? "trace" : "stderr", stderr),
    remarks(details.remarks),
  ];
}

/** Scrolls each pane in `element` to its first difference. @param {Element} element */
export function revealDifferences(element) {
  for (const lines of element.querySelectorAll(".lines")) {
    const first = lines.querySelector("mark") ?? lines.querySelector(".changed");
    if (first instanceof HTMLElement) lines.scrollTop = first.offsetTop - lines.clientHeight / 2;
  }
}

/** A block is a card that is always open. @param {Verdict | null} verdict @param {string} title @param {...Child} body */
export function block(verdict, title, ...body) {
  const head = h("h3", { class: "head" }, verdict && badge(verdict), h("span", { class: "name" }, title));
  return h("article", { class: "card" }, head, h("div", { class: "body" }, ...body));
}
