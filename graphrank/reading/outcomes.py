"""Who won, by what score and how, from whichever columns tell it."""

from collections import defaultdict

import polars as pl

from graphrank.core.errors import Answer, Undecided
from graphrank.core.games import DOUBLE_FORFEIT, optional
from graphrank.core.notes import inform
from graphrank.reading.draft import WORD, Draft
from graphrank.reading.headings import NOUNS
from graphrank.reading.layout import RESULTS, SCORES, SIDES
from graphrank.reading.scores import EXTRA_TIME, PENALTIES, one_score, read_scores, win_type
from graphrank.reading.values import FALSE, TRUE, lookup, number, word, worded

NOT_PLAYED = (
    r"^([\d:.]+ ?[ap]\.?m( \w+)?|\d\d?h(\d\d)?|"
    r"\*|vs?|[-\u2013?x_] ?[-:\u2013] ?[-\u2013?x_]|p(-p|pd)?|tb[ad]|n[scpr]|n/r|pst|sch|canc"
    r"|timed|live|void|(match |game |status_)?(postp|cancel|sched|aband|suspend|unplayed"
    r"|ddq|double.?d|upcoming|future|pending|preview|not.?(started|played)|in.?(progress|play)"
    r"|no.?(result|contest)).*)$"
)
DRAWS = "d t x draw drawn drew tie tied tie_(bothbad) both_bad drew_with empate remis nul"
DRAWS += " match_drawn match_tied"
WINS = "w win won wins winner victory otw sow w-wo w/ot beat beats bt defeated defeats >"
LOSSES = "l loss lost lose loser defeat otl sol l-wo l/ot lost_to loses_to def._by defeated_by <"
# What a side is called in a result column, less a noun such as team. A is away, or else side A.
FIRST, SECOND = "first left white red p1", "second right black blue p2"
HOME, AWAY = "first h home home_win hw", "second a away away_win aw visitor"
EARNED = dict.fromkeys([*FALSE, *LOSSES.split()], 0)
EARNED |= dict.fromkeys([*TRUE, *WINS.split(), *DRAWS.split()], 1)
UNRATED = ["FOR", "INJ", "DQ", "DEF", DOUBLE_FORFEIT]
TIMED = ["FALL", "TF", "INJ"]
Told = dict[str, pl.Series]


