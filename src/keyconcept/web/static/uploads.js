// The files of this tab, and what was found in them. The server keeps none of it.

import { health, post } from "./api.js";
import { correctionsText } from "./corrections.js";

// Each has an `id` and a `file`; once it is `done`, `results`, `errors` and `warnings`.
export const uploads = [];
let lastTurn = Promise.resolve();
let lastId = 0;

// The tab's history keeps the files through a reload, after which they are extracted again.
export function remember() {
  history.replaceState({ ...history.state, files: uploads.map(({ id, file }) => ({ id, file })) }, "");
}

export async function send(path, files) {
  const [size, limit] = [files.reduce((sum, file) => sum + file.size, 0), health.max_request_bytes];
  if (size > limit) {
    const what = files.length > 1 ? "Together the files have" : `${files[0].name} has`;
    throw new Error(`${what} ${size.toLocaleString()} bytes, and the server's limit is ${limit.toLocaleString()}. Raise --max-request-bytes`);
  }
  const form = new FormData();
  for (const file of files) {
    await file.slice(0, 1).arrayBuffer().catch(() => Promise.reject(new Error(`${file.name} is a folder, or has changed. Drop the files again`)));
    form.append("files", file);
  }
  form.append("corrections", await correctionsText());
  return post(`page/${path}`, form);
}

// One request for each file, so that none can spoil another's.
export function addUpload(file, id = lastId + 1) {
  const upload = { id, file, results: [], errors: [], warnings: [] };
  lastId = Math.max(lastId, id);
  upload.done = lastTurn = lastTurn
    .then(() => uploads.includes(upload) && send("tags", [file]))
    .catch((error) => ({ errors: [error.message] }))
    .then((answer) => Object.assign(upload, answer, { isDone: true }));
  const place = uploads.findIndex((each) => each.id === id); // an edited text keeps its place
  uploads[place < 0 ? uploads.length : place] = upload;
  return upload;
}

export async function readable(chosen) {
  const files = (await Promise.all(chosen.map((upload) => upload.done))).filter((upload) => upload.results.length).map((upload) => upload.file);
  if (!files.length) throw new Error("No file could be read, so there is nothing to write.");
  return files;
}

export function removeUploads(isRemoved) {
  uploads.splice(0, Infinity, ...uploads.filter((upload) => !isRemoved(upload)));
}

for (const { id, file } of history.state?.files ?? []) addUpload(file, id);
