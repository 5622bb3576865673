// The rows of a value's fields, and the dialog for those that a panel has no room for.

import { look } from "./api.js";
import { openDialog } from "./dialog.js";
import { attempt, button, count, enable, make, setText, symbolButton } from "./dom.js";
import { fieldInput } from "./field_input.js";
import { Keyed } from "./keyed.js";
import { linkView } from "./links.js";
import { addPlot } from "./plots.js";

/** @import { Field, Owner } from "./api.js" */
/** @typedef {(title: string, field: Field) => unknown} Opener */

/**
 * @param {Owner} owner
 * @param {Field} field
 * @param {() => string} title Of the field.
 * @param {Opener} open
 */
function fieldView(owner, field, title, open) {
  let latest = field;
  const more = button("link rest", "", () => open(title(), latest));
  if (field.type === "more") {
    return {
      element: make("div", "field", make("span", "", field.name), more),
      /** @param {Field} fresh */
      update(fresh) {
        latest = fresh;
        setText(more, `${count(Number(fresh.text))} more`);
      },
    };
  }
  const problem = make("span", "problem");
  problem.role = "alert";
  const input = fieldInput(owner, field, problem);
  const [name, before, link] = [make("span"), make("span", "before"), linkView()];
  const type = make("span", "handle type", field.choices ? "" : (field.type.split(" ")[0] ?? ""));
  name.title = field.type;
  setText(more, "Show all");
  const plot = symbolButton("timed", "∿", `Plot ${field.name}`, () =>
    addPlot(title(), { ...owner, path: field.path }),
  );
  plot.hidden = !/^([iuf]\d+|bool|length)$/.test(field.type);
  const element = make("div", "field", name, input.element, type, plot);
  element.append(make("div", "below", link.element, more, before, problem));
  return {
    element,
    /** @param {Field} fresh */
    update(fresh) {
      latest = fresh;
      setText(name, fresh.name);
      input.update(fresh);
      link.update(fresh.link);
      more.hidden = fresh.rest === undefined;
      setText(before, fresh.before === undefined ? "" : `was ${fresh.before || "empty"}`);
      element.classList.toggle("changed", fresh.before !== undefined);
      element.dataset.name = fresh.name;
    },
  };
}

/**
 * @param {HTMLElement} parent
 * @param {Owner} owner
 * @param {() => string} title Of the value.
 * @param {Opener} [open] Shows what is left out of a field.
 * @returns {Keyed<Field>}
 */
export function fieldList(
  parent,
  owner,
  title,
  open = (name, field) => browse(owner, name, field),
) {
  return new Keyed(
    parent,
    (field) => `${field.path} ${field.type} ${field.name}`,
    (field) => {
      const own = field.name === "value" ? "" : field.name.replace(/^(?!\[)/, ".");
      return fieldView(owner, field, () => title() + own, open);
    },
  );
}

/**
 * Pages through a long list or text, from where the panel left off.
 * @param {Owner} owner
 * @param {string} firstTitle
 * @param {Field} firstField
 */
async function browse(owner, firstTitle, firstField) {
  /** @type {{title: string, path: number[], from: number}[]} */
  const trail = [];
  const [heading, list, text] = [make("p", "quiet"), make("div"), make("pre")];
  text.tabIndex = 0;
  let next = 0;

  const refresh = async () => {
    const at = trail.at(-1);
    const reply = await look("value", { ...owner, path: at?.path, from: at?.from });
    if (!at || at !== trail.at(-1)) return;
    const rest = reply.fields?.find(
      (field) => field.type === "more" && field.path.length === at.path.length,
    );
    fields.show(reply.fields?.filter((field) => field !== rest) ?? []);
    setText(text, reply.text ?? "");
    text.hidden = reply.text === undefined;
    next = reply.next ?? rest?.rest ?? 0;
    const bytes = `bytes ${count(at.from)} to ${count(next || (reply.total ?? 0))}`;
    const range = text.hidden ? `from ${count(at.from)}` : `${bytes} of ${count(reply.total ?? 0)}`;
    setText(heading, `${at.title}, ${range}`);
    enable(onward, next !== 0);
    enable(back, trail.length > 1);
  };
  /** @type {Opener} */
  const open = (title, { path, rest }) => {
    trail.push({ title, path, from: rest ?? 0 });
    return refresh();
  };
  /** @param {number} from */
  const turn = (from) => {
    const at = trail.at(-1);
    return at && open(at.title, { ...firstField, path: at.path, rest: from });
  };

  const fields = fieldList(list, owner, () => trail.at(-1)?.title ?? "", open);
  const back = button("", "Back", () => trail.pop() && refresh());
  const onward = button("", "Next", () => turn(next));
  const start = make("input");
  start.type = "number";
  start.min = "0";
  start.ariaLabel = start.placeholder = "Go to";
  start.addEventListener("change", () =>
    attempt(() => turn(Math.max(0, Math.trunc(+start.value)))),
  );
  const close = button("primary", "Close", () => dialog.close());
  const dialog = openDialog(
    "Long value",
    heading,
    make("div", "scrolled", list, text),
    make("div", "buttons", start, back, onward, close),
  );
  dialog.classList.add("wide");
  const timer = setInterval(() => refresh().catch(() => dialog.close()), 500);
  dialog.addEventListener("close", () => clearInterval(timer));
  await open(firstTitle, firstField);
}