def read_outcomes(draft: Draft) -> pl.DataFrame:
    """Per row: `sign` (1 if the first side won, 0 for a draw, -1; null if unplayed), both sides'
    scores, and `margin`, `share`, `result` and `rated` where the listing tells them."""
    told: dict[str, list[pl.Series]] = defaultdict(list)

    def tell(**columns: pl.Series) -> None:
        """The first column to tell a fact holds, but `score` outranks a score under `result`."""
        for name, column in columns.items():
            if column.count():
                told[name].insert(0 if name in SCORES else len(told[name]), column)

    scored = "first_score" in draft
    if scored:
        first, second = draft.numbers(*SCORES, noun="score", read=one_score, none=NOT_PLAYED)
        draft.refuse(first.is_null() != second.is_null(), "only one side has a score")
        tell(first_score=first, second_score=second)
    if "first_won" in draft:  # flags, or league points
        amount = number(WORD).fill_null(lookup(WORD, EARNED, pl.Float64))
        first, second = (draft.read(f"{s}_won", amount, "is no flag").fill_null(0) for s in SIDES)
        tell(sign=pl.select(pl.when(first + second > 0).then((first - second).sign())).to_series())
    ending = pl.when(win_type(WORD).is_in([*UNRATED, "RET"])).then(win_type(WORD))
    unplayed = WORD.str.contains(NOT_PLAYED)
    overtime = (
        pl.when(WORD.str.contains(rf"(^|[ /(])({PENALTIES})\)?$")).then(pl.lit("SO"))
        .when(WORD.str.contains(rf"(^|[ /(])({EXTRA_TIME})\)?$")).then(pl.lit("OT"))
    )  # fmt: skip
    yes = WORD.is_in(TRUE) | (number(WORD) > 0)
    meanings: dict[str, dict[str, pl.Expr]] = {
        "win_type": {
            "result": win_type(WORD).fill_null(WORD.str.to_uppercase()),
            "drawn": pl.when(WORD.str.contains(r"^draw\b|\bdraw$")).then(True),
        },
        "status": {"result": ending, "overtime": overtime},
        "shootout": {"overtime": pl.when(yes).then(pl.lit("SO"))},
        "overtime": {"overtime": overtime.when(yes).then(pl.lit("OT"))},
    }
    for role in filter(draft.__contains__, meanings):
        values, index = worded(draft.cells[role])
        more = {"unplayed": unplayed} if "result" in meanings[role] else {}
        tell(**values.select(**meanings[role], **more)[index].to_dict())
    for role in ("victor", "won", "lost", "result", "score", "reversed_score", "share"):
        if role in draft:
            timed = any(ways.is_in(TIMED).any() for ways in told.get("result", []))
            bouts = draft.lead != "home" and (timed or "win_type" in draft)
            tell(**_stated(draft, role, scored or "sign" in told, bouts))
    if "margin" in draft:
        decisive = not ({"sign", *SCORES} & set(told) or scored or draft.lead == "winner")
        # Margins tell who won only where nothing else does, since they often have no sign.
        margin = draft.read("margin", number(WORD), "is no margin", none="^$" if decisive else "")
        tell(margin=margin.abs(), **{"sign": margin.sign()} if decisive else {})
    for role in filter(draft.__contains__, ("drawn", "played", "rated")):
        flags = draft.flags(role, d=True, draw=True, tie=True)
        tell(**{"unplayed": ~flags} if role == "played" else {role: flags})
    if "forfeit" in draft or "first_forfeit" in draft:
        tell(**(forfeits := _forfeits(draft)))
        if SCORES[0] in told:  # or does the column name the side that was given the game?
            lead = told[SCORES[0]][0] - told[SCORES[1]][0]
            draft.refuse(
                lead * forfeits["sign"] < 0, "the side that forfeited has the higher score"
            )
    if told.get("sign", [])[1:]:
        split = pl.max_horizontal(told["sign"]) - pl.min_horizontal(told["sign"]) == 2
        draft.refuse(pl.select(split).to_series(), "two columns name different winners", *RESULTS)
    facts = draft.cells.select("line").with_columns(
        (pl.any_horizontal(columns) if name == "unplayed" else pl.coalesce(columns)).alias(name)
        for name, columns in told.items()
    )
    return _decided(draft, facts)


def _forfeits(draft: Draft) -> Told:
    """From a flag for each side, or a column that says who forfeited, or only that one did."""
    if "forfeit" in draft:
        words = draft.labels("forfeit", word).replace(FALSE, None)
        sides = (
            _signs(draft, "forfeit") | dict.fromkeys([*TRUE, "w", "l"]) | {"both": 0, "double": 0}
        )
        by = draft.side_named("forfeit").fill_null(words.replace_strict(sides, default=None))
        given = words.is_not_null()
    else:
        first, second = (draft.flags(f"{side}_forfeit").fill_null(False) for side in SIDES)
        given = first | second
        by = (first.cast(pl.Int8) - second.cast(pl.Int8)).set(~given, None)
    result = pl.when(by == 0).then(pl.lit(DOUBLE_FORFEIT)).when(given).then(pl.lit("FOR"))
    return pl.select(sign=-by.cast(pl.Int8), result=result).to_dict()


