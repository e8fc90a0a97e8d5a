// Holds what the judge last said and where the user is, and has the page drawn again when either changes.

/** @typedef {"cases" | "statement" | "search"} Tab */

export const ROWS_AT_ONCE = 100;

export const store = {
  /** @type {Overview | null} */
  overview: null,
  isOnline: true,
  /** @type {Tab} */
  tab: "cases",
  rows: ROWS_AT_ONCE,
  /** In a narrow window the list of problems covers the page while it is open. */
  isListOpen: false,
};

let draw = () => {};

/** @param {() => void} drawing */
export function onChange(drawing) {
  draw = drawing;
}

/** @param {Partial<typeof store>} changes */
export function update(changes = {}) {
  Object.assign(store, changes);
  draw();
}

export function openProblem() {
  return store.overview?.problem ?? null;
}

/** @param {Progress["kind"][]} kinds */
export function isRunning(...kinds) {
  const jobs = store.overview?.jobs ?? [];
  return jobs.some((job) => kinds.includes(job.kind) && job.problem === openProblem()?.name);
}
