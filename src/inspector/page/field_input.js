// The control that shows one field and edits it.

import { messageOf } from "./api.js";
import { complete } from "./complete.js";
import { make, notify, setText } from "./dom.js";
import { change } from "./edits.js";
import { canEdit } from "./status.js";

/** @import { Field, Owner } from "./api.js" */

/** Stands in a list of names for flags and numbers, which are typed. */
const other = "Other...";

/** @param {Field} field */
function controlFor({ type, choices }) {
  if (choices) return make("select");
  const box = type.startsWith("string") || type === "opaque" ? make("textarea") : make("input");
  if (box instanceof HTMLTextAreaElement) box.rows = 1;
  else box.type = type === "bool" ? "checkbox" : "text";
  box.spellcheck = false;
  return box;
}

/**
 * @param {Owner} owner
 * @param {Field} field
 * @param {HTMLElement} problem Where a refusal is shown.
 */
export function fieldInput(owner, field, problem) {
  const element = make("div", "completed");
  let latest = field;
  let control = controlFor(field);
  /** Set from the first keystroke until the edit is made or dropped. Refreshes then keep off. */
  let draft = false;
  /** Whether the box has been typed in since it was last sent. */
  let unsent = false;
  /** Whether the next refresh may write in the box although it has the focus. */
  let follows = false;

  const isTyped = () => !(control instanceof HTMLSelectElement) && field.type !== "bool";
  /** @param {boolean} on */
  const setDraft = (on) => {
    draft = on;
    control.classList.toggle("draft", on);
  };
  /** @param {string} message */
  const report = (message) => {
    setText(problem, message);
    control.ariaInvalid = String(message !== "");
  };

  const display = () => {
    const locked = !latest.editable || !canEdit();
    if (control instanceof HTMLSelectElement) {
      const isEnum = latest.type !== "optional" && latest.type !== "variant";
      const names = [...new Set([...(latest.choices ?? []), latest.text])];
      if (isEnum) names.push(other);
      if (names.join() !== [...control.options].map((option) => option.value).join()) {
        control.replaceChildren(...names.map((name) => new Option(name, name)));
      }
      control.disabled = locked;
    } else if (control instanceof HTMLInputElement && field.type === "bool") {
      control.checked = latest.text === "true";
      control.disabled = locked;
      return;
    } else {
      control.readOnly = locked;
    }
    if (control.value !== latest.text) control.value = latest.text;
  };

  const commit = async () => {
    const isFlag = control instanceof HTMLInputElement && field.type === "bool";
    const text = isFlag && "checked" in control ? String(control.checked) : control.value;
    setDraft(true);
    unsent = false;
    try {
      await change("edit", { ...owner, path: latest.path, type: latest.type, text });
      setDraft(unsent);
      follows = true;
      report("");
      if (latest.choices && isTyped()) use(controlFor(latest));
    } catch (error) {
      setDraft(isTyped());
      report(messageOf(error));
      // The user has moved on, and the field may be out of sight or gone.
      if (document.activeElement !== control) notify(`${field.name}: ${messageOf(error)}`, true);
    }
  };

  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    if (event.key === "Enter" && isTyped() && !event.isComposing) {
      event.preventDefault();
      if (draft) commit();
    }
    if (event.key !== "Escape" || !draft) return;
    event.preventDefault();
    setDraft(false);
    unsent = false;
    report("");
    if (latest.choices) use(controlFor(latest));
    display();
  };

  /** @param {typeof control} fresh */
  const use = (fresh) => {
    const hadFocus = document.activeElement === control;
    control = fresh;
    control.ariaLabel = field.name;
    element.replaceChildren(control);
    if (control instanceof HTMLInputElement && field.type === "entity") complete(control, "entity");
    control.addEventListener("input", () => {
      report("");
      if (control instanceof HTMLSelectElement && control.value === other) {
        use(make("input"));
        return setDraft(true);
      }
      setDraft(true);
      unsent = true;
      if (!isTyped()) commit();
    });
    /** @type {HTMLElement} */ (control).addEventListener("keydown", onKey);
    control.addEventListener("blur", () => unsent && commit());
    control.addEventListener("focus", () => {
      follows = false;
    });
    control.addEventListener("pointerdown", () => {
      follows = false;
    });
    display();
    if (hadFocus) control.focus();
  };
  use(control);

  return {
    element,
    /** @param {Field} fresh */
    update(fresh) {
      if (draft) return;
      latest = fresh;
      // A moving value would slip from under the caret.
      if (follows || field.type === "bool" || document.activeElement !== control) display();
    },
  };
}