def _decided(draft: Draft, facts: pl.DataFrame) -> pl.DataFrame:
    """Bring scores and stated results together, refusing the rows where they disagree."""
    first, second = (optional(facts, name, pl.Float64) for name in SCORES)
    result, overtime = (optional(facts, name, pl.String) for name in ("result", "overtime"))
    drawn, rated = (optional(facts, name, pl.Boolean) for name in ("drawn", "rated"))
    facts = facts.with_columns(shown=(first - second).sign().cast(pl.Int8))
    shown, stated = pl.col("shown"), optional(facts, "sign").cast(pl.Int8)
    if draft.lead == "winner":
        # Level scores are a draw, unless a column says that the game was decided.
        decided = (result.is_not_null() | ~drawn).fill_null(False)
        stated = pl.when((stated == 0) | ((shown == 0) & ~decided)).then(0).otherwise(1)
    elif "shootout" in draft and "victor" not in draft:  # it says who went on, after a draw
        stated = pl.when(shown == 0, overtime == "SO").then(0).otherwise(stated)
    nobody_won = drawn | (result == DOUBLE_FORFEIT)
    facts = facts.with_columns(stated=pl.when(nobody_won).then(0).otherwise(stated).cast(pl.Int8))
    stated, unplayed = pl.col("stated"), optional(facts, "unplayed", pl.Boolean).fill_null(False)
    # Whoever led a bout can still lose it by a fall, an injury or a disqualification.
    stopped = result.is_in([*UNRATED, "FALL", "RET"]).fill_null(False) & stated.is_not_null()
    lower = (stated * shown < 0) & ~stopped & ~unplayed
    if facts.select(lower.any()).item():
        facts = _with_order_of_scores(draft, facts, lower)
        draft.refuse(facts.select(lower).to_series(), "the winner has the lower score", *RESULTS)
    unequal = facts.select((stated == 0) & (shown != 0) & ~unplayed & ~stopped).to_series()
    draft.refuse(unequal, "a draw has unequal scores", *RESULTS)
    sign = pl.when(~unplayed).then(pl.coalesce(stated, shown))
    undecided = (sign.fill_null(0) == 0) & ~unplayed & (result == "FOR")
    draft.refuse(facts.with_columns(x=undecided)["x"], "a forfeit does not say who gave it")
    columns = {name: pl.col(name) for name in (*SCORES, "margin", "share") if name in facts.columns}
    if "result" in facts.columns:
        for name in columns.keys() & SCORES:
            columns[name] = pl.when(~stopped | (stated * shown > 0)).then(name)
    if {"result", "rated", "overtime"} & set(facts.columns):
        columns["result"] = result.fill_null(pl.when(sign != 0).then(overtime))
        columns["rated"] = pl.coalesce(rated, ~columns["result"].is_in(UNRATED), True)
    return facts.with_columns(sign=sign, **columns).select("sign", *columns)


def _with_order_of_scores(draft: Draft, facts: pl.DataFrame, lower: pl.Expr) -> pl.DataFrame:
    """Winners with the lower score may show how the whole column is meant."""
    first, second, shown = pl.col(SCORES[0]), pl.col(SCORES[1]), pl.col("shown")
    against, agreeing, higher_first = facts.select(
        a=lower.sum(), b=(pl.col("stated") * shown > 0).sum(), c=(shown >= 0).all()
    ).row(0)
    always, one_cell = against > max(1, 9 * agreeing), "first_score" not in draft
    winners_first = higher_first or (draft.lead == "team" and not always)
    if one_cell and draft.lead != "winner" and winners_first:
        turned = lower & (shown > 0)  # as in "L 5-3", the winner's score comes first
    elif one_cell and always and draft.lead == "home":
        turned = pl.lit(True)  # the visitor's comes first
    elif always:
        inform("The lower score wins in these games, so only their margins are kept.")
        no_scores = dict.fromkeys(SCORES, pl.lit(None, pl.Float64))
        return facts.with_columns(**no_scores, margin=(first - second).abs(), shown=-shown)
    else:
        return facts
    return facts.with_columns(
        first_score=pl.when(turned).then(second).otherwise(first),
        second_score=pl.when(turned).then(first).otherwise(second),
        shown=pl.when(turned).then(-shown).otherwise(shown),
    )


