// @ts-check
// Searches and sorts the class's table.

const table = /** @type {HTMLTableElement} */ (document.getElementById("grades"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const found = /** @type {HTMLElement} */ (document.getElementById("found"));
const rows = [...table.tBodies[0].rows];
const titles = [...table.rows[0].cells];

/**
 * Gives one form to the ways of typing a text, such as Hangul in syllables and in letters.
 * @param {string} text
 * @returns {string}
 */
function folded(text) {
  return text.normalize("NFKC").toLowerCase();
}

/** @returns {void} */
function filterRows() {
  const words = folded(search.value).split(/\s+/).filter(Boolean);
  for (const row of rows) {
    const text = folded(row.textContent ?? "");
    row.hidden = !words.every((word) => text.includes(word));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  found.textContent = words.length > 0 ? `${shown} of ${rows.length}` : "";
}

/** @type {Record<string, number>} */
const belowEveryScore = { missing: -3, "not judged": -2, "not marked": -1 };
const compareTexts = new Intl.Collator(undefined, { numeric: true }).compare;

/**
 * @param {HTMLElement} a
 * @param {HTMLElement} b
 * @returns {number}
 */
function compareCells(a, b) {
  if (a.dataset.score === undefined || b.dataset.score === undefined) {
    return compareTexts(a.textContent ?? "", b.textContent ?? "");
  }
  /** @type {(score: string) => number} */
  const rank = (score) => belowEveryScore[score] ?? Number(score);
  return rank(a.dataset.score) - rank(b.dataset.score);
}

/**
 * @param {number} column
 * @returns {void}
 */
function sortBy(column) {
  const sign = titles[column].getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const title of titles) title.removeAttribute("aria-sort");
  titles[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  rows.sort((a, b) => sign * compareCells(a.cells[column], b.cells[column]));
  table.tBodies[0].append(...rows);
}

titles.forEach((title, column) => title.querySelector("button")?.addEventListener("click", () => sortBy(column)));
search.addEventListener("input", filterRows);
// After Back, a browser fills the box in again without an event, and some do so only after this one.
addEventListener("pageshow", () => setTimeout(filterRows));
