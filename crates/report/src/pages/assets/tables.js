// Sorts a table by the heading that is clicked, keeps the names of its rows in view, and tints the
// shares of a cross table.

/** The number that a text starts with, such as 1234.5 for "1,234.5%", or NaN. */
function leadingNumber(text) {
  return parseFloat(text.replace(/^±/, "").replaceAll(",", "").replace("∞", "Infinity"));
}

/** Numbers come before words, and empty fields last, whichever way the rest runs. */
function sortRows(table, column, descending) {
  const words = new Intl.Collator("en", { numeric: true });
  const keyed = [...table.tBodies[0].rows].map((row) => {
    const { textContent: text, classList } = row.cells[column];
    const number = classList.contains("text") ? NaN : leadingNumber(text);
    return { row, text, number, rank: text === "" ? 2 : Number(Number.isNaN(number)) };
  });
  const order = (a, b) => a.number - b.number || words.compare(a.text, b.text);
  keyed.sort((a, b) => a.rank - b.rank || (descending ? order(b, a) : order(a, b)));
  table.tBodies[0].replaceChildren(...keyed.map(({ row }) => row));
}

for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => {
    const descending = heading.ariaSort === "ascending";
    for (const other of heading.parentElement.cells) other.ariaSort = null;
    heading.ariaSort = descending ? "descending" : "ascending";
    sortRows(heading.closest("table"), heading.cellIndex, descending);
  });
}

for (const field of document.querySelectorAll(".shares td:not(.text)")) {
  if (!field.textContent.endsWith("%")) continue;
  const lead = leadingNumber(field.textContent) / 100 - 0.5;
  field.style.background = `rgb(${lead > 0 ? "0 114 178" : "213 94 0"} / ${0.7 * Math.abs(lead)})`;
}

/** On a phone, a name of more letters than this wraps. */
const SHORT_NAME = 16;

for (const field of document.querySelectorAll("td.text")) {
  field.classList.toggle("long", field.textContent.length > SHORT_NAME);
}

/** The share of a table's window that the names of its rows may keep for themselves. */
const NAMES_SHARE = 0.6;

/** Pins as many of the naming columns as leave room for the figures. */
function pinNames(box) {
  const table = box.firstElementChild;
  const headings = [...table.rows[0].cells].slice(0, table.dataset.names);
  const widths = headings.map((heading) => heading.getBoundingClientRect().width);
  let left = 0;
  widths.forEach((width, column) => {
    const isPinned = column < 2 || left + width <= NAMES_SHARE * box.clientWidth;
    for (const { cells } of table.rows) {
      cells[column].classList.toggle("pinned", isPinned);
      cells[column].style.left = isPinned ? `${left}px` : "";
    }
    left += width;
  });
}

function showCue(box) {
  const edge = box.getBoundingClientRect().right + 1;
  const headings = [...box.firstElementChild.rows[0].cells];
  const hidden = headings.filter((heading) => heading.getBoundingClientRect().right > edge).length;
  const cue = hidden ? `${hidden} more column${hidden > 1 ? "s" : ""} →` : "";
  box.previousElementSibling.lastElementChild.textContent = cue;
}

for (const box of document.querySelectorAll(".scroll")) {
  box.addEventListener("scroll", () => showCue(box));
  new ResizeObserver(() => {
    const isCut = box.scrollWidth > box.clientWidth;
    box.previousElementSibling.classList.toggle("cut", isCut);
    if (isCut) pinNames(box);
    showCue(box);
  }).observe(box);
}
