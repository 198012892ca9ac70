CARDS.links = (card, { names, components, pairs }, kept) => {
  const [first, second] = card.querySelectorAll("select"), body = card.querySelector(".heat-map tbody");

  function verdict(a, b) {
    if (a === b) return ["Choose two that differ.", ""];
    const [stronger, weaker] = `${b} ${a}` in pairs ? [b, a] : [a, b];
    const pair = pairs[`${stronger} ${weaker}`]; // among very many, those that never met are not kept
    const [games, record, gap] = pair ?? [0];
    const met = `${names[a]} and ${names[b]} ` +
      (games ? `met ${games === 1 ? "once" : `${games} times`}, and ${names[stronger]} went ${record}.` : "never met.");
    if (pair ? gap === null : components[a] !== components[b]) {
      const why = components[a] === components[b] ? "One has nobody with a rating." : `No chain of results joins ${games ? "most of their members" : "them"}.`;
      return ["They cannot be compared.", `${met} ${why}`];
    }
    const lead = pair ? `In mean rating, ${names[stronger]} leads by ${gap}.` : "";
    return [games ? "They can be compared." : "They can be compared only through other opponents.", `${met} ${lead}`];
  }

  function tell() {
    kept.pair = [first.selectedIndex, second.selectedIndex];
    const [lead, rest] = verdict(...kept.pair);
    card.querySelector(".verdict").replaceChildren(html("strong", {}, lead), " ", rest);
    body.querySelector("[aria-current]")?.removeAttribute("aria-current");
    body.rows[first.selectedIndex]?.cells[second.selectedIndex + 1]?.setAttribute("aria-current", true);
  }

  card.addEventListener("change", tell);
  body.addEventListener("click", ({ target }) => {
    if (!target.matches("td[class]")) return;
    first.selectedIndex = target.parentElement.sectionRowIndex;
    second.selectedIndex = target.cellIndex - 1;
    tell();
    card.querySelector(".verdict").scrollIntoView({ block: "nearest" });
  });
  [first.selectedIndex, second.selectedIndex] = kept.pair ?? [0, 1];
  return tell;
};
