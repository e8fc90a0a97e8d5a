// Shows what a submission would send where, and asks.

import { order } from "./api.js";
import { block, headline, remarks, revealDifferences, showDetails } from "./details.js";
import { button, byId, h, show } from "./dom.js";
import { say } from "./messages.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("submission"));

/** @param {Submission | null} submission */
export function showSubmission(submission) {
  if (!show(dialog, submission?.id, () => (submission ? contents(submission) : []))) return;
  dialog.close();
  if (!submission) return;
  dialog.showModal();
  revealDifferences(dialog);
}

/** The dialog opens seconds after the key was pressed, so no plain key sends. @param {Submission} submission */
function contents(submission) {
  const { id, problem, headlines, findings, isProved, lacksSite } = submission;
  const canSend = submission.order.length > 0;
  const fails = findings.length > 0 || !isProved;
  const send = () => order("send", { id });
  dialog.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && canSend && !fails) send();
    else if (event.key === "c" && !event.ctrlKey && !event.metaKey) copy(submission);
  };
  return [
    h("h2", { tabindex: -1, autofocus: true }, fails ? `${problem} is not ready` : `Submit ${problem}?`),
    ...headlines.map(headline),
    ...findings.map(({ title, details }) => block(details.verdict, title, ...showDetails(details))),
    remarks(submission.remarks),
    canSend && h("div", { class: "order" }, remarks(submission.order)),
    lacksSite && !fails && addressForm(),
    h(
      "div",
      { class: "actions" },
      canSend && (fails ? button("Submit anyway", send) : button("Submit", send, { key: "Ctrl ⏎", class: "primary" })),
      !canSend &&
        !isProved &&
        !lacksSite &&
        button("Go on without proof", () => order("plan", { force: true, url: null })),
      button("Copy the bundle", () => copy(submission), { key: "c" }),
      button("Cancel", () => order("withdraw"), { key: "Esc" }),
    ),
  ];
}

function addressForm() {
  const input = h("input", {
    type: "url",
    required: true,
    placeholder: "https://",
    onkeydown: (event) => event.stopPropagation(),
  });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    order("plan", { force: false, url: input.value });
  };
  const label = h("label", {}, "The problem's address says where it goes. Paste it here.", input);
  return h("form", { class: "order actions", onsubmit }, label, h("button", {}, "Use it"));
}

/** @param {Submission} submission */
async function copy({ bundle, path }) {
  try {
    await navigator.clipboard.writeText(bundle);
    say("done", "The bundle is on the clipboard.");
  } catch {
    say("error", `The browser refused the clipboard. The bundle is in ${path}.`);
  }
  await order("withdraw");
}

dialog.addEventListener("cancel", () => order("withdraw"));
