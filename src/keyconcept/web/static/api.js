// Calls to the server, with the token if it asks for one.

import { ask, queryOf } from "./dom.js";

let asking = null;

export async function request(path, options = {}) {
  const token = sessionStorage.getItem("token");
  // A header holds bytes, so letters beyond Latin-1 go as their UTF-8.
  const authorization = token && `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}`;
  const response = await fetch(`api/${path}`, { ...options, headers: { ...options.headers, ...(token && { authorization }) } })
    .catch(() => Promise.reject(new Error("The server does not answer. Is it still running?")));
  if (response.status === 401) {
    if (token === sessionStorage.getItem("token")) await (asking ??= askForToken(Boolean(token)));
    return request(path, options);
  }
  if (!response.ok) {
    // A proxy's errors are pages of its own.
    const { detail } = await response.json().catch(() => ({}));
    const reason = response.status === 413 ? "The upload is too large" : response.statusText;
    throw new Error(detail ?? `The server, or a proxy before it, answered ${response.status}. ${reason}`);
  }
  return response;
}

async function askForToken(wasWrong) {
  const typed = await ask(wasWrong ? "That token is wrong. Try again" : "This server needs its token", { type: "password" });
  asking = null;
  if (!typed) throw new Error("This server needs its token.");
  sessionStorage.setItem("token", typed.trim());
}

export const get = async (path, parameters = {}) => (await request(`${path}?${queryOf(parameters)}`)).json();

export async function getList(path, parameters) {
  const response = await request(`${path}?${queryOf(parameters)}`);
  return { items: await response.json(), total: Number(response.headers.get("x-total-count")), headers: response.headers };
}

export async function post(path, body) {
  const json = { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  return (await request(path, { method: "POST", ...(body instanceof FormData ? { body } : json) })).json();
}

export const health = await get("health");
