// Sorts a table by the heading that is clicked, and tints the shares of a cross table.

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
