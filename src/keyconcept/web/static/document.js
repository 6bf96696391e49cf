// One document of the collection, to read and to review.

import { get, getList } from "./api.js";
import { documentList } from "./browse.js";
import { decide, settled, undo } from "./decisions.js";
import { ask, button, counted, h, joined, keep, link, once, refresh } from "./dom.js";
import { reader } from "./reader.js";
import { reveal } from "./reading.js";
import { linkList, progressBar, showVerdict, tagList, verdictButtons } from "./review.js";
import { selectedWords } from "./text-offsets.js";

const SIMILAR_SHOWN = 5;
const LONGEST_SELECTION = 500;
const KEYS = "Keys: j and k move, a accepts, r rejects, u undoes, n goes to the next document.";

export async function documentPage(parameters) {
  const { concept, all, at, words } = parameters;
  const asked = { id: parameters.id, file: parameters.file };
  const load = () => Promise.all([get("page/document", { ...asked, concept, all, at, words }), get("page/progress", asked)]);
  const [[result, progress], similar] = await Promise.all([load(), getList("similar", { ...asked, limit: SIMILAR_SHOWN })]);
  const { id, file } = result;
  const which = { id, file };
  if (id !== asked.id) keep(which); // the document has moved
  let changes = 0;

  // A verdict shows at once, and is taken back if it cannot be saved. Then the server says what else it has changed.
  async function judge(row, action) {
    const before = row.dataset.verdict;
    if (before === `${action}ed`) return;
    showVerdict(row, `${action}ed`);
    changes++;
    const { name, target } = row.dataset;
    const said = !target ? { action } : action === "accept" ? { action: "link", target } : { action: "unlink" };
    if (await decide({ ...said, concept: name, document: id, file }, () => judge(row, action))) return catchUp();
    showVerdict(row, before);
  }

  // No row is added, removed or moved here, or the next click would judge another concept.
  async function catchUp() {
    const turn = ++changes;
    await settled();
    if (turn !== changes) return;
    const [[now, progressNow], written, linked] = await Promise.all([load(), get("page/would-write", which), get("page/would-link", which)]);
    if (turn !== changes || !view.isConnected) return;
    showState(now, progressNow);
    tags.update(written);
    links.update(linked);
  }

  function showState({ concepts }, progress) {
    const verdicts = new Map(concepts.map(({ text, verdict }) => [text, verdict]));
    for (const row of rows) showVerdict(row, verdicts.get(row.dataset.name));
    for (const mark of view.querySelectorAll("mark[data-concept]")) {
      mark.classList.toggle("rejected", rows[mark.dataset.concept].dataset.verdict === "rejected");
    }
    const hadFocus = bar.contains(document.activeElement);
    bar.replaceChildren(...progressBar(progress, "Next"), progress.is_reviewed ? h("span", { class: "reviewed" }, "✓ done") : "");
    if (hadFocus) bar.querySelector(".next")?.focus();
  }

  async function add(phrase) {
    if (!phrase) return;
    const made = await decide({ action: "add", concept: phrase, document: id, file }, () => add(phrase));
    if (!made || !view.isConnected) return;
    keep({ concept: made.label, mention: null, at: null, words: null });
    refresh();
  }

  const bar = h("p", { class: "actions queue" });
  const tags = tagList(judge);
  const links = linkList(judge);
  const adder = selectionAdder(which, add);
  const showAll = () => {
    keep({ all: true });
    refresh();
  };
  const hasMore = result.total > result.concepts.length;
  const { view, rows, choose } = reader(result, parameters, {
    subtitle: joined(id, result.language, "Select words to add a concept"),
    heading: hasMore ? `${result.concepts.length} of ${counted(result.total, "concept")}` : counted(result.total, "concept"),
    controls: ({ text }) => [...verdictButtons(text, judge),
      link("→", "concept", { name: text, language: result.language }, { "aria-label": `Open ${text}`, title: "Open the concept" })],
    above: [bar, h("p", { class: "soft keys" }, KEYS), result.is_note && tags.section],
    below: [hasMore && button(`Show all ${result.total}`, showAll), adder, result.is_note && links.section,
      similar.total > 0 && h("h2", {}, "Similar documents"), documentList(similar.items),
      similar.total > SIMILAR_SHOWN && link(`The ${similar.total} most similar`, "similar", which)],
  });
  showState(result, progress);
  // Choosing tags reads the whole collection the first time, so the document does not wait for them.
  if (result.is_note) get("page/would-write", which).then((written) => tags.isWaiting() && tags.update(written));
  if (result.is_note) get("page/would-link", which).then((linked) => changes || links.update(linked));

  const visibleRows = () => [...view.querySelectorAll("li[data-name]:not([hidden])")];
  const currentRow = () => document.activeElement.closest("li[data-name]") ?? view.querySelector("li.chosen");
  function moveTo(row) {
    if (!row) return;
    row.querySelector(".name").focus({ preventScroll: true });
    if (row.dataset.concept) choose(Number(row.dataset.concept));
    reveal(row, "nearest");
  }
  const move = (step) => moveTo(visibleRows()[visibleRows().indexOf(currentRow()) + step]);

  view.onkey = ({ key, repeat }) => {
    // The first row will be a tag, and a key that is meant for it must not go to a concept.
    if (tags.isWaiting() && !currentRow() && "jkar".includes(key)) return;
    if (key === "j" || key === "k") move(key === "j" ? 1 : -1);
    if (repeat) return;
    if (key === "a" || key === "r") {
      if (currentRow()) judge(currentRow(), key === "a" ? "accept" : "reject");
      move(1);
    }
    if (key === "u") undo();
    if (key === "n") bar.querySelector(".next")?.click();
  };
  view.onundone = (undone) => {
    if (!["accept", "reject", "link", "unlink"].includes(undone.action)) return refresh();
    if (undone.document === id) moveTo(visibleRows().find((row) => row.dataset.name === undone.label));
    catchUp();
  };
  return view;
}

// A button that adds the words selected in the text, or else asks for a phrase.
function selectionAdder(which, add) {
  let phrase = "";
  let waiting;
  const press = async () => add(phrase || (await ask("A phrase of this document. You can also select it in the text")));
  const adder = button("Add a concept…", once(press), { class: "adder", "data-focus": "add", onmousedown: (event) => event.preventDefault() });

  async function offer() {
    const turn = waiting;
    const selected = adder.isConnected && selectedWords(document.querySelector("article"));
    const found = selected?.words?.length <= LONGEST_SELECTION ? await get("page/phrase", { ...which, ...selected }) : "";
    if (turn !== waiting) return;
    phrase = found;
    adder.textContent = phrase ? `Add “${phrase}”` : "Add a concept…";
    adder.classList.toggle("primary", Boolean(phrase));
  }
  // The wait also outlasts a tap on the button, which on a phone clears the selection first.
  document.onselectionchange = () => {
    clearTimeout(waiting);
    waiting = setTimeout(offer, 200);
  };
  return adder;
}
