// What the page knows of the collection as a whole: its languages, and whether it was indexed again.

import { get } from "./api.js";
import { h, link, notify, refresh } from "./dom.js";

const CHECK_EVERY_MS = 15_000;
const banner = document.querySelector("#indexed");
let known = null;

// A page that is being drawn will show the changes. One that is being read is left alone, and offers them.
export async function checkCollection({ isDrawing = false } = {}) {
  const now = await get("page/collection");
  const hasChanged = known !== null && now.digest !== known.digest;
  if (hasChanged && isDrawing && banner.hidden) notify("The folder was indexed again.");
  if (isDrawing) known = now;
  banner.hidden = isDrawing || !hasChanged;
}

export function watchCollection() {
  const check = () => known && !document.hidden && checkCollection().catch(() => {}); // the next action will report it
  setInterval(check, CHECK_EVERY_MS);
  addEventListener("focus", check);
  banner.querySelector("button").addEventListener("click", refresh);
}

export const languageTag = (language) => known?.languages.length > 1 && h("small", { class: "language" }, ` ${language}`);

export function conceptLink({ text, language, documents }, { withLanguage = true } = {}) {
  return link([text, withLanguage && languageTag(language)], "concept", { name: text, language }, { "data-count": documents });
}

export const chips = (concepts, options) => h("p", { class: "chips" }, concepts.map((concept) => conceptLink(concept, options)));
// For concepts whose language is plain from the document or concept that they stand beside.
export const chipsIn = (language, names) => chips(names.map((text) => ({ text, language })), { withLanguage: false });
