// A text with its concepts highlighted, beside their ranked list.

import { button, fromServer, h, keep } from "./dom.js";
import { filter, reveal, stepThroughMentions } from "./reading.js";
import { nodesBetween } from "./text-offsets.js";

export const definitionLine = (definition, title) =>
  definition && h("p", { dir: "auto" }, definition.text, " ", h("cite", {}, definition.place !== title && definition.place));

// It shows the `concept` and `mention` of the address's `parameters`, or else the result's `passage`.
// `controls(concept)` gives one concept's buttons. `above` and `below` go around the list.
export function reader(result, parameters, { subtitle, heading, controls, above = [], below = [] }) {
  const isBook = result.articles.length > 1;
  const articles = result.articles.map(({ name, language, html }) => fromServer(h("article", { lang: language, dir: "auto", "data-name": isBook && name }), html));
  const [article] = articles;
  const rows = result.concepts.map((concept, rank) => {
    const score = h("span", { class: "score", title: `Score ${concept.score.toFixed(2)}` });
    score.style.setProperty("--score", concept.score);
    return h("li", { "data-concept": rank, "data-name": concept.text, "data-names": concept.names.join("|") },
      h("div", { class: "row" }, button(concept.text, null, { class: "name", title: "Step through its mentions" }),
        concept.note && h("em", { class: "soft" }, concept.note), score, controls(concept)),
      definitionLine(concept.definition, result.title));
  });
  const filterBox = h("input", { type: "search", value: parameters.filter, placeholder: "Filter concepts", "aria-label": "Filter concepts" });
  filterBox.addEventListener("input", () => keep({ filter: filterBox.value || null }));
  const list = h("ol", { class: "concepts" }, rows);
  filter(list, filterBox.value);
  const view = h("div", { class: "split reading" },
    h("section", { class: "text", tabindex: 0, "aria-label": "Text" }, h("h1", {}, result.title || result.id), h("p", { class: "soft" }, subtitle),
      articles.flatMap((each) => [isBook && h("h2", {}, each.dataset.name), each])),
    h("section", { class: "side", "aria-label": "Concepts" }, above, h("h2", {}, heading), filterBox, list, below));
  const { choose, chooseMark } = stepThroughMentions(view, (rank, mention) => keep({ concept: result.concepts[rank].text, mention }));

  view.onshown = () => {
    const rank = result.concepts.findIndex((concept) => concept.is_wanted ?? concept.text === parameters.concept);
    const isChosen = rank >= 0 && parameters.mention;
    const passage = result.passage && !isChosen ? nodesBetween(article, ...result.passage) : [];
    const mention = passage.map((node) => node.parentElement.closest(`mark[data-concept="${rank}"]`)).find(Boolean);
    if (mention) chooseMark(mention);
    else if (passage.length) reveal(passage.map(highlight)[0], "center");
    else if (rank >= 0) {
      choose(rank, isChosen ? Number(parameters.mention) : null);
      reveal(rows[rank], "nearest");
    }
  };
  return { view, rows, choose };
}

function highlight(node) {
  const mark = h("mark", { class: "found" });
  node.replaceWith(mark);
  mark.append(node);
  return mark;
}
