// One page takes the place of another: in a report when a link is followed, and on a served page
// when its slower parts are ready or the results change.
const SECONDS_BETWEEN_LOOKS = 1, SECONDS_FOR_A_LOOK = 10;
let memory = {}, drawings = [];
document.documentElement.classList.add("scripted");

// Without its style, which the security policy would refuse in a copy.
const parsed = (text) => new DOMParser().parseFromString(text.replace(/<style>.*?<\/style>/s, ""), "text/html");
const draw = () => drawings.forEach((each) => each?.());

function furnish() {
  const kept = (key) => (memory[key] ??= {});
  drawings = [...document.querySelectorAll("main section[id]")].map((card) => {
    card.querySelectorAll("table").forEach((table, at) => equip(table, kept(`${card.id} ${at}`)));
    return CARDS[card.id]?.(card, JSON.parse(card.querySelector("script").textContent), kept(card.id));
  });
  draw();
}

// The search and any form are not parts, so what the reader is typing stays.
function show(page) {
  const focused = document.activeElement, top = scrollY;
  document.title = page.title;
  for (const part of page.querySelectorAll("[data-part]")) {
    const old = document.getElementById(part.id);
    if (part.id === "main" || old?.innerHTML !== part.innerHTML) old?.replaceWith(part);
  }
  furnish();
  if (!focused.isConnected) [...document.querySelectorAll("a, button")].find((each) => each.isEqualNode(focused))?.focus({ preventScroll: true });
  scrollTo(0, top);
}

async function unpacked(address) {
  const pack = document.querySelector(`[data-pages~="${CSS.escape(address)}"]`);
  if (!pack) return unpacked("#");
  const bytes = Uint8Array.from(atob(pack.textContent), (letter) => letter.charCodeAt(0));
  pack.pages ??= new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  return (await pack.pages)[address];
}

async function turnPage() {
  const { hash } = location, [text, pieces] = await Promise.all([`#${hash.split("#")[1] ?? ""}`, "#pieces"].map(unpacked));
  if (hash !== location.hash) return;
  memory = history.state?.memory ?? {};
  show(parsed(text.replace(/<!--(\d+)-->/g, (_, number) => pieces[number])));
  resetMenus();
  document.querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, history.state?.top ?? 0);
}

async function fetched(address, options) {
  const answer = await fetch(address, options);
  if (answer.status > 404) throw new Error(answer.statusText);
  return answer.text();
}

// A page's slower parts follow one by one. A renewed page is shown only once it is whole.
async function complete(page) {
  for (let sequel; (sequel = page.getElementById("sequel")); ) {
    const next = await fetched(sequel.getAttribute("href")).then(parsed, () => null);
    if (!next) {
      sequel.textContent = "Some parts could not be worked out. Try again";
      break;
    }
    if (page === document) show(next);
    else page = next;
  }
  if (page !== document) show(page);
}

async function follow(status) {
  const look = `${document.documentElement.dataset.root}status${location.search}`;
  let answered = new Date();
  const tell = (words) => status.textContent !== words && (status.textContent = words);
  const first = complete(document);
  for (;;) {
    await new Promise((wake) => setTimeout(wake, 1000 * SECONDS_BETWEEN_LOOKS));
    if (document.hidden) continue;
    try {
      const { version, notice } = JSON.parse(await fetched(look, { signal: AbortSignal.timeout(1000 * SECONDS_FOR_A_LOOK) }));
      tell(notice);
      if (version !== status.dataset.version) {
        await first;
        await complete(parsed(await fetched(location.href)));
        status.dataset.version = version;
      }
      answered = new Date();
    } catch {
      tell(`The server is not answering. These are the results as they stood at ${answered.toLocaleString("en-GB")}.`);
    }
  }
}

function resetMenus() {
  for (const option of document.querySelectorAll("[data-menu] option")) option.selected = option.defaultSelected;
}

addEventListener("DOMContentLoaded", () => {
  const status = document.getElementById("status"), search = document.getElementById("search");
  let width = innerWidth;
  furnish();
  if (search) offerSearch(search, status ? fetched : unpacked);
  addEventListener("change", ({ target }) => target.matches("[data-menu]") && location.assign(target.value));
  addEventListener("pageshow", resetMenus);
  addEventListener("resize", () => width !== (width = innerWidth) && draw());
  if (status) return follow(status);
  // Back returns to a report's page as it was left.
  history.scrollRestoration = "manual";
  addEventListener("click", ({ target }) => target.closest("a") && history.replaceState({ top: scrollY, memory }, ""));
  addEventListener("hashchange", turnPage);
  if (location.hash) turnPage();
});
