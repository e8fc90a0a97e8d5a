// Edits a case in place, or writes a new one. The text is a draft until it is saved.

import { edit, messageOf, Refusal } from "./api.js";
import { prose, textPane } from "./details.js";
import { button, h, show } from "./dom.js";
import { caseDrafts } from "./drafts.js";
import { update } from "./store.js";

/** @param {string} name @param {string} value @param {string} placeholder */
export function field(name, value, placeholder) {
  const area = h("textarea", { "aria-label": name, placeholder, spellcheck: "false", wrap: "off" });
  area.value = value;
  const fit = () => {
    area.rows = Math.min(Math.max(area.value.split("\n").length + 1, 3), 22);
  };
  area.addEventListener("input", fit);
  fit();
  return area;
}

/** @param {() => unknown} save @returns {EventListener} */
export function onSaveKey(save) {
  return (event) => {
    if (event instanceof KeyboardEvent && (event.ctrlKey || event.metaKey) && ["Enter", "s"].includes(event.key)) {
      event.preventDefault();
      save();
    }
  };
}

/** @param {string} sentence @param {import("./dom.js").Child[]} theirs @param {() => unknown} keep @param {() => unknown} discard */
export function conflict(sentence, theirs, keep, discard) {
  return h(
    "div",
    { class: "conflict", role: "alert" },
    h("p", {}, h("b", {}, "Conflict. "), sentence),
    h("div", { class: "panes" }, ...theirs),
    h("div", { class: "actions" }, button("Save mine", keep), button("Drop mine", discard)),
  );
}

export class Editor {
  /** What the disk has: `null` where the case is gone, and `undefined` until that is known. @type {Texts | null | undefined} */
  #stored;
  #problems = h("div");
  /** @type {{ message: string, isIllegal: boolean } | null} */
  #refusal = null;
  #isSaving = false;

  /** @param {string} problem @param {string} name is empty for a new case. @param {import("./drafts.js").CaseDraft} draft */
  constructor(problem, name, draft) {
    this.problem = problem;
    this.name = name;
    this.base = draft.base;
    this.input = field("input", draft.texts.input, "");
    this.answer = field("answer", draft.texts.answer ?? "", "Leave it empty to see the output first.");
    this.newName = h("input", { value: draft.name, placeholder: "name (optional)", "aria-label": "name" });
    const panes = [this.input, this.answer].map((area) =>
      h("label", { class: "pane" }, h("h4", {}, area.getAttribute("aria-label")), area),
    );
    const actions = [
      button("Save", () => this.#save(true), { key: "Ctrl ⏎", class: "primary" }),
      button("Discard", () => this.#close()),
      !name && this.newName,
    ];
    this.element = h(
      "div",
      { class: "body editor", oninput: () => this.#keep(), onkeydown: onSaveKey(() => this.#save(true)) },
      h("div", { class: "panes" }, ...panes),
      this.#problems,
      h("div", { class: "actions" }, ...actions),
    );
  }

  /** An empty answer is none, unless the case has had just that. */
  #texts() {
    const hasAnswer = this.answer.value !== "" || this.base?.answer === "";
    return { input: this.input.value, answer: hasAnswer ? this.answer.value : null };
  }

  #keep() {
    caseDrafts.set(this.problem, this.name, { texts: this.#texts(), base: this.base, name: this.newName.value });
  }

  #close() {
    caseDrafts.delete(this.problem, this.name);
    update();
  }

  /** @param {boolean} validates */
  async #save(validates) {
    if (this.#isSaving) return;
    this.#setSaving(true);
    const texts = this.#texts();
    const details = { problem: this.problem, texts, validates };
    try {
      if (this.name) await edit("save-case", { ...details, name: this.name, base: this.base });
      else await edit("add-case", { ...details, name: this.newName.value });
      this.#close();
    } catch (error) {
      this.#refusal = { message: messageOf(error), isIllegal: error instanceof Refusal && error.kind === "illegal" };
    }
    this.#setSaving(false);
    this.compareWith(this.#stored);
  }

  /** @param {boolean} isSaving */
  #setSaving(isSaving) {
    this.#isSaving = isSaving;
    for (const area of [this.input, this.answer]) area.readOnly = isSaving;
  }

  /** @param {Texts | null | undefined} stored */
  compareWith(stored) {
    this.#stored = stored;
    if (this.#isSaving) return;
    const hasChanged = stored !== undefined && JSON.stringify(stored) !== JSON.stringify(this.base);
    show(this.#problems, [hasChanged, stored, this.#refusal], () => [
      hasChanged ? this.#conflict(stored) : this.#complaint(),
    ]);
  }

  /** @param {Texts | null} stored */
  #conflict(stored) {
    const keep = () => {
      this.base = stored;
      this.#keep();
      this.#save(true);
    };
    const theirs = stored
      ? [textPane("input on disk", stored.input), textPane("answer on disk", stored.answer ?? "")]
      : [];
    const sentence = `This case has ${stored ? "changed on disk" : "gone, or grown too large,"} since you began.`;
    return conflict(sentence, theirs, keep, () => this.#close());
  }

  #complaint() {
    if (!this.#refusal) return null;
    const { message, isIllegal } = this.#refusal;
    const anyway = isIllegal && button("Save it anyway", () => this.#save(false));
    return h("div", { class: "conflict", role: "alert" }, h("p", {}, ...prose(message)), anyway);
  }
}
