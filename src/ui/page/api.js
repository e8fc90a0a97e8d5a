// Talks to the judge. The addresses are relative, so each has the secret in it.

import { say } from "./messages.js";
import { store, update } from "./store.js";

const RETRY_MS = 1000;

export class Refusal extends Error {
  /** @param {{ kind: "illegal" | "conflict" | "other", message: string }} reason */
  constructor({ kind, message }) {
    super(message);
    this.kind = kind;
  }
}

/**
 * @param {"ask" | "order" | "edit" | "upload"} route
 * @param {BodyInit} body
 * @param {AbortSignal | null} signal
 */
export async function post(route, body, signal = null) {
  const response = await fetch(route, { method: "POST", body, signal }).catch(() => {
    throw new Error("The judge does not answer. Start it again with `judge ui`.");
  });
  if (response.status === 422) throw new Refusal(await response.json());
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {object} question
 * @param {AbortSignal | null} signal
 * @returns {Promise<Answers[Name]>}
 */
export function ask(name, question, signal = null) {
  return post("ask", JSON.stringify({ ask: name, ...question }), signal);
}

/** @param {string} name @param {object} details */
export function edit(name, details) {
  return post("edit", JSON.stringify({ edit: name, ...details }));
}

/** @param {string} name @param {object} details */
export function order(name, details = {}) {
  return succeeds(post("order", JSON.stringify({ order: name, ...details })));
}

/** Shows why `request` failed, if it does. @param {Promise<unknown>} request */
export async function succeeds(request) {
  try {
    await request;
    return true;
  } catch (error) {
    say("error", messageOf(error));
    return false;
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : `${error}`;
}

let waiting = new AbortController();

/** Asks for the overview again at once, as when more rows are wanted. */
export function refresh() {
  waiting.abort();
}

/** The judge answers only once something has changed, so an idle page does nothing. */
export async function follow() {
  let seen = 0;
  for (;;) {
    waiting = new AbortController();
    const overview = await ask("state", { seen, rows: store.rows }, waiting.signal).catch(() => null);
    seen = overview?.version ?? 0;
    if (overview) {
      update({ overview, isOnline: true });
    } else if (!waiting.signal.aborted) {
      update({ isOnline: false });
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}
