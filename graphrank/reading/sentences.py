"""Games told in a phrase: `Ash 3-1 Birch`, `Ash def. Birch 11-7`, `Ash @ Birch`, `Ash 3, Birch 1`.

A phrase is only cut into its parts here. What the score means is read as in any table.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

LONGEST = 300
DASH = "[-\u2013\u2014\u2212]"
AMOUNT = r"(?:1/2|\d{0,2}½|(?!0\d)\d{1,3}(?:\.\d+)?)"
PAIR = rf"{AMOUNT} ?(?:{DASH}|:|x) ?{AMOUNT}"
MARK = r"(?:\d?OT|SO|AET|aet|a\.e\.t\.?|pens?\.?|n\.[VE]\.|i\.E\.|ret\.?|RET)"
# In brackets, "(FL)" is part of a name, but "(1-0)", "(OT)" and "(forfeit)" are not.
ASIDE = rf"(?:[(\[](?:{MARK}|{PAIR}[^()]*|[a-z][^()]*)[)\]]|{MARK}|w/o|P-P|-:-)"
SCORE = rf"(?<!\S){PAIR}(?:\(\d+\))?(?:,? ?{ASIDE}|,? {PAIR}(?:\(\d+\))?)*(?!\S)"
TAIL = rf"(?:[,:]| {DASH})? (?=[(\[]?{PAIR}(?![^\s,()\]])|{ASIDE}$|(?:by|via) )"
ANY_SCORE = rf"(?<![\w/:-]){PAIR}(?![\d/:-])"
OWN_SCORE = rf"(.+?):? (?:\d+\.\d+ )?\(?({AMOUNT})\)?"
SEED = r"(?<!\S)(?:\[\w{1,3}\]|\((?:\d\d?|Q|WC|LL)\)) (?=[A-Z])"
# Verbs are in lower case, for Beat and D. are also parts of names.
LINKS = {
    "L": r"def(?:eated|\.)? by|lost(?: to)?|loses to|<",
    "W": r"def\.?|Def\.|DEF\.?|defeat(?:s|ed)?|d\.?|beats?|bt\.?|Defeated|BEAT"
    r"|won (?:against|vs\.?)|over|>",
    "D": r"(?:drew|draws?|tie[ds])(?: with)?|=",
    "away": r"@|at",
    "versus": r"(?i:vs\.?|versus)|gegen|contr[ea]|v\.?|P-P|-:-",
    "dash": f"{DASH}|x|:",
}
LINK = {kind: f" (?:{words}) " for kind, words in LINKS.items()}
BETWEEN_SCORES = rf"(?<=[\d)])(?:[,;]| (?:{'|'.join(LINKS.values())})) "


class Told(NamedTuple):
    first: str
    second: str
    link: str  # a key of LINKS; W, L and D are the first side's result
    score: str | None = None

    @property
    def result(self) -> str | None:
        """As a table's cell would have it, such as W 3-1; None for a game still to come."""
        word = self.link if self.link in ("W", "L", "D") else ""
        return f"{word} {self.score or ''}".strip() or None


def read_phrases(phrases: Iterable[str], *, tight: bool = False) -> dict[str, Told]:
    """The game in each phrase that has exactly one reading. With `tight`, a column in which most
    cells have no reading may part its sides by a bare hyphen."""
    spaced = {
        text: re.sub(SEED, "", " ".join(text.split()))
        for text in set(phrases)
        if len(text) <= LONGEST
    }
    # Names may end in numbers, as in "Hannover 96 - Mainz 05". Scores do so in most phrases.
    scored = {text: _with_own_scores(phrase) for text, phrase in spaced.items()}
    found = {text: told for text, told in scored.items() if told}
    found = found if 2 * len(found) > len(spaced) else {}
    readings = {text: _readings(phrase) for text, phrase in spaced.items() if text not in found}
    if tight and 2 * (len(found) + sum(map(bool, readings.values()))) < len(spaced):
        readings = {
            text: ways or _cut(spaced[text], "dash", DASH) for text, ways in readings.items()
        }
    found |= {text: ways[0] for text, ways in readings.items() if len(ways) == 1}
    known = {name for told in found.values() for name in told[:2]}
    # In "Elm - Upper - Ash", the other phrases show where the first name ends.
    for text, ways in readings.items():
        if len(likely := [told for told in ways if known & {told.first, told.second}]) == 1:
            found[text] = likely[0]
    return found


