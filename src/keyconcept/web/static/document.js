// One document of the collection, to read and to review.

import { get, getList } from "./api.js";
import { documentList } from "./browse.js";
import { decide, settled, undo } from "./decisions.js";
import { ask, button, counted, h, joined, keep, link, once, refresh } from "./dom.js";
import { reader } from "./reader.js";
import { reveal } from "./reading.js";
import { progressBar, showVerdict, tagList, verdictButtons } from "./review.js";
import { selectedRange } from "./text-offsets.js";

const SIMILAR_SHOWN = 5;
const KEYS = "Keys: j and k move, a accepts, r rejects, u undoes, n goes to the next document.";

export async function documentPage(parameters) {
  const { id, file, concept, all } = parameters;
  const which = { id, file };
  const load = () => Promise.all([get("page/document", { ...which, concept, all }), get("page/progress", which)]);
  const [[result, progress], similar] = await Promise.all([load(), getList("similar", { ...which, limit: SIMILAR_SHOWN })]);
  let changes = 0;

  // A verdict shows at once, and no row moves. Then the server says what else it has changed.
  async function judge(row, action) {
    if (row.dataset.verdict === `${action}ed`) return;
    showVerdict(row, `${action}ed`);
    changes++;
    await decide({ action, concept: row.dataset.name, document: id, file }).finally(catchUp);
  }

  async function catchUp() {
    const turn = ++changes;
    await settled();
    if (turn !== changes) return;
    const [[now, progressNow], written] = await Promise.all([load(), get("page/would-write", which)]);
    if (turn !== changes || !view.isConnected) return;
    const labels = ({ concepts }) => JSON.stringify(concepts.map((each) => each.text));
    if (labels(now) !== labels(result)) return refresh();
    showState(now, progressNow);
    tags.update(written);
  }

  function showState({ concepts }, progress) {
    concepts.forEach(({ verdict }, rank) => showVerdict(rows[rank], verdict));
    for (const mark of view.querySelectorAll("mark[data-concept]")) {
      mark.classList.toggle("rejected", concepts[mark.dataset.concept].verdict === "rejected");
    }
    const hadFocus = bar.contains(document.activeElement);
    bar.replaceChildren(...progressBar(progress, "Next"), progress.is_reviewed ? h("span", { class: "reviewed" }, "✓ done") : "");
    if (hadFocus) bar.querySelector(".next")?.focus();
  }

  async function add(phrase) {
    if (!phrase) return;
    const made = await decide({ action: "add", concept: phrase, document: id, file });
    if (!view.isConnected) return;
    keep({ concept: made.label, mention: null, at: null });
    refresh();
  }

  const bar = h("p", { class: "actions queue" });
  const tags = tagList(judge);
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
    above: [bar, h("p", { class: "soft keys" }, KEYS), tags.section],
    below: [hasMore && button(`Show all ${result.total}`, showAll), adder,
      similar.total > 0 && h("h2", {}, "Similar documents"), documentList(similar.items),
      similar.total > SIMILAR_SHOWN && link(`The ${similar.total} most similar`, "similar", which)],
  });
  showState(result, progress);
  // Choosing tags reads the whole collection the first time, so the document does not wait for them.
  get("page/would-write", which).then((written) => changes || tags.update(written));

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
    const range = adder.isConnected && selectedRange(document.querySelector("article"));
    const found = range ? await get("page/phrase", { ...which, ...range }) : "";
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
