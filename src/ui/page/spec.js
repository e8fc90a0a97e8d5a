// Edits input.spec, and shows what the judge makes of the text as it is typed.

import { ask, edit, messageOf, succeeds } from "./api.js";
import { remarks, showDetails, textPane } from "./details.js";
import { button, h, show } from "./dom.js";
import { specDrafts } from "./drafts.js";
import { conflict, field, onSaveKey } from "./editor.js";

const TYPING_PAUSE_MS = 200;
const EXAMPLE = "n\na[n]\n\n1 <= n <= 2*10^5\n1 <= a <= 10^9";

export class SpecEditor {
  #stored = "";
  #seed = 1;
  #timer = 0;
  /** Only the answer to the latest question is shown. */
  #questions = 0;
  #actions = h("div");
  #preview = h("div", { class: "preview" });
  area = field("input.spec", "", EXAMPLE);

  /** @param {string} problem */
  constructor(problem) {
    this.problem = problem;
    this.#fill(specDrafts.get(problem)?.text ?? "");
    this.area.addEventListener("input", (event) => event.isTrusted && this.#onTyping());
    this.element = h(
      "div",
      { class: "editor", onkeydown: onSaveKey(() => this.#save()) },
      h("label", { class: "pane" }, h("h4", {}, "input.spec"), this.area),
      this.#actions,
      this.#preview,
    );
  }

  /** @param {string} text */
  #fill(text) {
    if (this.area.value === text) return;
    this.area.value = text;
    this.area.dispatchEvent(new Event("input"));
  }

  /** @param {string} stored is what the disk has. */
  compareWith(stored) {
    this.#stored = stored;
    if (specDrafts.get(this.problem)?.text.trimEnd() === stored.trimEnd()) specDrafts.delete(this.problem);
    if (!specDrafts.get(this.problem)) this.#fill(stored);
    this.#showActions();
    this.#check();
  }

  #onTyping() {
    const base = specDrafts.get(this.problem)?.base ?? this.#stored;
    specDrafts.set(this.problem, "", { text: this.area.value, base });
    this.#showActions();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#check(), TYPING_PAUSE_MS);
  }

  /** @param {string} [base] */
  async #save(base = specDrafts.get(this.problem)?.base) {
    if (base !== undefined) await succeeds(edit("save-spec", { problem: this.problem, text: this.area.value, base }));
  }

  #discard() {
    specDrafts.delete(this.problem);
    this.compareWith(this.#stored);
  }

  #showActions() {
    const base = specDrafts.get(this.problem)?.base;
    show(this.#actions, [base, this.#stored], () => {
      if (base !== undefined && base !== this.#stored) {
        const sentence = "input.spec has changed on disk since you began.";
        return [
          conflict(
            sentence,
            [textPane("on disk", this.#stored)],
            () => this.#save(this.#stored),
            () => this.#discard(),
          ),
        ];
      }
      const draft = () => succeeds(edit("draft-spec", { problem: this.problem }));
      const another = () => {
        this.#seed++;
        this.#check();
      };
      const isEdited = base !== undefined;
      return [
        h(
          "div",
          { class: "actions" },
          isEdited && button("Save", () => this.#save(), { key: "Ctrl ⏎", class: "primary" }),
          isEdited && button("Discard", () => this.#discard()),
          isEdited || this.#stored ? button("Another sample", another) : button("Draft it from the cases", draft),
        ),
      ];
    });
  }

  async #check() {
    const question = ++this.#questions;
    const text = this.area.value;
    const answer =
      text.trim() && (await ask("preview", { problem: this.problem, text, seed: this.#seed }).catch(messageOf));
    if (question !== this.#questions) return;
    show(this.#preview, answer, () => {
      if (!answer)
        return [
          h("p", { class: "hint" }, "A spec gives the input's layout and limits. A probe makes its inputs from it."),
        ];
      if (typeof answer === "string") return [h("pre", { class: "mistake", role: "alert" }, answer)];
      const sample = answer.sample ? [h("h3", {}, "A sample of what it generates"), ...showDetails(answer.sample)] : [];
      return [remarks(answer.remarks), ...sample];
    });
  }
}