def _stated(draft: Draft, role: str, lenient: bool, bouts: bool) -> Told:
    """What a column of results says: W, H, 1-0, 3-1, 'L 2-5', 0.5, FALL, a winner's name, ...

    Where other columns tell who won (`lenient`), a cell that says nothing is passed over.
    """
    lenient = lenient or draft.lead == "winner"
    values, index = worded(draft.cells[role])
    said = read_scores(values["word"], bouts=bouts)
    signs = _signs(draft, role)
    if role == "result" and set(said["result"]) <= {None, "DEF"}:  # Ash, def., Birch
        signs["def"], said = 1, said.with_columns(result=pl.lit(None, pl.String))
    if draft.lead == "winner" and not (values["word"].has_nulls() or "w" in said["said"]):
        # Where every row tells how it was won, D is a decision and T a technical fall.
        ways = said["said"].replace_strict({"d": "DEC", "t": "TF"}, default=said["result"])
        if ways.count() == len(ways) or set(ways) - {None, "DEC", "TF"}:
            said, signs = said.with_columns(result=ways), signs | {"d": 1, "t": 1}
    called = WORD.str.replace_all(" ", "_").str.replace(rf"^({NOUNS})_?([12])$", "p$2")
    called = called.str.replace(rf"^({NOUNS})_|_({NOUNS})", "")
    first, second = pl.col("first"), pl.col("second")
    values = values.hstack(said).with_columns(
        sign=pl.when(pl.col("text").str.strip_chars() == "d.").then(1).otherwise(
            pl.coalesce(lookup(words, signs, pl.Int8) for words in (called, pl.col("said")))
        ),
        unplayed=WORD.str.contains(NOT_PLAYED) | (pl.col("kick_off") & (not lenient)),
        share=pl.lit(None, pl.Float64),
    )  # fmt: skip
    if draft.lead == "winner":  # whoever took the last set won, and an earlier one is mistyped
        slip = (first < second) & pl.col("last_set").eq_missing("first")
        values = values.with_columns(pl.when(~slip).then(pl.col("first", "second")))
    shares, parts = values.select(a=(first + second == 1).all(), b=(first % 1 > 0).any()).row(0)
    if shares and (parts or draft.lead == "either"):  # 1-0, 0-1 and ½-½ are results, not scores
        values = values.with_columns(share=first, first=None, second=None)
    if not lenient or role == "share":
        values = values.with_columns(pl.col("share").fill_null(_share(values, role)))
    share = pl.col("share")
    values = values.with_columns(sign=pl.coalesce("sign", (share - 0.5).sign()).cast(pl.Int8))
    facts = values.select(
        "sign", "result", "overtime", "unplayed",
        share=pl.when(~share.is_in([0.0, 0.5, 1.0])).then(share),
        **dict(zip(SCORES[:: -1 if role == "reversed_score" else 1], (first, second), strict=True)),
        known=pl.any_horizontal(pl.col("sign", "first").is_not_null(), "unplayed", WORD.is_null(),
                                pl.col("result").eq_missing(DOUBLE_FORFEIT)),
    )[index]  # fmt: skip
    unread = role in ("result", "lost") and draft.lead != "winner" and not facts["known"].all()
    if role == "victor" or unread:
        named = draft.side_named(role) * (-1 if role == "lost" else 1)
        facts = facts.with_columns(
            pl.when(named.is_null()).then(pl.col("unplayed", "result", "overtime")).name.keep(),
            sign=pl.coalesce(named, "sign"),
            known=pl.col("known") | named.is_not_null(),
        )
    if not lenient:
        fault = "'{}' does not say whether {} or {} won"
        draft.refuse(~facts["known"], fault, role, "first", "second")
    if role == "won" and lenient:  # not to have won may be to have drawn
        facts = facts.with_columns(pl.when(pl.col("sign") >= 0).then("sign"))
    return facts.drop("known", *SCORES * ("first_score" in draft)).to_dict()


def _signs(draft: Draft, role: str) -> dict[str, object]:
    first, second = (HOME, AWAY) if draft.lead == "home" else (FIRST, SECOND)
    more = {"won": (TRUE, FALSE), "lost": (FALSE, TRUE)}.get(role, ([], []))
    signs: dict[str, object] = dict.fromkeys(DRAWS.split(), 0)
    signs |= {"a": 1, "b": -1} if draft.lead == "either" else {}
    signs |= dict.fromkeys([*WINS.split(), *first.split(), *more[0]], 1)
    return signs | dict.fromkeys([*LOSSES.split(), *second.split(), *more[1]], -1)


def _share(values: pl.DataFrame, role: str) -> pl.Expr:
    """The first side's share, from a column of shares, of the winner's number, or of signs."""
    percent = WORD.str.ends_with("%").cast(pl.Float64)
    amount = number(WORD.str.strip_suffix("%")) / (1 + 99 * percent)
    used = set(values.select(amount).to_series().drop_nulls())
    if role == "victor" and used <= {0, 1} and 0 in used:
        doubt = "A winner column could count the sides from 0, or say whether the first won."
        raise Undecided(doubt, [Answer("", {"columns": {way: role}}) for way in ("won", "lost")])
    for meanings in ({1: 1.0, 2: 0.0, 0: 0.5}, {1: 1.0, -1: 0.0, 0: 0.5}):
        if role != "share" and used <= meanings.keys() and not used <= {0, 1}:
            return amount.replace_strict(meanings, default=None, return_dtype=pl.Float64)
    # Other numbers may be the winner's id; a margin must be named as one.
    fits = amount.is_between(0, 1)
    return pl.when(fits, fits.all() | (role == "share")).then(amount)
