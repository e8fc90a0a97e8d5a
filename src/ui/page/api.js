// Talks to the judge. The addresses are relative, so each has the secret in it.

import { say } from "./messages.js";
import { store, update } from "./store.js";

const RETRY_MS = 1000;

/** While the page follows the judge, it learns at once when that stops. */
let isFollowing = false;

/** Has the server prove that it knows the secret, since another program may have taken the port. */
async function isOwnJudge() {
  const challenge = crypto.randomUUID();
  const [secret, message] = [location.pathname.split("/")[1], challenge].map((text) => new TextEncoder().encode(text));
  const key = await crypto.subtle.importKey("raw", secret, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const signature = new Uint8Array(await crypto.subtle.sign("HMAC", key, message));
  const wanted = [...signature].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const reply = await fetch(`/proof/${challenge}`, { referrerPolicy: "no-referrer" }).catch(() => null);
  return (await reply?.text()) === wanted;
}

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
  const refuse = () => {
    throw new Error("The judge does not answer. Start it again with `judge ui`.");
  };
  if (!isFollowing && !(await isOwnJudge())) refuse();
  const response = await fetch(route, { method: "POST", body, signal }).catch(refuse);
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

/**
 * The judge answers only once something has changed, so an idle page does nothing. A hidden page does not wait for that,
 * since a browser has only six connections for all tabs.
 */
export async function follow() {
  document.addEventListener("visibilitychange", refresh);
  let seen = 0;
  for (;;) {
    if (document.hidden && store.overview) {
      isFollowing = false;
      await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
    }
    waiting = new AbortController();
    const overview = await ask("state", { seen, rows: store.rows }, waiting.signal).catch(() => null);
    seen = overview?.version ?? 0;
    isFollowing = overview !== null;
    if (overview) {
      update({ overview, isOnline: true });
    } else if (!waiting.signal.aborted) {
      update({ isOnline: false });
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}
