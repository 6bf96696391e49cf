// Between places in a marked text and the server's offsets, which count code points. Each block knows its first.

const lengthOf = (text) => [...text].length;

function offsetOf(article, node, within) {
  const before = new Range();
  before.setStart(article, 0);
  before.setEnd(node, within);
  const block = [...article.children].findLast((each) => before.comparePoint(each, 0) <= 0);
  if (!block) return 0;
  before.setStart(block, 0);
  return Number(block.dataset.start) + lengthOf(before.toString());
}

// The selected words as the document has them, with any hidden markup, and the offset that they are at.
export function selectedWords(article) {
  const selection = getSelection();
  const range = !selection.isCollapsed && selection.getRangeAt(0);
  if (!range || !article.contains(range.startContainer)) return null;
  return { at: offsetOf(article, range.startContainer, range.startOffset), words: range.toString() };
}

// The selected words as a reader sees them. A word that the selection cuts is taken whole.
export function selectedText() {
  const selection = getSelection();
  const range = !selection.isCollapsed && selection.getRangeAt(0);
  if (!range || !range.startContainer.parentElement?.closest("article")) return "";
  const words = selection.toString();
  const letter = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]/u.source;
  const [before] = `${range.startContainer.data?.slice(0, range.startOffset) ?? ""}`.match(new RegExp(`${letter}*$`, "u"));
  const [after] = `${range.endContainer.data?.slice(range.endOffset) ?? ""}`.match(new RegExp(`^${letter}*`, "u"));
  return `${/^\p{L}/u.test(words) ? before : ""}${words}${/\p{L}$/u.test(words) ? after : ""}`.replace(/\s+/g, " ").trim();
}

// The text nodes that hold just this range. Those that reach past it are split.
export function nodesBetween(article, start, end) {
  const block = [...article.children].findLast((each) => Number(each.dataset.start) <= start);
  if (!block) return [];
  const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
  const nodes = [];
  walker.currentNode = block;
  for (let offset = Number(block.dataset.start); offset < end && walker.nextNode(); ) {
    const node = walker.currentNode;
    const kept = [...node.data].slice(0, (offset < start ? start : end) - offset);
    if (kept.join("") !== node.data) node.splitText(kept.join("").length);
    if (offset >= start) nodes.push(node);
    offset += kept.length;
  }
  return nodes;
}
