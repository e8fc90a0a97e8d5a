// Shows the statement beside its spec. The judge has turned the statement into text with a few styles.

import { ask, messageOf } from "./api.js";
import { remarks } from "./details.js";
import { byId, h, show } from "./dom.js";
import { SpecEditor } from "./spec.js";
import { isRunning } from "./store.js";

const BLOCKS = /** @type {const} */ ({ heading: "h3", paragraph: "p", item: "p", lines: "pre" });
const STYLES = /** @type {const} */ ({ plain: "span", code: "code", formula: "var", above: "sup", below: "sub" });

/** @type {SpecEditor | null} */
let editor = null;
let loaded = "";
let isMissing = false;

/** @param {Shown} problem */
export async function showStatement({ name, revision }) {
  if (editor?.problem !== name) {
    editor = new SpecEditor(name);
    byId("spec").replaceChildren(editor.element);
  }
  // A class's signature, which its spec needs, is known only after a run.
  const wanted = `${revision} ${isRunning("test")}`;
  if (loaded === wanted) return;
  loaded = wanted;
  const statement = await ask("statement", { problem: name }).catch(messageOf);
  if (loaded !== wanted) return;
  if (typeof statement === "string") {
    show(byId("passages"), statement, () => [remarks([{ label: "error", text: statement }])]);
    return;
  }
  editor.compareWith(statement.spec);
  isMissing = statement.passages.length === 0;
  show(byId("passages"), statement.passages, () => (isMissing ? [advice()] : statement.passages.map(passage)));
}

/** @param {Passage} passage */
function passage({ layout, pieces }) {
  return h(BLOCKS[layout], { class: layout }, ...pieces.map(([style, text]) => h(STYLES[style], {}, text)));
}

function advice() {
  const text = "On the problem's page, select all and copy. Paste it here, and the judge writes the spec.";
  return h("div", { class: "empty" }, h("h2", {}, "No statement yet"), h("p", {}, text));
}

export function lacksStatement() {
  return isMissing;
}

export function editSpec() {
  editor?.area.focus();
}
