// The corrections file of this tab. The server edits its text, so that comments and order stay, and keeps none of it.

import { post } from "./api.js";
import { button, h, notify, refresh } from "./dom.js";
import { download } from "./reading.js";

const FILE_NAME = "corrections.yaml";
let file = JSON.parse(sessionStorage.getItem("corrections")) ?? { text: "", said: [] };
let pending = Promise.resolve();

// Resolves to the text once every change has been made.
export const correctionsText = () => pending.catch(() => {}).then(() => file.text);
export const rejections = () => file.said.filter(({ action, document }) => action === "reject" && !document);

// Each change waits for the one before. `text` replaces the whole file.
export function correct({ said = [], withdrawn = [], text }) {
  const change = async () => {
    file = await post("page/corrections", { text: text ?? file.text, said, withdrawn });
    sessionStorage.setItem("corrections", JSON.stringify(file));
  };
  return (pending = pending.then(change, change));
}

async function replaceWith(text, done) {
  const earlier = file.text;
  await correct({ text });
  notify(done, earlier && button("Undo", () => replaceWith(earlier, "Your earlier corrections are back.")));
  refresh();
}

export function fileButtons() {
  const picker = h("input", { type: "file", accept: ".yaml,.yml", hidden: true, "aria-label": "Corrections file" });
  picker.addEventListener("change", async () => replaceWith(await picker.files[0].text(), `Loaded ${picker.files[0].name}.`));
  return h("p", { class: "actions" },
    button("Save corrections", async () => download(FILE_NAME, await correctionsText())),
    button("Load corrections…", () => picker.click()), picker,
    file.text && button("Clear corrections", () => replaceWith("", "The corrections are cleared.")));
}
