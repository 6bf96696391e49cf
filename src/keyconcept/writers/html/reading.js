// A marked text beside its list of concepts: what the report and the server's page share.

// Strings always become text nodes, so nothing in a document can come alive.
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const button = (label, onclick, attributes = {}) => h("button", { type: "button", onclick, ...attributes }, label);

// Makes a `.reading` view step through a concept's mentions. `onchoose` is told the concept's rank and the mention's number.
export function stepThroughMentions(view, onchoose) {
  const marks = Map.groupBy(view.querySelectorAll("mark"), (mark) => Number(mark.dataset.concept));
  const map = view.querySelector("svg");
  const list = view.querySelector(".concepts");
  const items = list.children;
  const status = h("span", { role: "status" });
  const stepper = h("div", { class: "stepper", hidden: true }, status,
    button("↑", () => choose(chosen, step - 1), { "aria-label": "Previous mention", title: "Previous mention (←)" }),
    button("↓", () => choose(chosen, step + 1), { "aria-label": "Next mention", title: "Next mention (→)" }));
  let chosen = null;
  let step = 0;

  const marksOf = (rank) => marks.get(rank) ?? [];
  const mentionsOf = (rank) => marksOf(rank).filter((mark) => !mark.matches(".continued"));
  const onMap = (rank) => map?.querySelectorAll(`[data-concept="${rank}"], [data-ends~="${rank}"]`) ?? [];
  const shownFor = (rank) => [...marksOf(rank), items[rank], ...onMap(rank)];

  // Without a number, it takes the mention in the definition, or else the first.
  function choose(rank, number, { scroll = true } = {}) {
    const mentions = mentionsOf(rank);
    number ??= Math.max(mentions.findIndex((mark) => mark.matches(".defining")), 0);
    for (const element of chosen === null ? [] : shownFor(chosen)) element.classList.remove("chosen", "current");
    [chosen, step] = [rank, (number + mentions.length) % mentions.length || 0];
    const current = mentions[step];
    for (const element of shownFor(rank)) element.classList.add("chosen");
    current?.classList.add("current");
    const where = current ? [`${step + 1} of ${mentions.length}`, current.closest("article").dataset.name, current.title] : ["only in the title"];
    status.textContent = [...new Set([items[rank].querySelector(".name").textContent, ...where])].filter(Boolean).join(" · ");
    stepper.hidden = false;
    if (scroll && current) reveal(current, "center");
    onchoose(rank, step);
  }

  function chooseMark(mark, options) {
    const rank = Number(mark.dataset.concept);
    const begun = mentionsOf(rank).filter((each) => each.compareDocumentPosition(mark) & Node.DOCUMENT_POSITION_FOLLOWING || each === mark);
    choose(rank, begun.length - 1, options);
    reveal(items[rank], "nearest");
  }

  view.addEventListener("click", ({ target }) => {
    const picked = target.closest("[data-concept]");
    if (!picked || target.closest("a, button:not(.name)")) return;
    const rank = Number(picked.dataset.concept);
    if (!picked.matches("mark")) choose(rank, rank === chosen ? step + 1 : null);
    else if (getSelection().isCollapsed) chooseMark(markToChoose(picked), { scroll: false });
  });
  view.addEventListener("keydown", (event) => {
    const turn = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (turn && chosen !== null && !isModified && !event.target.closest("input, textarea")) choose(chosen, step + turn);
  });
  view.querySelector("[type=search]").addEventListener("input", ({ target }) => filter(list, target.value));
  pressMapByKeyboard(view);
  view.append(stepper);
  return { choose, chooseMark };
}

// Where mentions nest, a click takes the longest, and each further click the next one inside it.
function markToChoose(clicked) {
  const nested = [];
  for (let mark = clicked; mark; mark = mark.parentElement.closest("mark[data-concept]")) nested.unshift(mark);
  return nested[(nested.findIndex((mark) => mark.matches(".current")) + 1) % nested.length];
}

export function pressMapByKeyboard(container) {
  container.addEventListener("keydown", (event) => {
    if (!event.target.matches("g") || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    event.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  });
}

// Keeps the items that have every typed word in one of their names, whatever its case, accents or plural ending.
export function filter(list, typed) {
  const items = [...list.children];
  list.replaceChildren(...items); // Chromium is slow to hide many items that it has laid out
  const fold = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  const stems = fold(typed).split(/[\s-]+/).map((word) => word.replace(/(?<=...)(ies|es|s)$/, ""));
  for (const item of items) {
    item.hidden = !fold(item.dataset.names).split("|").some((name) => stems.every((stem) => name.includes(stem)));
  }
}

// Blocks get their true height only as they near the screen, which moves what was scrolled to. So aim again.
const aiming = new WeakMap();
function settle(pane, aim) {
  aiming.set(pane, aim);
  const again = (frames) => {
    if (aiming.get(pane) !== aim) return;
    aim();
    if (frames) requestAnimationFrame(() => again(frames - 1));
  };
  again(3);
}

export function reveal(element, block) {
  settle(element.closest("section"), () => element.scrollIntoView({ block }));
  // Soon enough for a reload that follows at once, but after a page that is opening has read its old places.
  queueMicrotask(rememberPlaces);
}

// The history keeps how far each pane was scrolled, as a block and a distance from it, for Back and for a reload.
const panes = () => [...document.querySelectorAll("main, main section")];
const anchorsOf = (pane) => [pane.firstElementChild, ...pane.querySelectorAll(".block, li")];
const heightIn = (pane, element) => element.getBoundingClientRect().top - pane.getBoundingClientRect().top;

export function rememberPlaces() {
  const places = panes().map((pane) => {
    if (!pane.scrollTop) return null;
    const anchors = anchorsOf(pane);
    const index = Math.max(anchors.findLastIndex((anchor) => !anchor.hidden && heightIn(pane, anchor) <= 0), 0);
    return [index, heightIn(pane, anchors[index])];
  });
  history.replaceState({ ...history.state, places }, "");
}

export function restorePlaces() {
  panes().forEach((pane, number) => {
    const [index, height] = history.state?.places?.[number] ?? [];
    const anchor = anchorsOf(pane)[index];
    settle(pane, () => (pane.scrollTop = anchor ? pane.scrollTop + heightIn(pane, anchor) - height : 0));
  });
}

let scrolling;
addEventListener("scroll", () => {
  const address = location.href;
  clearTimeout(scrolling);
  scrolling = setTimeout(() => address === location.href && rememberPlaces(), 150);
}, { capture: true });

export function download(name, content) {
  const address = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

// Browsers give the clipboard only to secure pages, so one that came by plain HTTP copies a selection instead.
export async function copy(text, pressed) {
  if (navigator.clipboard) await navigator.clipboard.writeText(text);
  else {
    const box = document.body.appendChild(h("textarea", {}, text));
    box.select();
    document.execCommand("copy");
    box.remove();
    pressed.focus();
  }
  pressed.classList.add("copied");
  setTimeout(() => pressed.classList.remove("copied"), 1500);
}
