"""Finding the columns of a table that tell who won."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations

from graphrank.reading import headings as h
from graphrank.reading.evidence import CLEAR, ENOUGH, HEADED, Column, Outcome, Reading, sign_of
from graphrank.reading.layout import RESULTS, SIDES
from graphrank.reading.sheet import HEAD
from graphrank.reading.values import FLAG_WORDS

BEYOND_CHANCE = 5  # rows on which two columns must agree
# What a win and a loss, or a draw, earn in a league.
AWARDS = [{("0", "3"), ("1", "1")}, {("0", "2"), ("1", "1")}]


def possible_outcomes(reading: Reading, twins: Sequence[dict[str, list[int]]]) -> Iterator[Outcome]:
    """All that may tell the result: two numbers, a cell of two, sets, a word, or a name."""
    roles, free = reading.roles, reading.free
    at = {column.place: column for column in free if not column.is_scores}
    both = {rest: [own[0], twins[1][rest][0]] for rest, own in twins[0].items() if rest in twins[1]}
    pairs = {rest: [at[a], at[b]] for rest, (a, b) in both.items() if a != b and {a, b} <= {*at}}
    alone = [column for column in free if not any(column in pair for pair in pairs.values())]
    sets = _sets(pairs, alone)
    if sets:
        yield Outcome(2 + ENOUGH, {"score": sets}, [])
    marked: list[Outcome] = []
    for rest, (first, second) in pairs.items():
        if first not in sets:
            marked += _two_numbers(reading, rest, first, second, 2)
    yield from marked
    # Numbers without the sides' marks go in the order of the sides, if alike or side by side.
    between = [side.place for side in reading.sides]
    settled = any(each.is_score and each.points > HEADED for each in marked)
    numbers = [] if settled else [c for c in alone if c.is_numeric or not c.values]
    for one, other in combinations(numbers[:99], 2):
        stems = {re.sub(r"(duplicated0|[12])$", "", h.bare(c.key)) for c in (one, other)}
        first, second = (one, other) if between[0] < between[1] else (other, one)
        if len(stems) == 1 and all(stems):
            yield from _two_numbers(reading, stems.pop(), first, second, 2)
        elif {*range(one.place + 1, other.place)} <= {*between}:
            # Only the user knows whose home_score is, beside sides that are headed otherwise.
            lead = h.marks_of(one.key, other.key, reading.marks).lead
            points = CLEAR - HEADED * (lead not in (reading.lead, "either"))
            yield from _two_numbers(reading, f"{one.key}+{other.key}", first, second, points)
    for column in (column for column in alone if column not in sets):
        points, hinted = 2 + h.hint(column.key), bool(re.search(h.OF_WINNERS, column.key))
        if column.is_scores and (len(column.values) > 1 or points > 2 or not column.cells[1:]):
            yield Outcome(points, {"score": [column]}, column.signs)
        elif column.mostly(h.VERDICT + "|[ha]" * (reading.lead == "home"), 1) and any(column.signs):
            yield Outcome(points + ENOUGH * hinted, {"result": [column]}, column.signs)
        elif (hinted or column.is_names) and len({*(sides := reading.called(column)).values()}) > 1:
            signs = [{"first": 1, "second": -1}.get(sides.get(cell, "")) for cell in column.cells]
            yield Outcome(h.of_a_winner(column.key), {"victor": [column]}, signs)
        elif hinted and column.key and column.mostly(r"[012](\.0)?", 1):
            yield Outcome(CLEAR, {"victor": [column]}, column.signs)
        elif points > ENOUGH and (column.mostly(h.TOTO, 1) or not column.values):
            yield Outcome(CLEAR, {"result": [column]}, column.signs)
        elif 1 < len(column.values) < 4 and column.values <= {*FLAG_WORDS, "2", "-1", "0.5"}:
            yield Outcome(0, {"result": [column]}, column.signs)
    yield from winner_columns(alone, *([*roles[s], *roles.get(f"{s}_id", [])] for s in SIDES))


def _sets(pairs: Mapping[str, list[Column]], alone: Sequence[Column]) -> list[Column]:
    """A match's sets, each in one column or two, and the tie-break that follows an even number."""
    sets = [c for c in alone if re.fullmatch(h.SET, c.key) and not c.is_numeric]
    numbered = [c for c in alone if re.fullmatch(r"\D+[1-7]", c.key) and c.is_scores]
    if not sets and numbered[1:] and all(0 not in c.signs and h.hint(c.key) >= 0 for c in numbered):
        sets = numbered  # unlike periods, they are never level
    for after in (c for c in alone if len(sets) in (2, 4) and c.place == sets[-1].place + 1):
        if re.search(h.TIE_BREAK, after.key) or (after.mostly(h.PAIRED) and "" in after.cells):
            return [*sets, after]
    rests = [rest for rest in sorted(pairs) if re.fullmatch(h.SET, rest)]
    rests += [rest for rest in pairs if len(rests) in (2, 4) and re.search(h.TIE_BREAK, rest)][:1]
    return sets or [column for rest in rests for column in pairs[rest]]