def _readings(phrase: str) -> list[Told]:
    for kind, link in LINK.items():
        if kind == "dash" and (middle := _with_score_between(phrase)):
            return [middle]
        if ways := _cut(phrase, kind, link):
            return ways
    return []


def _cut(phrase: str, kind: str, link: str) -> list[Told]:
    ways = []
    for cut in re.finditer(link, phrase):
        first, (second, score) = phrase[: cut.start()].strip(), _tail(phrase[cut.end() :])
        if _is_name(first) and _is_name(second):
            ways.append(_oriented(Told(first, second, kind, score)))
    return ways


def _tail(text: str) -> tuple[str, str | None]:
    """A name, and the score or remark that follows it. What follows "@" is the ground."""
    game, _, ground = text.partition(" @ ")
    text = (text if re.search(ANY_SCORE, ground) else game).strip()
    if not (cut := re.search(TAIL, text)):
        return text, None
    rest = re.sub("^(by|via) ", "", text[cut.end() :])
    if re.search(r"\d[^(\[]* [A-Z][a-z]{2}", rest):
        return text, None  # a name follows the score, as it would in a second game
    return text[: cut.start()], re.sub(r"^[(\[]([^][()]*)[)\]]$", r"\1", rest)


def _with_score_between(phrase: str) -> Told | None:
    if not (score := re.search(SCORE, phrase)):
        return None
    first = phrase[: score.start()].strip()
    second, more = _tail(phrase[score.end() :])
    scored_again = re.match(PAIR, more or "") and "(" not in phrase
    if scored_again or not (_is_name(first) and _is_name(second)):
        return None
    if re.search(LINK["dash"], first) and re.search(r"\d [-\u2013] \d", score[0]):
        return None  # "Ash - Birch 96 - 1 Cedar" could be cut anywhere
    return Told(first, second, "dash", f"{score[0]} ({more})" if more else score[0])


def _with_own_scores(phrase: str) -> Told | None:
    phrase, more = _tail(phrase.replace(" @ ", " at ", 1))
    if re.search(ANY_SCORE, phrase) or re.match(PAIR, more or ""):
        return None
    ways = []
    for cut in list(re.finditer(BETWEEN_SCORES, phrase)) or re.finditer(r"(?<=\d) ", phrase):
        one, two = (
            re.fullmatch(OWN_SCORE, part) for part in (phrase[: cut.start()], phrase[cut.end() :])
        )
        if one and two and _is_name(one[1]) and _is_name(two[1]):
            kind = next((kind for kind, link in LINK.items() if re.fullmatch(link, cut[0])), "dash")
            score = f"{one[2]}-{two[2]}" + f" ({more})" * bool(more)
            ways.append(Told(one[1], two[1], kind, score))
    return ways[0] if len(ways) == 1 else None


def _oriented(told: Told) -> Told:
    """People write both "lost to Birch 1-3" and "lost to Birch 3-1"."""
    pair = re.fullmatch(rf"(\d+) ?{DASH} ?(\d+)", told.score or "")
    if told.link == "L" and pair and int(pair[1]) > int(pair[2]):
        return told._replace(score=f"{pair[2]}-{pair[1]}")
    return told


def _is_name(text: str) -> bool:
    """It has a letter, and holds no score, no second game and no remark."""
    strays = re.search(ANY_SCORE, text) or re.search(
        r"[,;] [a-z]|[;:|@]|[,:]$|^[,(]|\d,|\d \d+$", text
    )
    linked = any(re.search(LINK[kind], text) for kind in ("W", "L", "D", "versus"))
    return any(map(str.isalpha, text)) and not strays and not linked
