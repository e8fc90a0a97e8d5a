// Takes in what is pasted or dropped. It goes to the judge as it came, and is never put into the page.

import { edit, post, succeeds } from "./api.js";
import { byId, takesText } from "./dom.js";
import { lacksStatement } from "./statement.js";
import { openProblem, store } from "./store.js";

/** The judge takes 32 MiB in one request, with the names. */
const LARGEST_UPLOAD = 31 << 20;

/** @typedef {[name: string, file: File]} NamedFile */

/** A statement completes the open problem only where the page has asked for its statement. */
function problemAwaitingStatement() {
  const problem = openProblem();
  const isBlank = problem?.caseCount === 0 && !problem.title;
  return problem && (isBlank || (store.tab === "statement" && lacksStatement())) ? problem.name : null;
}

/** @param {NamedFile[]} files */
async function upload(files) {
  if (files.reduce((total, [, file]) => total + file.size, 0) > LARGEST_UPLOAD) {
    throw new Error("The page takes at most 31 MiB at once. `judge import PROBLEM PATH` takes more.");
  }
  const contents = {
    problem: openProblem()?.name ?? null,
    awaiting: problemAwaitingStatement(),
    files: files.map(([name, file]) => [name, file.size]),
  };
  if (files.length > 0)
    await post("upload", new Blob([JSON.stringify(contents), "\n", ...files.map(([, file]) => file)]));
}

/** @param {Iterable<File>} files @returns {NamedFile[]} */
function named(files) {
  return [...files].map((file) => [file.name, file]);
}

/** @param {FileSystemEntry} entry @returns {Promise<NamedFile[]>} */
async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  // A folder gives its entries in batches, and an empty one at the end.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
}

/** @param {DataTransfer} transfer */
async function dropped(transfer) {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  const hasFolder = entries.some((entry) => entry.isDirectory);
  await upload(hasFolder ? (await Promise.all(entries.map(filesIn))).flat() : named(transfer.files));
}

export function startIntake() {
  document.addEventListener("paste", (event) => {
    const data = event.clipboardData;
    if (!data || takesText(event.target) || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    const page = {
      problem: problemAwaitingStatement(),
      html: data.getData("text/html"),
      text: data.getData("text/plain"),
    };
    succeeds(data.files.length > 0 && !page.html ? upload(named(data.files)) : edit("import", page));
  });
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") succeeds(dropped(event.dataTransfer));
    });
  }
  const picker = /** @type {HTMLInputElement} */ (byId("picker"));
  picker.addEventListener("change", () => {
    succeeds(upload(named(picker.files ?? [])));
    picker.value = "";
  });
}
