// Paste or drop documents, and see their concepts.

import { editor } from "./editor.js";
import { button, counted, h, href, link, once, pager, refresh } from "./dom.js";
import { reader } from "./reader.js";
import { copyButton, downloadButtons, kept, strikeButton } from "./takeaway.js";
import { addUpload, remember, removeUploads, uploads } from "./uploads.js";

const PASTED = /^pasted \d+\.(md|txt)$/;
const MARKDOWN_SIGN = /^#{1,6} |^```|\*\*\S|\]\(|\[\[|(^|\s)[*_`]\w[^\n]*\S[*_`]/m;
const DOCUMENTS_SHOWN = 5;
const DOCUMENTS_A_PAGE = 50;
const TAGS_SHOWN = 6;
// What stands in the box, and the upload that it is an edit of.
let draft = { text: "" };

// A single document opens as soon as it is ready.
export async function extractFiles(files, id) {
  const added = files.map((file) => addUpload(file, id));
  const address = href("extract");
  if (location.hash === address) refresh();
  else location.hash = address;
  if (added.length === 1 && (await added[0].done).results.length === 1 && location.hash === address) {
    location.hash = href("result", { file: added[0].id, document: 0 });
  }
}

export async function extractPage() {
  remember();
  const box = h("textarea", { required: true, "aria-label": "Text", placeholder: "Paste a text here", "data-first": !uploads.length || Boolean(draft.id) }, draft.text);
  const submit = (event) => {
    event.preventDefault();
    const id = draft.id ?? Math.max(0, ...uploads.map((upload) => upload.id)) + 1;
    draft = { text: "" };
    extractFiles([new File([box.value], `pasted ${id}.${MARKDOWN_SIGN.test(box.value) ? "md" : "txt"}`)], id);
  };
  const form = h("form", { onsubmit: submit }, box,
    h("p", { class: "actions" },
      h("button", { class: "primary" }, "Find concepts"),
      h("label", {}, "or drop files anywhere, or ",
        h("input", { type: "file", multiple: true, onchange: (event) => extractFiles([...event.target.files]) }))));
  box.addEventListener("input", () => (draft.text = box.value));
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
    h("p", { class: "actions" }, copyButton("Copy tags", tagsOfAll), downloadButtons(uploads), button("Remove all", once(() => remove(() => true)))),
    link("Check and correct the glossary and index", "entries"), h("ul", { class: "hits uploads" }, uploads.map(uploadItem)));
}

function uploadItem(upload) {
  const { name } = upload.file;
  const editText = async () => {
    if (draft.text && !draft.id) throw new Error("The box holds another text. Find its concepts first, or empty it.");
    draft = { text: await upload.file.text(), id: upload.id };
    refresh();
  };
  const outcome = h("div", {}, h("progress", { "aria-label": `Extracting ${name}` }));
  upload.done.then(({ results }) => outcome.replaceChildren(
    ...results.slice(0, DOCUMENTS_SHOWN).map((_, number) => resultLine(upload, number)),
    results.length > DOCUMENTS_SHOWN ? link(`All ${counted(results.length, "document")}`, "result", { file: upload.id }) : "",
    ...messages(upload)));
  return h("li", {},
    h("div", { class: "row" }, h("b", { class: "name" }, name), PASTED.test(name) && button("Edit", editText, { "aria-label": `Edit ${name}` }),
      button("×", once(() => remove((each) => each === upload)), { "aria-label": `Remove ${name}` })),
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
  const subtitle = [back, ...messages(upload)];
  if (upload.results.length === 1) return editor([upload], parameters, { title: result.title || result.id, subtitle });
  const actions = h("p", { class: "actions" }, copyButton("Copy tags", () => kept(result.concepts).join(", ")), downloadButtons([upload], { onlyTags: true }));
  return reader(result, parameters, { subtitle, heading: counted(result.concepts.length, "concept"), controls: strikeButton, above: [actions] }).view;
}

export function entriesPage(parameters) {
  const chosen = uploadsNamed(parameters.file);
  return editor(chosen, parameters, { title: `The entries of ${counted(chosen.length, "file")}`, subtitle: link("← The files", "extract") });
}
