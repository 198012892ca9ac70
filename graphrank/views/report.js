"use strict";
// Sorting, searching and choosing. The tables are already in the page; their rows match `rows`.
const picker = document.getElementById("pool");
const search = document.getElementById("search");
const articles = document.querySelectorAll("article");
const pools = JSON.parse(document.getElementById("charts").textContent).map((data, index) => ({
  ...data,
  article: articles[index],
  lines: [...articles[index].querySelectorAll(".ranking tbody tr")],
  chosen: 0,
}));
const current = () => pools[picker.selectedIndex];

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function describe(pool) {
  const row = pool.rows[pool.chosen];
  const list = (heading, games) =>
    games?.length ? [element("h3", heading), element("ul", ...games.map((game) => element("li", game)))] : [];
  pool.article.querySelector(".card").replaceChildren(
    element("h2", row.name),
    element("p", [row.rank ? `#${row.rank}` : "Not ranked", row.record, row.group].filter(Boolean).join(" · ")),
    ...list("Best wins", row.best),
    ...list("Worst losses", row.worst),
  );
}

async function draw(pool) {
  for (const place of pool.article.querySelectorAll("[data-chart]")) {
    const width = place.parentElement.clientWidth - 24;
    const { data, layout, config } = CHARTS[place.dataset.chart](pool, pool.chosen, width);
    const isNew = !place.data;
    await Plotly.react(place, data, { width, ...layout }, { displayModeBar: false, displaylogo: false, ...config });
    if (isNew) place.on("plotly_click", ({ points }) => choose(pool, points[0].customdata ?? pool.chosen));
  }
}

function choose(pool, index) {
  pool.lines[pool.chosen].classList.remove("chosen");
  pool.lines[(pool.chosen = index)].classList.add("chosen");
  describe(pool);
  draw(pool);
}

function sort(pool, button) {
  const heading = button.parentElement, was = heading.getAttribute("aria-sort");
  const descending = was ? was === "ascending" : "descending" in button.dataset;
  for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const values = pool.rows.map((row) => row[button.dataset.by]);
  const compare = (a, b) => {
    if (a === null || b === null) return (a === null) - (b === null); // blanks stay last
    return (descending ? -1 : 1) * (typeof a === "string" ? a.localeCompare(b) : a - b);
  };
  const order = [...values.keys()].sort((a, b) => compare(values[a], values[b]));
  pool.article.querySelector(".ranking tbody").append(...order.map((index) => pool.lines[index]));
}

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

function matches(pool) {
  const wanted = folded(search.value);
  return pool.rows.map((row) => folded(`${row.name}\n${row.group ?? ""}`).includes(wanted));
}

function show() {
  const pool = current(), found = matches(pool);
  for (const other of pools) other.article.hidden = other !== pool;
  pool.lines.forEach((line, index) => (line.hidden = !found[index]));
  pool.article.querySelector(".nobody").hidden = found.includes(true);
  const exact = pool.rows.findIndex((row) => folded(row.name) === folded(search.value));
  const stays = found[pool.chosen] || !found.includes(true);
  choose(pool, exact >= 0 ? exact : stays ? pool.chosen : found.indexOf(true));
}

function find() {
  // A wrestler's name leads to his or her weight class.
  const holder = [current(), ...pools].find((pool) => matches(pool).includes(true));
  picker.selectedIndex = pools.indexOf(holder ?? current());
  show();
}

function afterPause(action) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, 150);
  };
}

for (const pool of pools) {
  pool.lines.forEach((line, index) => line.addEventListener("click", () => choose(pool, index)));
  for (const button of pool.article.querySelectorAll("th button")) {
    button.addEventListener("click", () => sort(pool, button));
  }
}
picker.addEventListener("change", show);
search.addEventListener("input", afterPause(find));
addEventListener("resize", afterPause(() => draw(current())));
document.body.classList.remove("loading");
show();
