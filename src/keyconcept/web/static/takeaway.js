// Striking out what is not wanted, and taking the rest away.

import { correct, rejections } from "./corrections.js";
import { button, complain, notify, once } from "./dom.js";
import { copy, download } from "./reading.js";
import { readable, send } from "./uploads.js";

const OF_TAGS = [["CSV", "csv", "concepts.csv"], ["JSON", "jsonl", "concepts.jsonl"]];
const OF_ENTRIES = [["Glossary", "glossary", "glossary.md"], ["Index", "index", "index.md"], ["Cards", "anki", "cards.txt"], ["Report", "html", "report.html"]];

const rejectionOf = ({ text }) => rejections().find(({ concept }) => concept === text);
export const kept = (concepts) => concepts.filter((concept) => !rejectionOf(concept)).map((concept) => concept.text);

// The row stays where it is, so that the next click finds what it aims at.
export function strikeButton(concept) {
  const toggle = async () => {
    const said = rejectionOf(concept);
    await correct(said ? { withdrawn: [said] } : { said: [{ action: "reject", concept: concept.text }] });
    pressed.ariaPressed = Boolean(rejectionOf(concept));
  };
  const pressed = button("✕", once(toggle), { class: "strike", title: "Strike out", "aria-label": `Strike out ${concept.text}`, "aria-pressed": String(Boolean(rejectionOf(concept))) });
  return pressed;
}

export const copyButton = (label, text) => button(label, ({ target }) => copy(text(), target));

export function downloadButtons(chosen, { onlyTags = false } = {}) {
  return [...(onlyTags ? [] : OF_ENTRIES), ...OF_TAGS].map(([label, format, name]) => button(label, async ({ target }) => {
    if (target.ariaBusy) return;
    target.ariaBusy = "true";
    try {
      const { content, warnings = [] } = await send(`download/${format}`, await readable(chosen));
      download(name, format === "csv" ? `\ufeff${content}` : content); // by which Excel knows UTF-8
      const failed = chosen.filter((upload) => upload.errors.length).map((upload) => upload.file.name);
      if (failed.length) complain(`${name} lacks what could not be read of ${failed.join(", ")}.`);
      else notify(warnings.filter((warning) => !chosen.some((upload) => upload.warnings.includes(warning))).join(" "));
    } finally {
      target.ariaBusy = null;
    }
  }, { title: `Download ${name}` }));
}
