
// The report. It follows reading.js in one script, and keeps in its address what was chosen, typed and struck out.

const view = document.querySelector("main");
const filterBox = view.querySelector("[type=search]");
const items = [...view.querySelectorAll(".concepts li")];
const state = new URLSearchParams(location.hash.slice(1));

function keep(changes) {
  for (const [name, value] of Object.entries(changes)) state.set(name, value);
  history.replaceState(history.state, "", `#${state}`);
}

const nameOf = (item) => item.querySelector(".name").textContent;
const { choose } = stepThroughMentions(view, (rank, mention) => keep({ concept: nameOf(items[rank]), mention }));
filterBox.addEventListener("input", () => keep({ filter: filterBox.value }));

const isStruck = (item) => item.querySelector(".strike").ariaPressed === "true";
const list = () => items.filter((item) => !isStruck(item)).map((item) => `${nameOf(item)}\n`).join("");

function glossary(whole) {
  const struck = new Set(items.filter(isStruck).map((item) => Number(item.querySelector("p")?.dataset.paragraph)));
  return `${whole.trimEnd().split("\n\n").filter((_, paragraph) => !struck.has(paragraph)).join("\n\n")}\n`;
}

view.addEventListener("click", ({ target }) => {
  if (target.id === "copy") copy(list(), target);
  if (target.id === "list") download("concepts.txt", list());
  if (target.id === "glossary") download("glossary.md", glossary(JSON.parse(target.dataset.content)));
  if (target.matches(".strike")) {
    target.ariaPressed = target.ariaPressed === "false";
    keep({ struck: items.filter(isStruck).map(nameOf).join("|") });
  }
});

addEventListener("beforeprint", () => {
  for (const mark of view.querySelectorAll("mark")) mark.classList.toggle("struck", isStruck(items[mark.dataset.concept]));
});

// On a phone the map would fill the whole pane.
if (matchMedia("(max-width: 50rem)").matches) view.querySelector("details")?.removeAttribute("open");
const struckNames = new Set(state.get("struck")?.split("|"));
for (const item of items) if (struckNames.has(nameOf(item))) item.querySelector(".strike").ariaPressed = true;
if (state.get("filter")) filter(view.querySelector(".concepts"), (filterBox.value = state.get("filter")));
const rank = items.findIndex((item) => nameOf(item) === state.get("concept"));
if (rank >= 0) choose(rank, Number(state.get("mention")));
if (history.state?.places) restorePlaces();
