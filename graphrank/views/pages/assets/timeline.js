CARDS.timeline = (card, lines) => () => {
  const box = card.querySelector(".chart"), width = box.clientWidth, named = lines.length > 1;
  const height = named ? 320 : 220, narrow = width < 500;
  const left = 34, right = width - (!named ? 22 : narrow ? 104 : 160), bottom = height - 34;
  const times = [...new Set(lines.flatMap(([, , [days]]) => days))].sort().map(Date.parse), span = times.at(-1) - times[0];
  const x = (time) => left + ((right - left) * (time - times[0])) / span;
  const style = { timeZone: "UTC", month: "short", ...(span > 365 * 864e5 ? { year: "numeric" } : { day: "numeric" }) };
  const date = (time) => new Date(time).toLocaleDateString("en-GB", style);

  // A long axis is logarithmic, so that the leaders stay apart.
  const worst = Math.max(2, ...lines.flatMap(([, , [, ranks]]) => ranks)), long = worst > 30;
  const stretch = long ? Math.log : (rank) => rank - 1;
  const y = (rank) => 12 + ((bottom - 12) * stretch(rank)) / stretch(worst);
  const ticks = (long ? [1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 1e4, 1e5] : upTo(worst + 1).slice(1))
    .filter((rank) => rank <= worst && (long || worst < 11 || rank === 1 || rank % 5 === 0));

  let lastDate = -Infinity, lastName = -Infinity; // labels keep clear of the one before
  function line([name, address, [days, ranks]], place) {
    const points = days.map(Date.parse).map((time, at) => [time, ranks[at]]);
    lastName = Math.max(lastName + 15, y(ranks.at(-1)));
    return svg("g", { class: `series${place}` },
      svg("polyline", { points: points.map(([time, rank]) => `${x(time)},${y(rank)}`).join(" ") }),
      points.map(([time, rank]) => dot({ cx: x(time), cy: y(rank), r: 3 }, `${name}\n#${rank} on ${date(time)}`)),
      named ? svg("a", { href: address }, svg("text", { x: right + 9, y: lastName }, short(name, narrow ? 13 : 22))) : []);
  }
  box.replaceChildren(chart(width, height, "Ranks over the season",
    ticks.map((rank) => [
      svg("line", { class: "grid", x1: left, x2: right, y1: y(rank), y2: y(rank) }),
      svg("text", { class: "axis end", x: left - 8, y: y(rank) }, rank),
    ]),
    times.map((time) =>
      x(time) - lastDate < 66 ? [] : svg("text", { class: "axis middle", x: (lastDate = x(time)), y: height - 12 }, date(time))),
    lines.map(line),
  ));
};
