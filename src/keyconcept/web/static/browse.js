// The collection's documents and concepts, and search.

import { getList } from "./api.js";
import { chips, chipsIn, languageTag } from "./collection.js";
import { counted, h, href, joined, link, pager } from "./dom.js";

export const DOCUMENTS_A_PAGE = 30;
const CONCEPTS_A_PAGE = 200;
const MATCHING_CONCEPTS = 12;
const LONGEST_LINKED = 300;

// With a passage, the link opens the document there. It holds the words too, since the document may be edited.
export function documentLink({ id, file, title, passage }, concept) {
  const [at, end] = passage ? passage.match ?? [passage.start, passage.end] : [];
  const words = passage && [...passage.text].slice(at - passage.start, end - passage.start).slice(0, LONGEST_LINKED).join("");
  return link(title || id, "document", { id, file, concept, at, words }, { class: "title" });
}

export function place({ page, page_label, time, heading }, title) {
  if (page != null) return `p. ${page_label ?? page}`;
  if (time == null) return heading === title ? "" : heading;
  const [hours, minutes, seconds] = [time / 3600, (time / 60) % 60, time % 60].map(Math.floor);
  return [...(hours ? [hours] : []), minutes, seconds].map((part, index) => `${part}`.padStart(index ? 2 : 1, "0")).join(":");
}

// The excerpt has no markup or line breaks, so the match is found in it again, by its words and by which repeat it is.
function quoted({ text, start, match, excerpt }) {
  const [before, words] = [[start, match?.[0]], match ?? [start, start]].map(([from, to]) =>
    [...text].slice(from - start, to - start).join("").replace(/\s+/g, " "));
  const pieces = words ? excerpt.split(words) : [excerpt];
  const repeat = Math.min(before.split(words).length, pieces.length - 1);
  return repeat < 1 ? excerpt : [pieces.slice(0, repeat).join(words), h("mark", {}, words), pieces.slice(repeat).join(words)];
}

// A listing, or a hit with its passage.
function documentItem(found) {
  const { passage } = found;
  const facts = joined(found.title && found.id, passage && place(passage, found.title), found.by_meaning && "found by meaning");
  return h("li", {}, documentLink(found, found.concept), found.language && languageTag(found.language), " ", h("cite", {}, facts),
    found.is_reviewed && h("span", { class: "reviewed" }, " ✓ reviewed"),
    passage && h("p", { dir: "auto" }, quoted(passage)), chipsIn(found.language, found.tags));
}

export const documentList = (items) => h("ul", { class: "hits" }, items.map(documentItem));
export const pagedDocuments = ({ items, total }, offset) => [documentList(items), pager(offset, DOCUMENTS_A_PAGE, total)];

export async function conceptsPage({ containing = "", offset = 0 }) {
  const { items, total } = await getList("concepts", { containing, limit: CONCEPTS_A_PAGE, offset });
  const filter = h("input", { type: "search", value: containing, placeholder: "Filter concepts", "aria-label": "Filter concepts" });
  const submit = (event) => {
    event.preventDefault();
    location.hash = href("concepts", { containing: filter.value });
  };
  return h("div", { class: "narrow" }, h("h1", {}, counted(total, "concept"), containing && ` with “${containing}”`),
    h("form", { class: "actions", onsubmit: submit }, filter, h("button", {}, "Filter")),
    chips(items), pager(offset, CONCEPTS_A_PAGE, total));
}

export async function searchPage({ q = "", offset = 0 }) {
  const hits = await getList("search", { q, limit: DOCUMENTS_A_PAGE, offset, with_status: true });
  const searched = decodeURIComponent(hits.headers.get("x-corrected-query") ?? "") || q;
  const concepts = await getList("concepts", { containing: searched, limit: MATCHING_CONCEPTS });
  return h("div", { class: "narrow" }, h("h1", {}, `${counted(hits.total, "document")} for “${searched}”`),
    searched !== q && h("p", { class: "soft" }, `Corrected from “${q}”.`), chips(concepts.items),
    concepts.total > MATCHING_CONCEPTS && link(`All ${counted(concepts.total, "concept")}`, "concepts", { containing: searched }),
    ...pagedDocuments(hits, offset));
}

export async function similarPage({ id, file, offset = 0 }) {
  const similar = await getList("similar", { id, file, limit: DOCUMENTS_A_PAGE, offset });
  return h("div", { class: "narrow" }, h("h1", {}, `The ${counted(similar.total, "document")} most like ${id}`),
    ...pagedDocuments(similar, offset));
}
