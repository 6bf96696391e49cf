// Shows the page that the address names, and holds what all pages share.

import { health } from "./api.js";
import { conceptsPage, searchPage, similarPage } from "./browse.js";
import { checkCollection, watchCollection } from "./collection.js";
import { conceptPage } from "./concept.js";
import { decisionsPage } from "./decisions.js";
import { documentPage } from "./document.js";
import { button, complain, h, refresh, route } from "./dom.js";
import { entriesPage, extractFiles, extractPage, resultPage } from "./extract.js";
import { rememberPlaces, restorePlaces } from "./reading.js";
import { reviewPage } from "./review.js";
import { searchBox } from "./search-box.js";
import { collectionPage, subjectPage } from "./subjects.js";
import { synonymsPage } from "./synonyms.js";

// Each takes the address's parameters and gives an element, which may have the methods `onshown` and `onkey`.
const EXTRACTION_PAGES = { extract: extractPage, result: resultPage, entries: entriesPage };
const COLLECTION_PAGES = {
  collection: collectionPage, concepts: conceptsPage, search: searchPage, similar: similarPage,
  document: documentPage, concept: conceptPage, review: reviewPage, decisions: decisionsPage,
  subject: subjectPage, synonyms: synonymsPage,
};
const PAGES = { ...EXTRACTION_PAGES, ...(health.collection && COLLECTION_PAGES) };
const main = document.querySelector("main");
let latest = 0;

async function draw(name, parameters) {
  try {
    if (name in COLLECTION_PAGES) await checkCollection({ isDrawing: true });
    return await PAGES[name](parameters);
  } catch (error) {
    return h("div", { class: "narrow" }, h("h1", {}, "This cannot be shown"), h("p", {}, error.message), button("Try again", refresh));
  }
}

// When a page is drawn again in place, the scrolling and the keyboard's focus stay.
async function show({ inPlace = false } = {}) {
  const turn = ++latest;
  const { page, parameters } = route();
  const name = Object.hasOwn(PAGES, page) ? page : health.collection ? "collection" : "extract";
  main.ariaBusy = "true";
  const view = await draw(name, parameters);
  if (turn !== latest) return;
  const identity = (control) => control.dataset.focus ?? control.ariaLabel ?? control.textContent;
  const focused = inPlace && main.contains(document.activeElement) && identity(document.activeElement);
  const isTyping = searchBox.form.contains(document.activeElement) && searchBox.value !== (parameters.q ?? "");
  if (inPlace) rememberPlaces();
  main.replaceChildren(view);
  main.ariaBusy = null;
  main.scrollTop = 0;
  if (!isTyping) {
    const same = [...main.querySelectorAll("a, button, input")].find((control) => identity(control) === focused);
    (same ?? main.querySelector("[data-first]") ?? main).focus({ preventScroll: true });
    searchBox.value = parameters.q ?? "";
  }
  view.onshown?.();
  if (history.state?.places) restorePlaces();
  document.title = `${main.querySelector("h1").textContent} · keyconcept`;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
}

function setTheme(theme) {
  document.documentElement.style.colorScheme = theme ?? "";
}

document.querySelector("#theme").addEventListener("click", () => {
  const now = localStorage.getItem("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  localStorage.setItem("theme", now === "dark" ? "light" : "dark");
  setTheme(localStorage.getItem("theme"));
});
addEventListener("keydown", (event) => {
  if (event.target.closest("input, textarea, dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/" && health.collection) {
    event.preventDefault();
    searchBox.select();
    searchBox.focus();
  } else if (!main.ariaBusy) main.firstElementChild?.onkey?.(event);
});
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  extractFiles([...event.dataTransfer.files]);
});
addEventListener("click", ({ target }) => target.closest("a") && rememberPlaces(), { capture: true });
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  complain(event.reason.message);
});
addEventListener("hashchange", () => show());
addEventListener("refresh", () => show({ inPlace: true }));

history.scrollRestoration = "manual";
for (const element of document.querySelectorAll("[data-needs-collection]")) element.hidden = !health.collection;
if (health.collection) watchCollection();
setTheme(localStorage.getItem("theme"));
await show();
