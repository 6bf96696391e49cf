// The search box, which suggests concepts as one types. The arrow keys move through them.

import { get } from "./api.js";
import { conceptLink } from "./collection.js";
import { h, href, refresh } from "./dom.js";

export const searchBox = document.querySelector("[name=q]");
const { form } = searchBox;
const suggestions = document.querySelector("#suggestions");
let latest = 0;

function close() {
  latest++;
  suggestions.hidden = true;
}

searchBox.addEventListener("input", async () => {
  const turn = ++latest;
  const concepts = searchBox.value.trim() ? await get("page/suggestions", { typed: searchBox.value }) : [];
  if (turn !== latest) return;
  suggestions.replaceChildren(...concepts.map((concept) => h("li", {}, conceptLink(concept))));
  suggestions.hidden = !concepts.length;
});
form.addEventListener("keydown", (event) => {
  const stops = [searchBox, ...suggestions.querySelectorAll("a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (suggestions.hidden || !(step || event.key === "Escape")) return;
  event.preventDefault();
  stops.at(step ? (stops.indexOf(event.target) + step) % stops.length : 0).focus();
  if (!step) close();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  close();
  const address = href("search", { q: searchBox.value });
  if (location.hash === address) refresh();
  else location.hash = address;
});
form.addEventListener("focusout", ({ relatedTarget }) => form.contains(relatedTarget) || close());
// Safari gives no focus to a link that is clicked, so the list would close before the click.
suggestions.addEventListener("mousedown", (event) => event.preventDefault());
suggestions.addEventListener("click", () => {
  close();
  document.activeElement.blur();
});
