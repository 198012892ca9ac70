// Sorting a table, and showing only the start of a long one. Both outlast a renewal in `kept`.
const ROWS_AT_FIRST = 25;

function equip(table, kept) {
  const body = table.tBodies[0], rows = [...body.rows], headings = [...table.querySelectorAll("th button")];

  function sort() {
    const button = headings.find((each) => each.textContent === kept.by);
    if (!button) return;
    for (const each of headings) each.parentElement.removeAttribute("aria-sort");
    button.parentElement.setAttribute("aria-sort", kept.descending ? "descending" : "ascending");
    const texts = rows.map(({ cells }) => cells[button.parentElement.cellIndex]).map((cell) => cell.dataset.by ?? cell.textContent.trim());
    const isName = button.parentElement.matches(".name");
    const compare = (a, b) => (isName ? 0 : parseFloat(a) - parseFloat(b)) || a.localeCompare(b);
    const order = upTo(rows.length).sort((a, b) => // blanks stay last
      !texts[a] - !texts[b] || (kept.descending ? -1 : 1) * compare(texts[a], texts[b]));
    body.append(...order.map((row) => rows[row]));
  }

  for (const button of headings) {
    button.addEventListener("click", () => {
      kept.descending = kept.by === button.textContent ? !kept.descending : button.dataset.first === "high";
      kept.by = button.textContent;
      sort();
    });
  }
  sort();
  if (!table.matches(".long") || rows.length <= ROWS_AT_FIRST || kept.whole) return;
  const more = html("button", { class: "more" }, `Show all ${rows.length.toLocaleString("en")}`);
  table.classList.add("short");
  table.after(more);
  more.addEventListener("click", () => {
    kept.whole = true;
    table.classList.remove("short");
    more.remove();
    body.rows[ROWS_AT_FIRST].querySelector("a")?.focus({ preventScroll: true });
  });
}
