// Keeps what is being edited in the browser's storage, so that no run, reload or restart loses it.

import { say } from "./messages.js";
import { store } from "./store.js";

/** @typedef {{ texts: Texts, base: Texts | null, name: string }} CaseDraft */
/** @typedef {{ text: string, base: string }} SpecDraft */

/** @template T */
class Drafts {
  /** Where the storage is full or off, the drafts last as long as the page. @type {Map<string, string>} */
  #unstored = new Map();

  /** @param {string} kind */
  constructor(kind) {
    this.kind = kind;
  }

  /** @param {string} problem */
  #prefix(problem) {
    return JSON.stringify([store.overview?.root, this.kind, problem]);
  }

  /** @param {string} problem @param {string} name @returns {T | null} */
  get(problem, name = "") {
    const key = this.#prefix(problem) + name;
    return JSON.parse(this.#unstored.get(key) ?? storage()?.getItem(key) ?? "null");
  }

  /** @param {string} problem @param {string} name @param {T} draft */
  set(problem, name, draft) {
    const key = this.#prefix(problem) + name;
    try {
      localStorage.setItem(key, JSON.stringify(draft));
      this.#unstored.delete(key);
    } catch {
      if (!this.#unstored.has(key)) say("warning", "The browser cannot store this edit, so save it before a reload.");
      this.#unstored.set(key, JSON.stringify(draft));
    }
  }

  /** @param {string} problem @param {string} name */
  delete(problem, name = "") {
    this.#unstored.delete(this.#prefix(problem) + name);
    storage()?.removeItem(this.#prefix(problem) + name);
  }

  /** @param {string} problem */
  names(problem) {
    const prefix = this.#prefix(problem);
    const keys = new Set([...Object.keys(storage() ?? {}), ...this.#unstored.keys()]);
    return [...keys].filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
  }
}

function storage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

/** The draft of a new case has the empty name. @type {Drafts<CaseDraft>} */
export const caseDrafts = new Drafts("case");
/** @type {Drafts<SpecDraft>} */
export const specDrafts = new Drafts("spec");
