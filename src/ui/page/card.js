// A card is one case: a line that is always there, and its details or its editor below.

import { ask, edit, messageOf, order, succeeds } from "./api.js";
import { badge, remarks, revealDifferences, showDetails } from "./details.js";
import { askForName, openDialog } from "./dialog.js";
import { button, h, show } from "./dom.js";
import { caseDrafts } from "./drafts.js";
import { Editor } from "./editor.js";
import { say } from "./messages.js";
import { openProblem, update } from "./store.js";

/** @param {Gauge} gauge @param {string} what */
function gauge([figure, share], what) {
  const bar = h("i");
  bar.style.width = `${Math.min(100, 100 * share)}%`;
  const level = (share > 1 && "bad") || (share > 0.5 && "slow") || "good";
  const title = `${what}: ${Math.round(100 * share)}% of the limit`;
  return h("span", { class: `gauge ${level}`, title }, figure, h("span", {}, bar));
}

export class CaseCard {
  /** Whether the user has opened or closed it, which counts for more than its verdict. @type {boolean | null} */
  isOpenByUser = null;
  isOpen = false;
  /** @type {Editor | null} */
  editor = null;
  /** @type {Card | null | undefined} */
  #card;
  #wantedVersion = 0;
  #shownVersion = 0;
  #body = h("div", { class: "body" });

  /** @param {string} problem @param {string} name is empty for a new case. */
  constructor(problem, name) {
    this.problem = problem;
    this.name = name;
    this.head = h("button", { type: "button", class: "head", onclick: () => this.toggle() });
    this.element = h("article", { class: "card", "data-case": name }, this.head, this.#body);
  }

  /** @param {Row} row @param {boolean} opensItself @param {boolean} isRunning */
  update(row, opensItself, isRunning) {
    const isPending = isRunning && !row.verdict;
    this.isOpen = this.isOpenByUser ?? opensItself;
    this.#syncEditor();
    this.head.setAttribute("aria-expanded", `${this.isOpen || this.editor !== null}`);
    this.#body.hidden = !this.isOpen || this.editor !== null;
    show(this.head, [row.verdict, row.usage, row.score, isPending], () => [
      this.name && (isPending ? h("span", { class: "badge", title: "waiting" }, "…") : badge(row.verdict)),
      h("span", { class: "name" }, this.name || "new case"),
      row.score && h("span", { class: "score" }, `score ${row.score}`),
      row.usage && gauge(row.usage[0], "time"),
      row.usage && gauge(row.usage[1], "memory"),
    ]);
    // The last details stay, dimmed, until the case has run again.
    const waits = isPending && this.#card !== undefined && !this.editor;
    if (this.name && (this.isOpen || this.editor) && !waits) this.#load(row.version);
    this.#body.classList.toggle("stale", this.#shownVersion !== row.version && isPending);
  }

  #syncEditor() {
    const draft = this.editor ? null : caseDrafts.get(this.problem, this.name);
    if (draft) {
      this.editor = new Editor(this.problem, this.name, draft);
      this.editor.compareWith(this.#card === null ? null : this.#card?.texts);
      this.element.append(this.editor.element);
    } else if (this.editor && !caseDrafts.get(this.problem, this.name)) {
      this.editor.element.remove();
      this.editor = null;
      if (document.activeElement === document.body) this.head.focus({ preventScroll: true });
    }
  }

  /** @param {number} version */
  async #load(version) {
    if (this.#wantedVersion === version) return;
    this.#wantedVersion = version;
    const answer = await ask("card", { problem: this.problem, case: this.name }).catch(messageOf);
    if (this.#wantedVersion !== version) return;
    this.#shownVersion = version;
    this.#body.classList.remove("stale");
    if (typeof answer === "string") {
      this.#card = undefined;
      show(this.#body, answer, () => [remarks([{ label: "error", text: answer }])]);
      return;
    }
    this.#card = answer;
    this.editor?.compareWith(answer?.texts ?? null);
    const render = () => (answer ? [...showDetails(answer), this.#actions(answer)] : []);
    if (show(this.#body, answer, render)) revealDifferences(this.#body);
  }

  /** @param {Card} card */
  #actions({ canAccept, remedy }) {
    return h(
      "div",
      { class: "actions small" },
      remedy && button(`Set ${remedy}`, () => this.relax(), { key: "t" }),
      canAccept && button("Accept output", () => this.accept(), { key: "y" }),
      button("Edit", () => this.edit(), { key: "e" }),
      button("Run", () => this.run(), { key: "R" }),
      button("Rename", () => this.rename(), { key: "m" }),
      button("Remove", () => this.remove(), { key: "x" }),
    );
  }

  toggle() {
    this.isOpenByUser = !this.isOpen;
    update();
  }

  run() {
    this.isOpenByUser = true;
    return order("run", { case: this.name, debug: false });
  }

  async edit() {
    if (!this.editor) {
      const card =
        this.isOpen && this.#card ? this.#card : await ask("card", { problem: this.problem, case: this.name });
      if (!card?.texts)
        return say("note", `This case is too large to edit here, or no plain text. It is ${card?.path}.`);
      caseDrafts.set(this.problem, this.name, { texts: card.texts, base: card.texts, name: "" });
      this.isOpenByUser = true;
      update();
    }
    this.editor?.input.focus();
  }

  /** Only an output that is on the screen, and of the latest run, can be accepted. */
  async accept() {
    const row = openProblem()?.rows.find(({ name }) => name === this.name);
    if (this.#body.hidden || !row?.verdict || !this.#card?.canAccept) {
      return say(
        "note",
        "Open a case whose output is unchecked or differs, to accept that output. A debug run's does not count.",
      );
    }
    const replaces = this.#card.answer !== null;
    const version = this.#shownVersion;
    const warning = h(
      "p",
      {},
      `${this.name} has an answer. Your output takes its place, and will then count as right.`,
    );
    if (replaces && !(await openDialog("Replace the answer?", "Replace", warning))) return;
    await this.#change("accept", { version, replaces });
  }

  async rename() {
    const name = await askForName("Rename the case", "Rename", this.name, "A slash makes a folder, as in edge/1.");
    if (name && name !== this.name) await this.#change("rename", { name });
  }

  remove() {
    return this.#change("remove", {});
  }

  async relax() {
    if (this.#body.hidden || !this.#card?.remedy) return say("note", "Open a case that offers a setting, to take it.");
    await this.#change("relax", {});
  }

  /** @param {string} name @param {object} details */
  #change(name, details) {
    return succeeds(edit(name, { problem: this.problem, case: this.name, ...details }));
  }
}
