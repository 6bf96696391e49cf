// Pairs of concepts that may be one, to merge or to keep apart with a click.

import { get } from "./api.js";
import { conceptLink } from "./collection.js";
import { decide } from "./decisions.js";
import { button, counted, h, once } from "./dom.js";

export async function synonymsPage() {
  const pairs = await get("page/synonyms");
  return h("div", { class: "narrow" }, h("h1", {}, counted(pairs.length, "likely synonym")),
    h("p", { class: "soft" }, "Nothing is merged until you say so."), h("ul", { class: "hits" }, pairs.map(pairRow)));
}

// A judged row stays where it is, or the next click would judge another pair.
function pairRow({ concept, into }) {
  const outcome = h("cite", { role: "status" });
  let isTaken = false;
  async function judge(decision, done) {
    if (isTaken) return;
    isTaken = true;
    isTaken = Boolean(await decide({ ...decision, concept: concept.text, language: concept.language }, () => judge(decision, done)));
    outcome.textContent = isTaken ? done : "";
    for (const each of buttons) each.ariaDisabled = isTaken;
  }
  const buttons = [
    button("Merge", once(() => judge({ action: "merge", target: into.text }, "merged")), { "aria-label": `Merge ${concept.text} into ${into.text}` }),
    button("Keep apart", once(() => judge({ action: "separate" }, "kept apart")), { "aria-label": `Keep apart ${concept.text} and ${into.text}` }),
  ];
  return h("li", { class: "row" }, h("span", { class: "name" }, conceptLink(concept), " → ", conceptLink(into), " ", outcome), buttons);
}