def _two_numbers(
    reading: Reading, stem: str, first: Column, second: Column, points: float
) -> Iterator[Outcome]:
    """A column for each side: its score, its league points, or a flag for its win."""
    signs = list(map(sign_of, first.numbers, second.numbers))
    scores, won = ({f"first_{r}": [first], f"second_{r}": [second]} for r in ("score", "won"))
    rows = zip(first.cells, second.cells, strict=True)
    seen = {tuple(sorted(cell.removesuffix(".0") for cell in row)) for row in rows if all(row)}
    usual, earned = h.OF_A_SIDE["score"].split(), re.search("points|pts|pun[kt]", stem)
    form = r"\d[^-:]*" if h.hint(stem) > 0 else r"\d{1,3}(\.0)?"
    flags = first.values | second.values <= FLAG_WORDS
    if flags and stem.endswith(tuple(h.OF_A_SIDE["won"].split())):
        yield Outcome(HEADED, won, signs)
    elif earned and seen and set().union(*seen) <= {*"012345"}:  # they yield to any other score
        yield Outcome(ENOUGH - 0.5, won if seen in AWARDS else scores, signs)
    elif stem in usual and (stem[1:] or not (first.is_names or first.mostly(r"\d{4,}"))):
        yield Outcome(HEADED + 2 - usual.index(stem) / 100 - (seen in AWARDS), scores, signs)
    elif (first.mostly(form) and second.mostly(form)) or (h.hint(stem) > 0 and not first.values):
        small, large = sorted(sum(filter(None, c.numbers)) for c in (first, second))
        varied = all(map(Column.varies_like_a_score, (first, second), reading.sides))
        points += h.hint(stem) + 2 * (not stem) - 2 * (not varied or large > 3 * small + 10)
        yield Outcome(points - (not first.mostly(r"\d+(\.[05])?")) / 2, scores, signs)


def winner_columns(
    columns: Sequence[Column], firsts: Sequence[Column], seconds: Sequence[Column]
) -> Iterator[Outcome]:
    """A winner is always one of its row's sides, by name or id, but for a few words for draws."""
    names = set().union(*(side.values for side in (*firsts, *seconds)))
    others = (column for column in columns if column not in (*firsts, *seconds))
    for column in (column for column in others if len({*column.subjects} - names) < 5):
        signs = [
            sign_of(*(any(s.cells[row] == cell != "" for s in side) for side in (firsts, seconds)))
            for row, cell in enumerate(column.subjects)
        ]
        strays = names & {c for c, sign in zip(column.subjects, signs, strict=True) if not sign}
        points = h.of_a_winner(column.key)
        if ({1, -1} <= {*signs} or (points > 2 and any(signs))) and not strays:
            if re.search(h.OF_LOSERS, column.key):
                yield Outcome(points - CLEAR, {"lost": [column]}, [s and -s for s in signs])
            else:
                yield Outcome(points, {"victor": [column]}, signs)


def choose_outcomes(
    reading: Reading, found: Iterable[Outcome], *, told: bool
) -> tuple[list[Outcome], list[Outcome]]:
    """The outcomes to read beside the reading's roles or, if none is clear, those to ask about."""
    outcomes = [Outcome(HEADED, {}, [1] * HEAD)] if reading.lead == "winner" else []
    for role, [column] in (
        (role, reading.roles[role]) for role in RESULTS if role in reading.roles
    ):
        if told or role != "result" or any(column.signs) or not column.is_names:
            kind = "score" if column.is_scores else role
            outcomes.append(Outcome(HEADED, {kind: []}, column.signs))
    outcomes += [each for each in found if not told or each.points >= HEADED]

    def weighed(outcome: Outcome) -> Outcome:
        """A score and a verdict that always agree bear each other out."""
        others = (other for other in outcomes if other.is_score != outcome.is_score)
        least = 1 if outcome.points > 2 else BEYOND_CHANCE
        backed = outcome.points > 0 and any(outcome.agrees(o, least) for o in others)
        return outcome._replace(points=outcome.points + (2 + CLEAR) * backed)

    ranked = sorted(map(weighed, outcomes), key=lambda o: (-o.points, o.signs.count(None)))
    for best in ranked[:1]:
        alike = [each for each in ranked if each.is_score == best.is_score]
        others = [each for each in ranked if each.is_score != best.is_score]
        rivals = [each for each in alike if not best.covers(each)]
        rivals += [each for each in others if not each.agrees(best, 0)]
        tied = best.points < HEADED and any(each.points > best.points - CLEAR for each in rivals)
        if best.points >= CLEAR and not tied:
            chosen = [best, *(each for each in others[:1] if each.points >= 2 + ENOUGH)]
            return [outcome for outcome in chosen if all(outcome.roles.values())], []
    return [], ranked
