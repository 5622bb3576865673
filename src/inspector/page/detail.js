// The selected entity, or the resources, with fields to edit.

import { ask, messageOf, Refusal } from "./api.js";
import { button, byId, Keyed, make, setText } from "./dom.js";
import { Pager } from "./pager.js";

/** @import { Field, Held, Row } from "./api.js" */

/**
 * Without `entity`, the resources.
 * @type {{entity?: string} | undefined}
 */
let subject;
let choiceLists = 0;

/**
 * @param {object} owner The entity and the id that the field belongs to.
 * @param {Field} field
 */
function fieldView(owner, field) {
  const input = make("input");
  const isFlag = field.type === "bool";
  input.type = isFlag ? "checkbox" : "text";
  input.spellcheck = false;
  const problem = make("span", "problem");
  problem.role = "alert";
  const type = make("span", "handle");
  const choices = make("datalist", "", ...(field.choices ?? []).map((name) => new Option(name)));
  if (field.choices) {
    choices.id = `choices-${++choiceLists}`;
    input.setAttribute("list", choices.id);
  }
  let latest = field;
  // While it is set, refreshes leave the box alone.
  let draft = false;

  const display = () => {
    if (isFlag) input.checked = latest.text === "true";
    else if (input.value !== latest.text) input.value = latest.text;
  };
  /** @param {string} message */
  const report = (message) => {
    setText(problem, message);
    input.ariaInvalid = String(message !== "");
  };
  const commit = async () => {
    const text = isFlag ? String(input.checked) : input.value;
    const typed = input.value;
    draft = true;
    try {
      await ask("edit", { ...owner, path: latest.path, type: latest.type, text });
      draft = input.value !== typed;
      if (!draft && !isFlag) input.blur();
      report("");
    } catch (error) {
      draft = !isFlag;
      return report(messageOf(error));
    }
    await refreshDetail().catch((error) => report(messageOf(error)));
  };

  input.addEventListener("input", () => {
    draft = true;
    report("");
    if (isFlag) commit();
  });
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && draft && !event.isComposing) commit();
    if (event.key !== "Escape") return;
    draft = false;
    report("");
    display();
  });
  input.addEventListener("blur", () => {
    if (draft && !isFlag && problem.textContent === "") commit();
  });
  input.ariaLabel = field.name;

  return {
    element: make("div", "field", make("span", "", field.name), input, type, problem, choices),
    /** @param {Field} fresh */
    update(fresh) {
      if (draft) return;
      latest = fresh;
      input.readOnly = !fresh.editable;
      setText(type, fresh.type);
      // A moving value would slip from under the caret.
      if (isFlag || document.activeElement !== input) display();
    },
  };
}

/** @param {Held} held */
function heldView({ component, target }) {
  const name = make("span");
  const link = button("link", "", () => select(target));
  const title = make("h3", "", ...(target ? ["(", name, ", ", link, ")"] : [name]));
  const list = make("div");
  const note = make("div", "quiet");
  const owner = { ...subject, component, target };
  const fields = new Keyed(
    list,
    (/** @type {Field} */ field) => field.path.join(),
    (field) => fieldView(owner, field),
  );
  return {
    element: make("div", "component", title, list, note),
    /** @param {Held} held */
    update(held) {
      setText(name, held.name);
      setText(link, held.targetName ?? "");
      fields.show(held.fields ?? []);
      const hidden = `${held.size} bytes. Describe it with WEFT_FIELDS to see them.`;
      const cut = held.cut ? "Further fields are left out." : "";
      setText(note, held.size > 0 && !held.fields ? hidden : cut);
    },
  };
}

const ancestors = new Keyed(
  byId("ancestors"),
  (/** @type {{id: string, name: string}} */ ancestor) => ancestor.id,
  ({ id }) => {
    const element = button("link", "", () => select(id));
    return { element, update: (/** @type {{name: string}} */ { name }) => setText(element, name) };
  },
);
const components = new Keyed(
  byId("components"),
  (/** @type {Held} */ held) => `${held.component} ${held.target}`,
  heldView,
);
const pager = new Pager(
  (from) => ask("entity", { ...subject, from }),
  (reply) => {
    setText(byId("detail-name"), reply.name);
    setText(byId("detail-note"), reply.rows.length === 0 ? "It holds nothing." : "");
    ancestors.show([...reply.ancestors].reverse());
    components.show(reply.rows);
  },
);
byId("components").before(pager.element);

function clear() {
  pager.reset();
  ancestors.show([]);
  components.show([]);
}

export async function refreshDetail() {
  if (!subject) return;
  try {
    await pager.refresh();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    clear();
    setText(byId("detail-note"), error.message);
  }
}

/** @param {string} [entity] Without it, the resources. */
export function select(entity) {
  clear();
  subject = { entity };
  setText(byId("detail-name"), entity ?? "Resources");
  setText(byId("detail-handle"), entity ?? "");
  for (const pick of document.querySelectorAll(".pick")) {
    pick.ariaCurrent = String(pick.getAttribute("data-id") === entity);
  }
  return refreshDetail();
}

/**
 * The button that stands for an entity in a list.
 * @param {string} id
 */
export function pickView(id) {
  const name = make("span", "name");
  const summary = make("span", "summary");
  const element = button("pick", "", () => select(id));
  element.dataset.id = id;
  element.ariaCurrent = String(subject?.entity === id);
  element.append(name, make("span", "handle", id), summary);
  return {
    element,
    /** @param {Row} row */
    update(row) {
      setText(name, row.name ?? "");
      setText(summary, row.values.length === 0 ? row.summary : "");
    },
  };
}
