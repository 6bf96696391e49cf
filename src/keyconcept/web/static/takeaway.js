// Striking out what is not wanted, and taking the rest away.

import { button, link, notify } from "./dom.js";
import { copy, download } from "./reading.js";
import { remember, send, struck } from "./uploads.js";

const DOWNLOADS = [
  ["CSV", "csv", "concepts.csv"], ["JSON", "jsonl", "concepts.jsonl"], ["Glossary", "glossary", "glossary.md"],
  ["Index", "index", "index.md"], ["Cards", "anki", "cards.txt"], ["Report", "html", "report.html"],
];

// A tag and an entry that share a key are struck out together.
const isStruck = ({ keys }) => keys.some((key) => struck.has(key));
export const kept = (concepts) => concepts.filter((concept) => !isStruck(concept)).map((concept) => concept.text);

export function strikeButton(concept) {
  const toggle = () => {
    if (isStruck(concept)) for (const key of concept.keys) struck.delete(key);
    else struck.add(concept.keys[0]);
    pressed.ariaPressed = isStruck(concept);
    remember();
  };
  const pressed = button("✕", toggle, { class: "strike", title: "Strike out", "aria-label": `Strike out ${concept.text}`, "aria-pressed": String(isStruck(concept)) });
  return pressed;
}

export async function filesOf(chosen) {
  const files = (await Promise.all(chosen.map((upload) => upload.done))).filter((upload) => upload.results.length).map((upload) => upload.file);
  if (!files.length) throw new Error("No file could be read, so there is nothing to write.");
  return files;
}

export const copyButton = (label, text) => button(label, ({ target }) => copy(text(), target));
export const entriesLink = (file) => link("Check the glossary and index entries", "entries", { file });

export function downloadButtons(chosen) {
  return DOWNLOADS.map(([label, format, name]) => button(label, async ({ target }) => {
    if (target.ariaBusy) return;
    target.ariaBusy = "true";
    try {
      const { content, warnings = [] } = await send(`download/${format}`, await filesOf(chosen));
      download(name, format === "csv" ? `\ufeff${content.replace(/^\ufeff/, "")}` : content);
      notify(warnings.filter((warning) => !chosen.some((upload) => upload.warnings.includes(warning))).join(" "));
    } finally {
      target.ariaBusy = null;
    }
  }, { title: `Download ${name}` }));
}
