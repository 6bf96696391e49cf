// A book beside its entries, which are corrected by pointing.

import { correct, fileButtons, rejections } from "./corrections.js";
import { button, counted, form, h, keep, once, refresh, route } from "./dom.js";
import { reader } from "./reader.js";
import { copyButton, downloadButtons, kept, strikeButton } from "./takeaway.js";
import { selectedText } from "./text-offsets.js";
import { readable, send } from "./uploads.js";

const LONGEST_TERM = 80;

export async function editor(chosen, parameters, { title, subtitle }) {
  const book = await send("entries", await readable(chosen));
  const defined = book.concepts.filter((entry) => entry.definition).length;
  const warnings = (book.warnings ?? []).filter((text) => text.includes("corrections.yaml"));
  const struck = rejections().map((said) => h("li", { class: "row" }, h("s", { class: "name" }, said.concept),
    button("Restore", once(() => say({ withdrawn: [said] }, said.concept)), { "aria-label": `Restore ${said.concept}` })));
  return reader({ ...book, title }, parameters, {
    subtitle: [subtitle, h("span", { class: "hint" }, "Select words to add them as a term, or to quote them for the chosen one.")].flat(),
    heading: `${counted(book.concepts.length, "concept")}, ${defined.toLocaleString()} defined`,
    controls: (entry) => [button("✎", once(() => edit(entry)), { title: "Edit", "aria-label": `Edit ${entry.text}` }), strikeButton(entry)],
    above: [h("p", { class: "actions" }, copyButton("Copy the list", () => kept(book.concepts).join("\n")), downloadButtons(chosen)),
      fileButtons(), ...warnings.map((text) => h("span", { class: "warning" }, text))],
    below: [struck.length > 0 && h("h2", {}, "Struck out"), h("ul", {}, struck), selectionButtons()],
  }).view;
}

async function say(changes, shown) {
  await correct(changes);
  keep({ concept: shown, mention: null });
  refresh();
}

// What can be done with the words that are selected in the text.
function selectionButtons() {
  const bar = h("p", { class: "actions selection" });
  let waiting;
  function offer() {
    const words = bar.isConnected && selectedText();
    const { concept } = route().parameters;
    const offered = (label, action, target) => button(label, once(() => say({ said: [{ action, concept: target ? concept : words, target }] }, target ? concept : words)),
      { class: "primary", onmousedown: (event) => event.preventDefault() });
    bar.replaceChildren(...[
      words && words.length <= LONGEST_TERM && offered(`Add “${words}”`, "add"),
      words && concept && offered(`Quote for “${concept}”`, "quote", words),
      words && concept && offered(`Cite for “${concept}”`, "cite", words),
    ].filter(Boolean));
  }
  // The wait also outlasts a tap on a button, which on a phone clears the selection first.
  document.onselectionchange = () => {
    clearTimeout(waiting);
    waiting = setTimeout(offer, 200);
  };
  return bar;
}

async function edit({ text, definition, parent, sort_as, places = [], candidates = [] }) {
  const before = { rename: text, define: definition?.text ?? "", nest: parent ?? "", merge: "", sort: sort_as ?? "", cite: "" };
  const field = (label, name) => h("label", {}, label, h("input", { name, value: before[name], autocomplete: "off" }));
  const box = h("textarea", { name: "define", autofocus: true }, before.define);
  const others = candidates.filter((sentence) => sentence !== before.define);
  const answers = await form(`Edit “${text}”`, "Save", [
    h("label", {}, "Definition", box),
    ...others.map((sentence) => button(sentence, () => (box.value = sentence), { class: "candidate", title: "Use this sentence" })),
    field("Label", "rename"), field("Under", "nest"), field("Same as", "merge"), field("Sort as", "sort"),
    places.length > 0 && h("fieldset", {}, h("legend", {}, "Places"),
      places.map((place) => h("label", {}, h("input", { type: "checkbox", name: "places", value: place, checked: true }), ` ${place}`))),
    field("Add a page or heading", "cite"),
  ]);
  if (!answers) return;
  const changed = Object.keys(before).map((action) => [action, answers.get(action).trim()]).filter(([action, target]) => target !== before[action]);
  const said = changed.flatMap(([action, target]) => {
    if (action === "define") return target ? { action: candidates.includes(target) ? "quote" : action, target } : { action: "undefine" };
    return target ? { action, target } : [];
  });
  said.push(...places.filter((place) => !answers.getAll("places").includes(place)).map((target) => ({ action: "uncite", target })));
  const emptied = changed.filter(([action, target]) => !target && action !== "define");
  const withdrawn = emptied.map(([action]) => ({ action, concept: text, target: before[action] }));
  await say({ said: said.map((each) => ({ ...each, concept: text })), withdrawn }, answers.get("merge").trim() || answers.get("rename").trim());
}
