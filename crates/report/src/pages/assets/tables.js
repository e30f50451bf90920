// Sorts a table by the heading that is clicked, keeps the names of its rows in view, and tints the
// shares of a cross table.

/** On a phone, a name of more letters than this wraps. */
const MAX_UNWRAPPED_NAME = 16;
/** The share of a table's window that the names of its rows may keep for themselves. */
const MAX_PINNED_SHARE = 0.6;

/** The number that a text starts with, such as 1234.5 for "1,234.5%", or NaN. */
function leadingNumber(text) {
  return parseFloat(text.replace(/^±/, "").replaceAll(",", "").replace("∞", "Infinity"));
}

/** Numbers come before words, and empty fields last, whichever way the rest runs. */
function sortRows(table, column, descending) {
  const body = table.tBodies[0];
  const entries = [...body.rows].map((row) => {
    const { textContent: text, classList } = row.cells[column];
    const number = classList.contains("text") ? NaN : leadingNumber(text);
    const group = text === "" ? 2 : Number(Number.isNaN(number));
    return { row, text, number, group };
  });
  const collator = new Intl.Collator("en", { numeric: true });
  const compare = (a, b) => a.number - b.number || collator.compare(a.text, b.text);
  entries.sort((a, b) => a.group - b.group || (descending ? compare(b, a) : compare(a, b)));
  body.replaceChildren(...entries.map(({ row }) => row));
}

/** A row's names after the first, a line each. A mere number shares its line with the next. */
function joinedNames(row, headings) {
  const lines = headings.slice(1).map(({ cellIndex, dataset }) => {
    const text = row.cells[cellIndex].textContent;
    return text && (dataset.prefix ?? "") + text;
  });
  const gap = /^\d+$/.test(row.cells[0].textContent) ? ": " : "\n";
  return gap + lines.filter(Boolean).join("\n");
}

/** Pins the naming columns. If they would leave no room for the figures, the first shows them all. */
function pinNames(scroller) {
  const table = scroller.firstElementChild;
  const all = [...table.rows[0].cells];
  // Where the table does not say which columns name a row, it is the first.
  const headings = all.slice(0, table.dataset.names < all.length ? table.dataset.names : 1);
  table.classList.remove("joined");
  if (scroller.scrollWidth <= scroller.clientWidth) return;

  const widths = headings.map((heading) => heading.getBoundingClientRect().width);
  const total = widths.reduce((a, b) => a + b, 0);
  const isJoined = widths.length > 1 && total > MAX_PINNED_SHARE * scroller.clientWidth;
  table.classList.toggle("joined", isJoined);
  let left = 0;
  widths.forEach((width, column) => {
    for (const { cells } of table.rows) {
      cells[column].classList.add("pinned");
      cells[column].style.left = `${left}px`;
    }
    left += width;
  });
  for (const row of table.tBodies[0].rows) row.cells[0].dataset.names = joinedNames(row, headings);
}

/** Says how many columns are hidden to the right. */
function showCue(scroller) {
  const edge = scroller.getBoundingClientRect().right + 1;
  const headings = [...scroller.firstElementChild.rows[0].cells];
  const hidden = headings.filter((heading) => heading.getBoundingClientRect().right > edge).length;
  const cue = hidden ? `${hidden} more column${hidden > 1 ? "s" : ""} →` : "";
  scroller.previousElementSibling.lastElementChild.textContent = cue;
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
  const colour = lead > 0 ? "0 114 178" : "213 94 0";
  field.style.background = `rgb(${colour} / ${0.7 * Math.abs(lead)})`;
}

for (const field of document.querySelectorAll("td.text")) {
  field.classList.toggle("long", field.textContent.length > MAX_UNWRAPPED_NAME);
}

for (const scroller of document.querySelectorAll(".scroll")) {
  scroller.addEventListener("scroll", () => showCue(scroller));
  const fit = () => {
    pinNames(scroller);
    const overflows = scroller.scrollWidth > scroller.clientWidth;
    scroller.previousElementSibling.classList.toggle("cut", overflows);
    showCue(scroller);
  };
  addEventListener("resize", fit);
  fit();
}
