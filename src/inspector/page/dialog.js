import { messageOf } from "./api.js";
import { complete } from "./complete.js";
import { button, make, setText } from "./dom.js";

/** @typedef {{label: string, value?: string, hint?: string, offers?: "type" | "entity"}} Question */

/**
 * Shows a dialog, which is removed when it closes. The focus then goes back to where it was.
 * @param {string} title
 * @param {HTMLElement[]} contents
 */
export function openDialog(title, ...contents) {
  const dialog = make("dialog", "", make("h2", "", title), ...contents);
  dialog.ariaLabel = title;
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks for some texts, and stays open with the reason for as long as `act` fails.
 * @param {string} title
 * @param {string} verb
 * @param {Question[]} questions
 * @param {(answers: string[]) => Promise<unknown>} act
 * @returns {Promise<void>} Settled once it has closed.
 */
export function askUser(title, verb, questions, act) {
  const form = make("form");
  const boxes = questions.map(({ label, value, hint, offers }) => {
    const box = make("input");
    box.value = value ?? "";
    box.placeholder = hint ?? "";
    box.spellcheck = false;
    box.ariaLabel = label;
    form.append(make("div", "completed", make("div", "quiet", label), box));
    if (offers) complete(box, offers);
    return box;
  });
  const problem = make("p", "problem");
  problem.role = "alert";
  const cancel = button("", "Cancel", () => dialog.close());
  form.append(problem, make("div", "buttons", cancel, make("button", "primary", verb)));
  const dialog = openDialog(title, form);
  boxes[0]?.select();

  let busy = false;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    try {
      await act(boxes.map((box) => box.value));
      dialog.close();
    } catch (error) {
      setText(problem, messageOf(error));
    }
    busy = false;
  });
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve()));
}
