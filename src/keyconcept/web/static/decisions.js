// Making and undoing decisions, and the page that lists them.

import { get, post, request } from "./api.js";
import { languageTag } from "./collection.js";
import { button, complain, counted, h, link, notify, once, pager, refresh } from "./dom.js";
import { download } from "./reading.js";

const DONE = { accept: "Accepted", reject: "Rejected", add: "Added", separate: "Separated", rename: "Renamed", merge: "Merged", nest: "Put", define: "Defined",
  link: "Linked", unlink: "Rejected the link from" };
const BEFORE_TARGET = { rename: "to", merge: "into", nest: "under", define: "as", link: "to" };
const EXPORTS = { corrections: "corrections.yaml", training: "training.jsonl", vocabulary: "vocabulary.csv", rejected: "rejected.txt" };
const PAGE = 100;
let madeHere = [];
// Keys may be pressed faster than the server answers, so each change waits for the one before.
let pending = Promise.resolve();
const inTurn = (change) => (pending = pending.then(change, change));
export const settled = () => pending.catch(() => {});

function describe({ action, concept, label, target }) {
  const done = DONE[action] ?? "Corrected";
  return target ? `${done} “${concept}” ${BEFORE_TARGET[action] ?? "with"} “${target}”` : `${done} “${label}”`;
}

// Resolves to the decision, or to null if it was not saved. The person may then ask for `retry`.
export function decide(decision, retry) {
  return inTurn(async () => {
    try {
      const made = await post("decisions", decision);
      madeHere.push(made);
      if (!document.querySelector("#notice.error")) notify(describe(made), button("Undo", once(() => undo(made))));
      return made;
    } catch (error) {
      complain(`Your decision on “${decision.concept}” was not saved. ${error.message}`, button("Try again", once(() => (notify(), retry()))));
      return null;
    }
  });
}

// Without a decision, it takes the latest that this page made. So a stray key undoes no earlier work.
export function undo(decision) {
  return inTurn(async () => {
    decision ??= madeHere.at(-1);
    if (!decision) return notify("Nothing is left to undo here. Earlier decisions are under Decisions.");
    const undone = await (await request(`decisions/${decision.id}`, { method: "DELETE" })).json();
    madeHere = madeHere.filter((made) => made.id !== decision.id);
    notify(`Undone: ${describe(undone)}${undone.document ? ` in ${undone.document}` : ""}`);
    const view = document.querySelector("main").firstElementChild;
    if (view.onundone) view.onundone(undone);
    else refresh();
  });
}

export async function decisionsPage({ offset = 0 }) {
  const decisions = (await get("decisions")).reverse();
  const item = (decision, row) =>
    h("li", { class: "row" },
      h("span", { class: "name" }, describe(decision), languageTag(decision.language), " ",
        h("cite", {}, decision.document ? link(decision.document, "document", { id: decision.document, concept: decision.label }) : "everywhere")),
      button("Undo", once(() => undo(decision)), { "aria-label": `Undo: ${describe(decision)}`, "data-focus": `undo ${row}` }));
  const exporter = ([kind, name]) => button(`Download ${name}`, async () => download(name, await (await request(`export/${kind}`)).blob()));
  return h("div", { class: "narrow" }, h("h1", {}, counted(decisions.length, "decision")),
    h("p", { class: "actions" }, Object.entries(EXPORTS).map(exporter)),
    h("ul", { class: "hits" }, decisions.slice(Number(offset), Number(offset) + PAGE).map(item)), pager(offset, PAGE, decisions.length));
}
