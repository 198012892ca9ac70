"use strict";
// Each chart is a function of (a pool's data, the chosen row, the width) to a plotly figure.
const CHARTS = (() => {
  const CHOSEN = "#d9480f", INK = "#1b2430", GRID = "#e9edf2";
  const BLUES = [[0, "#e3edf9"], [0.5, "#6fa3d8"], [1, "#0b2c63"]];
  const LINES = ["#1d4f91", "#2b9a8b", "#8a5cb8", "#b8860b", "#5c6878", "#c2458a", "#3f9bd8", "#5b8c2a"];
  const MARKS = ["circle", "diamond-open", "square-open", "triangle-up-open", "x-thin-open", "star-open"];
  const PHONE = 600;

  // plotly reads tags such as <a href> in any text it draws.
  const plain = (text) => text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");
  const short = (text, most) => {
    const letters = [...text];
    return plain(letters.length > most ? letters.slice(0, most - 1).join("") + "…" : text);
  };
  const upTo = (count) => Array.from({ length: count }, (_, index) => index);
  const leaders = (pool, count, chosen) =>
    [...new Set([...upTo(Math.min(count, pool.rows.length)), chosen])];

  const layout = (more) => ({
    font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: INK },
    margin: { l: 10, r: 10, t: 10, b: 10 },
    hovermode: "closest",
    hoverlabel: { bgcolor: "#fff", bordercolor: "#b9c2ce", font: { color: INK }, align: "left" },
    dragmode: false,
    showlegend: false,
    ...more,
  });

  // A long axis of ranks is logarithmic, so that the leaders stay apart.
  function rankAxis(ranks, more) {
    const worst = Math.max(2, ...ranks.filter(Boolean)), long = worst > 30;
    const round = [1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 1e5];
    const ticks = long ? round : upTo(worst).map((i) => i + 1).filter((r) => worst < 16 || r < 2 || r % 5 === 0);
    return { type: long ? "log" : "linear", tickvals: ticks, gridcolor: GRID, zeroline: false, automargin: true, ...more };
  }

  function network(pool, chosen, width) {
    const { x, y, shade, pairs } = pool.network, drawn = upTo(x.length);
    const height = Math.min(x.length > 60 ? 720 : 520, width * 1.3);
    const edges = (some, color, thickness) => ({
      mode: "lines", hoverinfo: "skip", line: { color, width: thickness },
      x: some.flatMap(([a, b]) => [x[a], x[b], null]),
      y: some.flatMap(([a, b]) => [y[a], y[b], null]),
    });
    const largest = Math.min(34, Math.max(12, 0.55 * Math.sqrt(width * height / x.length)));
    const order = drawn.slice().reverse(); // the best are drawn last, on top
    const nodes = {
      mode: "markers", hoverinfo: "text", customdata: order,
      x: order.map((i) => x[i]), y: order.map((i) => y[i]),
      hovertext: order.map((i) => {
        const row = pool.rows[i];
        return `<b>${plain(row.name)}</b><br>#${row.rank ?? "–"}, ${row.record}<br>${plain(row.group ?? "")}`;
      }),
      marker: {
        size: order.map((i) => largest * (0.22 + 0.78 * shade[i] ** 2)),
        color: order.map((i) => shade[i]), colorscale: BLUES, cmin: 0, cmax: 1, opacity: 1,
        line: { color: order.map((i) => (i === chosen ? CHOSEN : "#7f93ad")), width: order.map((i) => (i === chosen ? 3 : 0.6)) },
      },
    };
    // Name the chosen and the best, but never one label over another.
    const named = [], span = (values) => Math.max(...values) - Math.min(...values) || 1;
    const across = 0.8 * width / span(x), down = 0.85 * height / span(y);
    for (const i of [chosen, ...drawn.slice(0, width < PHONE ? 8 : x.length > 60 ? 30 : 60)].filter((i) => i < x.length)) {
      const apart = (j) => Math.abs(y[i] - y[j]) * down > 19 ||
        Math.abs(x[i] - x[j]) * across > 3.4 * (pool.rows[i].name.length + pool.rows[j].name.length) + 8;
      if (named.every(apart)) named.push(i);
    }
    const faint = Math.min(0.4, 14 / Math.sqrt(pairs.length + 1) * height / 720);
    return {
      data: [
        edges(pairs, `rgba(110,128,153,${faint})`, 0.6),
        edges(pairs.filter((pair) => pair.includes(chosen)), "rgba(217,72,15,0.6)", 1.2),
        nodes,
      ],
      layout: layout({
        height, margin: { l: 10, r: 10, t: 30, b: 10 }, uirevision: "keep the zoom", dragmode: width < PHONE ? false : "pan",
        xaxis: { visible: false }, yaxis: { visible: false },
        annotations: named.map((i) => ({
          x: x[i], y: y[i], text: short(pool.rows[i].name, 24), showarrow: false, yshift: largest / 2 + 8,
          bgcolor: "rgba(255,255,255,0.82)", font: { size: 11, color: i === chosen ? CHOSEN : INK },
        })),
      }),
      config: { displayModeBar: true, modeBarButtons: [["zoomIn2d", "zoomOut2d", "autoScale2d"]] },
    };
  }

  function timeline(pool, chosen, width) {
    const { days, ranks } = pool.timeline, shown = leaders(pool, width < PHONE ? 5 : 8, chosen);
    return {
      data: shown.map((i, place) => ({
        x: days, y: ranks[i], mode: "lines+markers", name: short(pool.rows[i].name, 24),
        customdata: days.map(() => i), hoverinfo: "text",
        hovertext: days.map((day, at) => `<b>${plain(pool.rows[i].name)}</b><br>#${ranks[i][at]} on ${day}`),
        line: { color: i === chosen ? CHOSEN : LINES[place], width: i === chosen ? 4 : 1.5 },
        marker: { size: i === chosen ? 8 : 5 },
      })),
      layout: layout({
        height: 420, showlegend: true,
        legend: width < PHONE ? { orientation: "h", y: -0.15 } : {},
        xaxis: { type: "date", showgrid: false, automargin: true },
        yaxis: rankAxis(shown.flatMap((i) => ranks[i]), { autorange: "reversed", title: { text: "Rank" } }),
      }),
    };
  }

  function links(pool, _chosen, width) {
    const { groups, games, records, gaps } = pool.links, places = upTo(groups.length);
    const cell = Math.max(16, Math.min(84, (width - 130) / groups.length, 760 / groups.length));
    const axis = {
      tickvals: places, ticktext: groups.map((name) => short(name, width < PHONE ? 18 : 30)), ticks: "",
      showgrid: false, zeroline: false, automargin: true, tickfont: { size: 11 },
    };
    const describe = (a, b) => (a === b ? "" : `<b>${plain(groups[a])}</b> against <b>${plain(groups[b])}</b><br>` +
      (games[a][b] ? `Record ${records[a][b]}` : "No games") + (gaps[a][b] ? `<br>${gaps[a][b]}` : ""));
    const roomy = cell >= 44;
    return {
      data: [{
        type: "heatmap", colorscale: [[0, "#f6f8fb"], [0.001, "#e3edf9"], ...BLUES.slice(1)],
        z: games.map((row, a) => row.map((count, b) => (a === b ? null : count))), zmin: 0,
        text: roomy ? records : games.map((row) => row.map((count) => count || "")),
        texttemplate: "%{text}", textfont: { size: roomy ? 12 : 9 }, showscale: false, xgap: 1, ygap: 1,
        hoverinfo: "text", hoverongaps: false, hovertext: places.map((a) => places.map((b) => describe(a, b))),
      }],
      layout: layout({
        width: cell * groups.length + 130, height: cell * groups.length + 110,
        xaxis: { ...axis, side: "top", tickangle: -60 }, yaxis: { ...axis, autorange: "reversed" },
      }),
    };
  }

  function methods(pool, chosen, width) {
    const shown = leaders(pool, 20, chosen), places = upTo(shown.length);
    const label = (i) => {
      const name = short(pool.rows[i].name, width < PHONE ? 14 : 28);
      return i === chosen ? `<b style="color:${CHOSEN}">${name}</b>` : name;
    };
    return {
      data: pool.methods.map(({ name, ranks }, place) => ({
        x: shown.map((i) => ranks[i]), y: places, mode: "markers", name: plain(name),
        customdata: shown, hoverinfo: "text",
        hovertext: shown.map((i) => `<b>${plain(pool.rows[i].name)}</b><br>#${ranks[i]} by ${plain(name)}`),
        marker: { symbol: MARKS[place % MARKS.length], size: 9, color: LINES[place % LINES.length], line: { width: place ? 1.5 : 0 } },
      })),
      layout: layout({
        height: 22 * shown.length + 110, showlegend: true,
        legend: { orientation: "h", y: 1, yanchor: "bottom" },
        xaxis: rankAxis(pool.methods.flatMap(({ ranks }) => shown.map((i) => ranks[i])), { title: { text: "Rank" } }),
        yaxis: { tickvals: places, ticktext: shown.map(label), range: [shown.length - 0.5, -0.7], gridcolor: GRID, zeroline: false, automargin: true },
      }),
    };
  }

  return { network, timeline, links, methods };
})();
