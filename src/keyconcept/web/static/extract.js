// Paste or drop documents, and see their concepts.

import { button, counted, h, href, link, pager, refresh } from "./dom.js";
import { definitionLine, reader } from "./reader.js";
import { filter } from "./reading.js";
import { copyButton, downloadButtons, entriesLink, filesOf, kept, strikeButton } from "./takeaway.js";
import { addUpload, remember, removeUploads, send, uploads } from "./uploads.js";

const PASTED = "pasted.txt";
const DOCUMENTS_SHOWN = 5;
const DOCUMENTS_A_PAGE = 50;
const TAGS_SHOWN = 6;
let draft = "";

// A single document opens as soon as it is ready.
export async function extractFiles(files) {
  const added = files.map((file) => addUpload(file));
  const address = href("extract");
  if (location.hash === address) refresh();
  else location.hash = address;
  if (added.length === 1 && (await added[0].done).results.length === 1 && location.hash === address) {
    location.hash = href("result", { file: added[0].id, document: 0 });
  }
}

export async function extractPage() {
  remember();
  const isPasted = (upload) => upload.file.name === PASTED;
  draft ||= (await uploads.find(isPasted)?.file.text()) ?? "";
  const box = h("textarea", { required: true, "aria-label": "Text", placeholder: "Paste a text here", "data-first": !uploads.length }, draft);
  const submit = (event) => {
    event.preventDefault();
    removeUploads(isPasted);
    extractFiles([new File([box.value], PASTED)]);
  };
  const form = h("form", { onsubmit: submit }, box,
    h("p", { class: "actions" },
      h("button", { class: "primary" }, "Find concepts"),
      h("label", {}, "or drop files anywhere, or ",
        h("input", { type: "file", multiple: true, onchange: (event) => extractFiles([...event.target.files]) }))));
  box.addEventListener("input", () => (draft = box.value));
  box.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit());
  return h("div", { class: "narrow" }, h("h1", {}, "Find the concepts in a document"),
    h("p", { class: "soft" }, "Text, Markdown, PDF, Word, EPUB, web pages, captions or tables. The server keeps nothing."),
    form, uploads.length > 0 && uploadList());
}

function remove(isRemoved) {
  removeUploads(isRemoved);
  refresh();
}

function uploadList() {
  const tagsOfAll = () => uploads.flatMap(({ results }) => results.map((result) => `${result.id}\t${kept(result.concepts).join(", ")}\n`)).join("");
  return h("div", {}, h("h2", {}, counted(uploads.length, "file")),
    h("p", { class: "actions" }, copyButton("Copy tags", tagsOfAll), downloadButtons(uploads), button("Remove all", () => remove(() => true))),
    entriesLink(), h("ul", { class: "hits uploads" }, uploads.map(uploadItem)));
}

function uploadItem(upload) {
  const { name } = upload.file;
  const outcome = h("div", {}, h("progress", { "aria-label": `Extracting ${name}` }));
  upload.done.then(({ results }) => outcome.replaceChildren(
    ...results.slice(0, DOCUMENTS_SHOWN).map((_, number) => resultLine(upload, number)),
    results.length > DOCUMENTS_SHOWN ? link(`All ${counted(results.length, "document")}`, "result", { file: upload.id }) : "",
    ...messages(upload)));
  return h("li", {},
    h("div", { class: "row" }, h("b", { class: "name" }, name), button("×", () => remove((each) => each === upload), { "aria-label": `Remove ${name}` })),
    outcome);
}

function resultLine(upload, number) {
  const { title, id, concepts } = upload.results[number];
  const tags = kept(concepts);
  const name = title || (id !== upload.file.name && id) || "Open";
  return h("p", {}, link(name, "result", { file: upload.id, document: number }, { class: "title" }), " ",
    h("cite", {}, counted(tags.length, "concept"), tags.length > 0 && `: ${tags.slice(0, TAGS_SHOWN).join(", ")}`, tags.length > TAGS_SHOWN && ", …"));
}

function messages({ errors, warnings }) {
  const lines = [...errors.map((text) => h("span", { class: "error" }, text)), ...warnings.map((text) => h("span", { class: "warning" }, text))];
  return lines.length > DOCUMENTS_SHOWN ? [h("details", {}, h("summary", {}, counted(lines.length, "problem")), lines)] : lines;
}

// The address names one upload, or else means them all.
function uploadsNamed(file) {
  const named = uploads.filter((upload) => file === undefined || upload.id === Number(file));
  if (!named.length) throw new Error("This tab no longer has the file. Drop it again.");
  remember();
  return named;
}

export async function resultPage(parameters) {
  const { file, document: number, offset = 0 } = parameters;
  const upload = await uploadsNamed(file)[0].done;
  const back = link(uploads.length > 1 ? `← All ${uploads.length} files` : "← Another document", "extract");
  const result = upload.results[number];
  if (!result) {
    const numbers = [...upload.results.keys()].slice(Number(offset), Number(offset) + DOCUMENTS_A_PAGE);
    return h("div", { class: "narrow" }, back, h("h1", {}, upload.file.name), messages(upload),
      numbers.map((each) => resultLine(upload, each)), pager(offset, DOCUMENTS_A_PAGE, upload.results.length));
  }
  const actions = h("p", { class: "actions" }, copyButton("Copy tags", () => kept(result.concepts).join(", ")), downloadButtons([upload]));
  return reader(result, parameters, {
    subtitle: [back, ...messages(upload)],
    heading: counted(result.concepts.length, "concept"),
    controls: strikeButton,
    above: [actions, entriesLink(file)],
  }).view;
}

export async function entriesPage({ file }) {
  const chosen = uploadsNamed(file);
  const { entries } = await send("entries", await filesOf(chosen));
  const rows = entries.map((entry) => h("li", { "data-names": entry.text },
    h("div", { class: "row" }, h("span", { class: "name" }, entry.text), strikeButton(entry)), definitionLine(entry.definition)));
  const list = h("ul", { class: "concepts" }, rows);
  const defined = entries.filter((entry) => entry.definition).length;
  return h("div", { class: "narrow" }, h("h1", {}, `${counted(entries.length, "term")}, ${defined.toLocaleString()} defined`),
    h("p", { class: "soft" }, "The index and the report have them all. The glossary and the cards have those that are defined."),
    h("p", { class: "actions" }, copyButton("Copy the list", () => kept(entries).join("\n")), downloadButtons(chosen)),
    h("input", { type: "search", placeholder: "Filter terms", "aria-label": "Filter terms", oninput: ({ target }) => filter(list, target.value) }), list);
}
