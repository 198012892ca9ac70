// Finding anything on the site. Every match is offered, as only the reader knows which is meant.
const MOST_FOUND = 50, MOST_GUESSES = 5, LEAST_LIKENESS = 0.55;
// Letters that Unicode does not take apart into a plain letter and an accent, and numbers in names.
const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };
const NUMBERS = { eight: "8", ten: "10", twelve: "12" };

const folded = (text) =>
  text.normalize("NFKD").toLowerCase()
    .replace(/[\p{M}'‘’ʼʻ`.]/gu, "")
    .replace(/\P{ASCII}/gu, (letter) => PLAIN[letter] ?? letter)
    .replace(/[\s\p{Pd}_,()]+/gu, " ").trim();
const inDigits = (text) => text.replace(/\b(eight|ten|twelve)\b/g, (word) => NUMBERS[word]);

// The share of their pairs of letters that two texts have in common.
function likeness(a, b) {
  const [ours, theirs] = [a, b].map((text) => new Set(upTo(text.length + 1).map((at) => ` ${text} `.slice(at, at + 2))));
  return (2 * [...ours].filter((pair) => theirs.has(pair)).length) / (ours.size + theirs.size);
}

// Whole names come first, then those that start a word, then the rest. Failing all, the most alike.
function matches(entries, text) {
  const wanted = folded(text), words = wanted.split(" ");
  const found = entries.flatMap((entry) => {
    const isWhole = inDigits(entry.key) === inDigits(wanted) || entry.key.startsWith(`${wanted} `) && entry.name.endsWith(")");
    if (!isWhole && !words.every((word) => entry.all.includes(word))) return [];
    return { ...entry, fit: isWhole ? 0 : ` ${entry.key}`.includes(` ${wanted}`) ? 1 : 2 };
  });
  if (found.length) return found.sort((a, b) => a.fit - b.fit);
  const guesses = entries.map((entry) => ({ ...entry, like: likeness(wanted, entry.key) }));
  return guesses.filter(({ like }) => like >= LEAST_LIKENESS).sort((a, b) => b.like - a.like).slice(0, MOST_GUESSES);
}

function offerSearch(input, load) {
  const box = document.getElementById("found"), [status, list] = box.children;
  let source, entries, found = [];

  async function offer() {
    const address = document.querySelector("[data-names]").dataset.names;
    const version = address + document.getElementById("status")?.dataset.version;
    if (version !== source) {
      source = version;
      entries = load(address).then(JSON.parse).then((all) => all.map(([name, about, address]) =>
        ({ name, about, address, key: folded(name), all: folded(`${name} ${about.replace(/(#\d+|Not ranked) · [\d-]+$/, "")}`) })));
    }
    const all = await entries.catch(() => (source = null));
    found = all && folded(input.value) ? matches(all, input.value) : [];
    box.hidden = !input.value.trim();
    list.replaceChildren(...found.slice(0, MOST_FOUND).map(({ name, about, address }) =>
      html("li", {}, html("a", { href: address?.replace(/^\.\//, document.documentElement.dataset.root) ?? null }, html("b", {}, name), " ", html("small", {}, about)))));
    status.textContent = !all ? "The search cannot be reached." : !found.length ? "Nothing matches."
      : found[0].like ? "Did you mean:"
      : found.length > MOST_FOUND ? `The first ${MOST_FOUND} of ${found.length}. Add a word to see others.`
      : `${found.length} found.`;
  }

  for (const event of ["input", "focus", "click"]) input.addEventListener(event, offer);
  list.addEventListener("click", () => ([input.value, box.hidden] = ["", true]));
  input.parentElement.addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key], entered = event.key === "Enter" && event.target === input;
    if (event.key === "Escape") [input.value, box.hidden] = ["", true];
    if (!step && !entered) return;
    event.preventDefault();
    if (event.target === input) await offer();
    const stops = [input, ...list.querySelectorAll("a[href]")];
    stops[stops.indexOf(event.target) + (step ?? 1)]?.focus();
    if (entered && (found.length === 1 || (found[0]?.fit === 0 && found[1].fit > 0))) stops[1]?.click();
  });
  for (const event of ["pointerdown", "focusin"]) {
    addEventListener(event, ({ target }) => input.parentElement.contains(target) || (box.hidden = true));
  }
  if (input.value) offer();
}
