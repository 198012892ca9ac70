// The end of the address names the one to pick out.
CARDS.network = (card, { x, y, shade, pairs, id, name, rank, address }, kept) => {
  const MOST_ZOOM = 8, box = card.querySelector(".chart"), rows = upTo(x.length);
  const chosen = id.indexOf(decodeURIComponent(location.hash.match(/#([^#]*)$/)?.[1] ?? ""));
  let across, down;

  function spread(values, from, to) {
    const least = Math.min(...values), span = Math.max(...values) - least;
    return values.map((value) => Math.round(from + (to - from) * (span ? (value - least) / span : 0.5)));
  }

  function draw() {
    const zoom = kept.zoom ?? 1;
    const tall = Math.min(x.length > 60 ? 720 : x.length > 12 ? 520 : 320, box.offsetWidth * 1.3);
    const width = box.offsetWidth * zoom, height = Math.floor(tall) * zoom;
    const largest = Math.min(17, Math.max(5, 0.28 * Math.sqrt((width * height) / x.length)));
    const radius = (row) => largest * (0.3 + 0.7 * shade[row] ** 2);
    across = spread(x, 24, width - 24);
    down = spread(y, height - 24, 40);
    const lines = (some, attributes) =>
      svg("path", { ...attributes, d: some.map(([a, b]) => `M${across[a]} ${down[a]}L${across[b]} ${down[b]}`).join("") });
    const picked = (row) => (row === chosen ? " picked" : "");

    // Name the chosen and the best, but never one label over another.
    const labels = [], most = (box.offsetWidth < 600 ? 10 : 40) * zoom ** 2;
    for (const row of [chosen, ...rows.slice(0, most)].filter((row) => row >= 0)) {
      const text = short(name[row], 28), half = 3.6 * text.length + 3;
      const label = { row, text, half, x: Math.max(half, Math.min(width - half, across[row])), y: down[row] - radius(row) - 8 };
      const clear = (other) => Math.abs(label.y - other.y) > 15 || Math.abs(label.x - other.x) > half + other.half;
      if (labels.every(clear)) labels.push(label);
    }

    box.style.maxHeight = `${Math.floor(tall)}px`;
    box.replaceChildren(chart(width, height, "Who played whom",
      lines(pairs, { "stroke-opacity": Math.min(0.5, (16 * height) / 720 / Math.sqrt(pairs.length + 1)) }),
      lines(pairs.filter((pair) => pair.includes(chosen)), { class: "picked" }),
      rows.toSorted((a, b) => (a === chosen) - (b === chosen) || b - a).map((row) => // the best are on top
        svg("a", { href: address[row], tabindex: -1 },
          dot({ cx: across[row], cy: down[row], r: radius(row), class: `heat${1 + Math.round(4 * shade[row])}${picked(row)}` },
            rank[row] ? `${name[row]}\n#${rank[row]}` : name[row]))),
      labels.map(({ row, text, x, y }) => svg("text", { x, y, class: `middle${picked(row)}` }, text)),
    ));
  }

  for (const button of card.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => {
      kept.zoom = Math.max(1, Math.min(MOST_ZOOM, (kept.zoom ?? 1) * button.dataset.zoom));
      draw();
      const centre = Math.max(0, chosen);
      box.scrollTo(across[centre] - box.clientWidth / 2, down[centre] - box.clientHeight / 2);
    });
  }
  return draw;
};
