// The collection's first screen, a map of its subjects, and the page of one subject.

import { get, getList } from "./api.js";
import { DOCUMENTS_A_PAGE, pagedDocuments } from "./browse.js";
import { chips } from "./collection.js";
import { counted, fromServer, h, href, link } from "./dom.js";
import { pressMapByKeyboard } from "./reading.js";

const CONCEPTS_SHOWN = 6;
const COMMONEST_CONCEPTS = 30;
const subjectLink = (name) => link(name, "subject", { name });

export async function collectionPage({ offset = 0 }) {
  const [{ subjects, svg }, concepts, documents] = await Promise.all([get("page/subjects"),
    getList("concepts", { limit: COMMONEST_CONCEPTS }), getList("documents", { limit: DOCUMENTS_A_PAGE, offset })]);
  const map = fromServer(h("div", { class: "subject-map" }), svg);
  map.addEventListener("click", ({ target }) => {
    const subject = subjects[target.closest("g")?.dataset.concept];
    if (subject) location.hash = href("subject", { name: subject.name });
  });
  pressMapByKeyboard(map);
  const item = ({ name, documents, concepts }) =>
    h("li", {}, link(name, "subject", { name }, { class: "title" }), " ", h("cite", {}, counted(documents, "document")), chips(concepts.slice(0, CONCEPTS_SHOWN)));
  const overview = subjects.length > 1
    ? [h("h2", {}, "Subjects"), map, h("ul", { class: "subjects" }, subjects.map(item))]
    : [h("h2", {}, "Commonest concepts"), chips(concepts.items)];
  return h("div", { class: "narrow" }, h("h1", {}, counted(documents.total, "document")), ...(Number(offset) ? [] : overview),
    h("p", { class: "actions" }, link(`All ${counted(concepts.total, "concept")}`, "concepts"), link("Likely synonyms", "synonyms")),
    h("h2", {}, "Documents"), ...pagedDocuments(documents, offset));
}

export async function subjectPage({ name, offset = 0 }) {
  const [{ subjects }, documents] = await Promise.all([get("page/subjects"), getList("page/subject", { name, limit: DOCUMENTS_A_PAGE, offset })]);
  const { concepts, connected } = subjects.find((subject) => subject.name === name);
  return h("div", { class: "narrow" }, h("h1", {}, name), chips(concepts),
    connected.length > 0 && h("p", { class: "actions" }, h("span", { class: "soft" }, "Connected to"), connected.map(subjectLink)),
    h("h2", {}, counted(documents.total, "document")), ...pagedDocuments(documents, offset));
}
