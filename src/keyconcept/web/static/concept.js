// One concept: its definition, its mentions and its neighbours.

import { get } from "./api.js";
import { documentLink, documentList, place } from "./browse.js";
import { chipsIn, languageTag } from "./collection.js";
import { decide } from "./decisions.js";
import { ask, button, counted, form, fromServer, h, href, joined, keep, link, once, pager, refresh } from "./dom.js";
import { pressMapByKeyboard } from "./reading.js";

const PAGE = 14;

export async function conceptPage({ name, language: wanted, offset = 0 }) {
  const concept = await get("concept", { name, language: wanted, limit: PAGE, offset });
  const { text, language, definition } = concept;
  const suggest = async (containing) =>
    (await get("concepts", { containing, limit: 20 })).filter((each) => each.language === language).map((each) => each.text);

  async function judge(action, target) {
    if (target === null || `${action}ed` === concept.verdict) return;
    const made = await decide({ action, target, concept: text, language }, () => judge(action, target));
    if (!made || !map.isConnected) return;
    // The name that the texts give leads here whatever is undone later.
    keep({ name: made.concept });
    refresh();
  }

  async function rename() {
    const label = await ask("New label", { value: text });
    const other = label && (await get("page/labelled", { label, language }));
    if (!other || other.text === text) return judge("rename", label);
    const question = `“${other.text}” is already a concept of ${counted(other.documents, "document")}. Merge “${text}” into it?`;
    if (await form(question, "Merge")) judge("merge", other.text);
  }

  const actions = h("p", { class: "actions" },
    button("Accept everywhere", once(() => judge("accept")), { "aria-pressed": String(concept.verdict === "accepted") }),
    button("Reject everywhere", once(() => judge("reject")), { "aria-pressed": String(concept.verdict === "rejected") }),
    button("Rename…", rename),
    button("Merge into…", async () => judge("merge", await ask(`Make “${text}” an alias of`, { suggest }))),
    button("Put under…", async () => judge("nest", await ask(`Put “${text}” under`, { suggest }))),
    button("Define…", async () => judge("define", await ask(`Define “${text}”`, { value: definition?.passage.excerpt }))));

  const neighbours = concept.related.map((each) => each.text);
  const map = fromServer(h("div"), concept.svg);
  map.querySelector("g")?.classList.add("chosen");
  map.addEventListener("click", ({ target }) => {
    const neighbour = neighbours[target.closest("g")?.dataset.concept - 1];
    if (neighbour) location.hash = href("concept", { name: neighbour, language });
  });
  pressMapByKeyboard(map);

  const inPassing = concept.mentioned_in - concept.documents;
  const spread = `A concept of ${counted(concept.documents, "document")}${inPassing ? `, and mentioned in ${inPassing.toLocaleString()} more` : ""}`;
  const facts = joined(spread, concept.verdict, concept.parent && `under ${concept.parent}`, concept.aliases.length && `also ${concept.aliases.join(", ")}`);
  const namesakes = concept.other_languages.flatMap((other) => [" · ", link(`the same word in ${other}`, "concept", { name: text, language: other })]);
  return h("div", { class: "split" },
    h("section", {}, h("h1", {}, text, languageTag(language)), h("p", { class: "soft" }, facts, namesakes),
      definition && h("blockquote", { dir: "auto" }, definition.passage.excerpt,
        h("footer", {}, documentLink(definition, text), " ", h("cite", {}, place(definition.passage, definition.title)))),
      actions, h("h2", {}, "Mentions"), documentList(concept.mentions.map((hit) => ({ ...hit, language }))),
      pager(offset, PAGE, concept.mentioned_in)),
    h("section", { class: "side" }, h("h2", {}, "Closest concepts"), map, chipsIn(language, neighbours)));
}
