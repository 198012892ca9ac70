// Runs before Browser reads local storage. GRAPHRANK is defined by browser.py.
{
  const CLEARANCE = 14; // pixels between a node and another's arrow
  const GROWTH = 1.0002; // of a crowded picture, in each round of clearing it
  const MOST_STEPS = 2e7; // comparisons
  const change = (key, how) =>
    localStorage.setItem(key, JSON.stringify(how(JSON.parse(localStorage.getItem(key)))));
  const renew = (key, ours) =>
    change(key, (stored) => [
      ...(stored ?? []).filter((entry) => !String(entry.id).startsWith("graphrank")),
      ...ours,
    ]);

  renew("neo4j.folders", [{ id: "graphrank", name: "graphrank" }]);
  renew(
    "neo4j.documents",
    Object.entries(GRAPHRANK.favourites).map(([name, content]) => ({
      id: `graphrank-${name}`,
      folder: "graphrank",
      content,
    })),
  );
  change("neo4j.grass", () => GRAPHRANK.style);
  // Once only, so that the user can choose otherwise. autoComplete is "Connect result nodes",
  // which adds arrows that are not in the answer.
  if (!localStorage.getItem("graphrank.settings")) {
    const ours = { autoComplete: false, initCmd: "", showWheelZoomInfo: false };
    change("neo4j.settings", (stored) => ({ ...stored, ...ours }));
    localStorage.setItem("graphrank.settings", "made");
  }

  // Browser cuts a caption short even where it would fit, if it has no words for a further line.
  function restoreCaption(cut) {
    const node = cut.parentElement, { radius, propertyMap: { name, school } } = node.__data__;
    const lines = [name, school].filter(Boolean), drawn = node.querySelectorAll("text.caption");
    if (!name?.startsWith(node.textContent.trim()[0]) || lines.join().includes("…")) return;
    lines.forEach((line, place) => {
      const text = Object.assign(cut.cloneNode(), { textContent: line });
      const size = Math.min(radius / 4, (3.1 * radius) / line.length);
      text.setAttribute("font-size", size);
      text.setAttribute("y", (place + 0.8 - lines.length / 2) * (radius / 4));
      drawn[0].before(text);
    });
    for (const text of drawn) text.remove();
  }

  // What the React components around an element hold, from the nearest outwards.
  function around(element, read) {
    const key = Object.keys(element).find((name) => /^__react(Fiber|InternalInstance)/.test(name));
    for (let fiber = element[key]; fiber; fiber = fiber.return) if (read(fiber)) return read(fiber);
  }

  // Moves a node off the arrows between two others, where it would seem to have played them.
  function stepAside(node, { nodeA: a, nodeB: b, relationships }) {
    const dx = b.x - a.x, dy = b.y - a.y, length = Math.hypot(dx, dy);
    const along = ((node.x - a.x) * dx + (node.y - a.y) * dy) / length ** 2;
    if (node === a || node === b || !(along > 0 && along < 1)) return false;
    const across = ((node.y - a.y) * dx - (node.x - a.x) * dy) / length;
    // Browser fans out a pair's arrows by 30 degrees each, up to 150 in all.
    const fan = (Math.min(relationships.length - 1, 5) * Math.PI) / 12;
    const bulge = 2 * along * (1 - along) * (length + a.radius + b.radius) * Math.tan(fan / 2);
    const lack = node.radius + CLEARANCE + bulge - Math.abs(across);
    if (lack <= 0) return false;
    const step = ((across < 0 ? -1 : 1) * (lack + 1)) / 2 / length;
    for (const [moved, share] of [[node, 1], [a, along - 1], [b, -along]]) {
      moved.x -= dy * step * share;
      moved.y += dx * step * share;
    }
    return true;
  }

  function stepApart(a, b) {
    const dx = b.x - a.x, dy = b.y - a.y, length = Math.hypot(dx, dy);
    const step = (a.radius + b.radius + 3 * CLEARANCE - length) / 2 / length;
    if (!length || step <= 0.01) return false;
    [a.x, a.y, b.x, b.y] = [a.x - dx * step, a.y - dy * step, b.x + dx * step, b.y + dy * step];
    return true;
  }

  function clearArrows(graph) {
    const nodes = graph.nodes(), pairs = graph.groupedRelationships();
    const start = nodes.map(({ x, y }) => ({ x, y }));
    if (pairs.length > 3 * nodes.length) { // where most have met, a ring needs the least room
      nodes.forEach((node, place) => {
        const angle = (2 * Math.PI * place) / nodes.length, radius = 50 * nodes.length;
        [node.x, node.y] = [radius * Math.sin(angle), -radius * Math.cos(angle)];
      });
    }
    for (let left = MOST_STEPS; left > 0; left -= nodes.length * (nodes.length + pairs.length) + 1000) {
      let moved = false;
      for (const node of nodes) {
        for (const pair of pairs) moved = stepAside(node, pair) || moved;
        for (const other of nodes) moved = stepApart(node, other) || moved;
      }
      if (!moved) return;
      for (const node of nodes) [node.x, node.y] = [node.x * GROWTH, node.y * GROWTH];
    }
    nodes.forEach((node, place) => Object.assign(node, start[place])); // too dense to be cleared
  }

  function dress(layer) {
    const svg = layer.ownerSVGElement, frame = svg.closest("[data-testid=frame]");
    const picture = around(svg, (fiber) => fiber.stateNode?.visualization);
    if (!picture) return;
    layer.classList.add("dressed");
    // An arrow that still crosses a node is then seen to pass over it.
    layer.parentElement.querySelector(".layer.relationships").before(layer);
    picture.forceSimulation.simulation.on("end.graphrank", function () {
      this.on("end.graphrank", null); // later on, nodes stay where the user drags them
      clearArrows(picture.graph);
      picture.render();
      picture.zoomToFitViewport();
      svg.classList.add("settled");
    });

    const [first] = around(svg, (fiber) => fiber.memoizedProps?.result?.records) ?? [];
    const said = ["note", "shows"].filter((key) => first?.has(key)).map((key) => first.get(key));
    const caption = Object.assign(document.createElement("p"), { className: "graphrank-caption" });
    const say = (...more) => (caption.textContent = [...said, ...more].filter(Boolean).join("\n"));
    svg.after(caption);
    say();
    layer.addEventListener("click", ({ target }) => {
      say(...scoresOf(target.closest("g.node").__data__.propertyMap));
      const opener = frame.querySelector("[aria-label^=Expand][aria-label*=properties]");
      if (svg.clientWidth > 2 * caption.clientWidth) opener?.click(); // or else it hides the rest
    }, true);
  }

  // The panel goes by the alphabet, which puts the default method out of sight.
  function scoresOf(node) {
    const methods = Object.keys(node).filter((key) => `${key}_rank` in node || `${key}_sd` in node);
    const rank = (key) => (node[`${key}_rank`] ? `, rank ${node[`${key}_rank`]}` : "");
    const scores = methods.sort().map((key) => `${key} ${Number(node[key]).toPrecision(3)}${rank(key)}`);
    return scores.length ? [`\n${node.name}`, ...scores] : [];
  }

  new MutationObserver(() => {
    for (const text of document.querySelectorAll("g.node text.caption:last-of-type")) {
      if (text.textContent.endsWith("…")) restoreCaption(text);
    }
    document.querySelectorAll("g.layer.nodes:not(.dressed)").forEach(dress);
  }).observe(document.body, { childList: true, subtree: true });

  document.head.appendChild(document.createElement("style")).textContent = `
    .graphrank-caption:not(:empty) { position: absolute; left: 0; top: 0; width: 260px; margin: 6px;
      padding: 4px 8px; border-radius: 4px; font-size: 13px; line-height: 1.3; white-space: pre-line;
      color: #1B1F27; background: #FFF4CEE6; pointer-events: none; }
    .graphrank-waiting [data-testid=activeEditor] { height: 0; overflow: hidden; }`;

  const appearing = (selector, fits = () => true) =>
    new Promise((resolve) => {
      const look = () => {
        const found = [...document.querySelectorAll(selector)].find(fits);
        if (!found) return;
        watcher.disconnect();
        resolve(found);
      };
      const watcher = new MutationObserver(look);
      watcher.observe(document.body, { childList: true, subtree: true });
      look();
    });

  // As `literal` of core/query_library.py, for a value that the address gives.
  function literal(text, usual) {
    if (typeof usual === "number") return /^[0-9]{1,9}$/.test(text) ? text : usual;
    if ((text ??= usual) === null) return "null";
    const code = (one) => `\\u${one.charCodeAt().toString(16).padStart(4, "0")}`;
    return `'${text.replace(/[\\']/g, "\\$&").replace(/[&#%\p{Cc}\u2028\u2029]/gu, code)}'`;
  }

  async function showView({ cypher, defaults }, asked) {
    const filled = cypher.replace(/\$(\w+)/g, (_, name) => literal(asked.get(name), defaults[name]));
    const short = location.href, long = `?dbms=${asked.get("dbms")}&db=neo4j&cmd=edit&arg=`;
    history.replaceState(null, "", long + encodeURIComponent(filled));
    document.body.classList.add("graphrank-waiting"); // the query would push the sign-in away
    await appearing("[data-testid=frame]");
    history.replaceState(null, "", short);
    await appearing("[data-testid=frame]", (frame) => frame.textContent.includes("You are connected"));
    document.querySelector("[data-testid=editor-Run]").click();
    document.body.classList.remove("graphrank-waiting");
    const frame = (await appearing("[data-testid=frame] g.node")).closest("[data-testid=frame]");
    frame.querySelector("[title=Fullscreen]").click();
    frame.querySelector("[aria-label^=Collapse][aria-label*=properties]")?.click();
  }

  // Any site can link here, so nothing runs unasked but our own read-only views.
  const asked = new URLSearchParams(location.search);
  if (Object.hasOwn(GRAPHRANK.views, asked.get("draw")) && /^bolt:\/\/[\w@.:]+$/.test(asked.get("dbms"))) {
    showView(GRAPHRANK.views[asked.get("draw")], asked);
  }
}
