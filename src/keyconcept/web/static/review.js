// The review queue, and the rows by which a document's tags and concepts are judged.

import { get, getList } from "./api.js";
import { DOCUMENTS_A_PAGE, pagedDocuments } from "./browse.js";
import { button, h, link, once } from "./dom.js";

export function progressBar({ reviewed, total, next }, label) {
  return [
    h("progress", { value: reviewed, max: total || 1, "aria-label": "Documents reviewed" }),
    h("span", {}, `${reviewed.toLocaleString()} of ${total.toLocaleString()} reviewed`),
    next ? link(label, "document", { id: next.id, file: next.file }, { class: "next" }) : "",
  ];
}

export async function reviewPage({ offset = 0 }) {
  const [progress, queue] = await Promise.all([get("page/progress"), getList("page/queue", { limit: DOCUMENTS_A_PAGE, offset })]);
  const view = h("div", { class: "narrow" }, h("h1", {}, "Review"),
    h("p", { class: "soft" }, "The documents whose tags are least certain come first, and reviewed ones last. One decision marks a document as reviewed."),
    h("p", { class: "actions" }, progressBar(progress, progress.reviewed ? "Continue" : "Start")), ...pagedDocuments(queue, offset));
  view.onkey = ({ key }) => key === "n" && view.querySelector(".next")?.click();
  return view;
}

// `judge` is given the row and the action.
export function verdictButtons(name, judge) {
  const verdictButton = (sign, action, label) =>
    button(sign, (event) => once(() => judge(event.target.closest("li"), action))(event), { class: action, "aria-label": `${label} ${name}`, title: `${label} here` });
  return [verdictButton("✓", "accept", "Accept"), verdictButton("✕", "reject", "Reject")];
}

export function showVerdict(row, verdict) {
  row.dataset.verdict = verdict ?? "";
  row.querySelector(".accept").ariaPressed = verdict === "accepted";
  row.querySelector(".reject").ariaPressed = verdict === "rejected";
}

// The tags that `keyconcept tag` would write. The box keeps its height and no row leaves it, so that nothing moves.
export function tagList(judge) {
  const list = h("ul", { class: "tags", tabindex: 0, "aria-label": "Tags", "aria-busy": "true" });
  const section = h("div", {}, h("h2", {}, "Tags that would be written"), list);
  function update(tags) {
    const rows = new Map([...list.children].map((row) => [row.dataset.name, row]));
    for (const { tag, reason, verdict } of tags) {
      const row = rows.get(tag) ?? list.appendChild(h("li", { class: "row", "data-name": tag },
        h("span", { class: "name", tabindex: -1 }, h("b", {}, tag), " ", h("cite")), verdictButtons(`the tag ${tag}`, judge)));
      showRow(row, reason, verdict);
      rows.delete(tag);
    }
    for (const row of rows.values()) showRow(row, "would no longer be written", null);
    list.ariaBusy = null;
  }
  return { section, update, isWaiting: () => section.isConnected && Boolean(list.ariaBusy) };
}

// The links that `keyconcept link` would write. `judge` is given the row and the action, as for tags.
export function linkList(judge) {
  const list = h("ul", { class: "links", tabindex: 0, "aria-label": "Links", "aria-busy": "true" });
  const section = h("div", {}, h("h2", {}, "Links that would be written"), list);
  function update(links) {
    for (const { text, target, reason, verdict } of links) {
      const row = [...list.children].find((each) => each.dataset.target === target) ?? list.appendChild(
        h("li", { class: "row", "data-name": text, "data-target": target },
          h("span", { class: "name", tabindex: -1 }, h("b", {}, text), " → ", link(target, "document", { id: target }), " ", h("cite")),
          verdictButtons(`the link from ${text}`, judge)));
      showRow(row, reason, verdict);
    }
    list.ariaBusy = null;
  }
  return { section, update };
}

function showRow(row, reason, verdict) {
  row.querySelector("cite").textContent = row.title = reason;
  showVerdict(row, verdict);
}
