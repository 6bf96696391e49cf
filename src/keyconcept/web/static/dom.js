// Small pieces that all pages use: addresses, lists in pages, notices and questions.

import { button, h } from "./reading.js";

export { button, h };

// Only for the marked text and the map, which the server has escaped.
export function fromServer(element, markup) {
  element.innerHTML = markup;
  return element;
}

export const queryOf = (parameters) => new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null));
export const href = (page, parameters = {}) => `#/${page}?${queryOf(parameters)}`;
export const link = (label, page, parameters, attributes = {}) => h("a", { href: href(page, parameters), ...attributes }, label);
export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
export const joined = (...parts) => parts.filter(Boolean).join(" · ");
export const refresh = () => dispatchEvent(new Event("refresh"));
// The second click of a double one is no second decision, wherever it lands.
export const once = (action) => (event) => event.detail > 1 || action();

export function route() {
  const [page, query] = location.hash.slice(2).split("?");
  return { page, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

export const changed = (changes) => href(route().page, { ...route().parameters, ...changes });
// Puts a choice into the address, for Back and for a reload, without drawing the page again.
export const keep = (changes) => history.replaceState(history.state, "", changed(changes));

// Says which part of a list is shown, and links to the rest.
export function pager(offset, size, total) {
  const [first, end] = [Number(offset), Math.min(Number(offset) + size, total)];
  const turn = (label, to) => h("a", { href: changed({ offset: to }) }, label);
  const part = first < end ? `${(first + 1).toLocaleString()}–${end.toLocaleString()}` : "None";
  return (first > 0 || end < total) && h("p", { class: "actions pager" }, `${part} of ${total.toLocaleString()}`,
    first > 0 && turn("Previous", Math.max(Math.min(first, total) - size, 0)), end < total && turn("Next", end));
}

const notice = document.querySelector("#notice");
let fading;

export function notify(message, action) {
  clearTimeout(fading);
  notice.className = "";
  notice.replaceChildren(...(message ? [h("span", {}, message), action ?? "", button("×", () => notify(), { "aria-label": "Dismiss" })] : []));
  fading = setTimeout(() => notice.matches(".error, :hover, :focus-within") || notify(), 8000);
}

// An error stays until the next thing that the person does.
export function complain(message, action) {
  notify(message, action);
  notice.className = "error";
}
for (const type of ["click", "submit", "drop", "change", "hashchange"]) {
  addEventListener(type, ({ target }) => notice.matches(".error") && !target.closest?.("#notice") && notify(), { capture: true });
}

// Resolves to the fields' values, or to null if it is cancelled.
export function form(question, yes, fields = []) {
  const dialog = document.querySelector("dialog");
  const actions = h("p", { class: "actions" }, h("button", { value: "ok", class: "primary" }, yes), button("Cancel", () => dialog.close()));
  const element = h("form", { method: "dialog" }, h("p", { id: "question" }, question), fields, actions);
  dialog.replaceChildren(element);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue ? new FormData(element) : null), { once: true }));
}

// Resolves to what was typed, or to null. `suggest` gives completions for it.
export async function ask(question, { value = "", type = "text", suggest } = {}) {
  const choices = h("datalist", { id: "choices" });
  const complete = async () => choices.replaceChildren(...(await suggest(input.value)).map((name) => h("option", { value: name })));
  const input = h("input", { value, type, required: true, autocomplete: "off", "aria-labelledby": "question", ...(suggest && { list: "choices", oninput: complete }) });
  const answered = form(question, "OK", [input, choices]);
  input.select();
  return (await answered) && input.value;
}
