"""What a heading, or the form of the cells, suggests of a column: its side and its role."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from graphrank.reading.layout import SIDES, Lead
from graphrank.reading.sheet import plain


class Marks(NamedTuple):
    """The words that tell the first side's headings from the second's."""

    lead: Lead
    first: str
    second: str


# Headings are compared in their plain form and without these nouns: HomeTeamScore is "homescore".
NOUNS = "team|player|wrestler|fighter|boxer|club|competitor|athlete|side|model|squad|participant"
MARKS = [
    Marks("home", "home h host hosts local homeneutral heim domicile casa thuis mandante "
          "gospodarz hemmalag hjemme domaci хозяева", "away a visitor visitors visiting visit vis "
          "v road guest guests visitorneutral awayneutral gast visitante exterieur trasferta "
          "ospite uit fora gosc bortalag borte hoste гости"),
    Marks("either", "1 p1 t1 one first", "2 p2 t2 two second"),
    Marks("winner", "winner winning winnertie victor win w winners sieger gewinner ganador "
          "vainqueur vincitore vencedor", "loser losing losertie defeated lose loss l losers "
          "verlierer perdedor perdant perdente"),
    Marks("either", "a", "b"),
    Marks("either", "white", "black"),
    Marks("either", "red r", "blue b"),
    Marks("either", "left", "right"),
    Marks("team", " tm school", "opponent opp op opposition opposing oppt vs versus opponents "
          "rival gegner adversaire"),
]  # fmt: skip
FOR_AND_AGAINST = ("for f scored ", "against a conceded missed ")  # mark a team's figures too
NOT_NAMES = ("win", "loss", "lose", "id")
SIDE_ROLES = {
    "home": ("home", "away"),
    "winner": ("winner", "loser"),
    "team": ("team", "opponent"),
    "either": ("player1", "player2"),
}
WON = "won win winner wins"
# What is left of a side's heading without its mark, the best first.
OF_A_SIDE = {
    "": "displayname fullname name  abbreviation abbr code",
    "id": "id apiid",
    "score": "sets score points pts goals runs runsscored finalscore ftg scores goal g r p",
    "conference": "conference conf",
    "school": "school college",
    "odds": "odds moneyline ml",
    "starter": "starter startername startingpitcher probablepitcher pitcher sp startingqb qbname "
    "qb quarterback startinggoalie goalie goalkeeper keeper",
    "starter_id": "starterid qbid pitcherid goalieid",
    "won": f"{WON} result",
    "forfeit": "forfeit forfeited",
}
# Box scores. A figure counts only beside the first of its sport.
SPORTS = [
    ["ab atbats", "h hits", "2b d doubles", "3b t triples", "hr homeruns", "bb walks", "tb"],
    ["fga", "or oreb orb", "to tov turnovers", "fta"],
    ["possessions poss"],
    ["tries"],
    ["age"],
]
FIGURES = {endings.split()[0]: endings for sport in SPORTS for endings in sport}
# These split a pool only if their cells name ages, genders or weights, or several sports.
OF_A_CLASS = "category class level grade flight bracket group kategorie categorie categoria sport"
OF_A_GAME = {
    "date": "date gamedate matchdate gameday dateutc datetime startdate tourneydate eventdate "
    "boutdate starttime timestamp playedon playedat datum fecha",
    "season": "season year",
    "division": "weightclass wtclass wt division div weightkg weightlbs gewichtsklasse",
    "gender": "gender sex mw mf geschlecht",
    "age_group": f"agegroup agecategory ageclass agedivision altersklasse age {OF_A_CLASS}",
    "competition": "competition",
    "conference": "conference conf",
    "site": "site wloc winnersite winnerlocation homeaway teamhomeaway ha han gamelocation",
    "venue": "location loc venue where",
    "host": "ishome homegame athome washome host hostteam hostcountry hostnation hostedby "
    "country countryname venuecountry",
    "neutral": "neutral",
    "result": "result outcome ftr res wl wld wlt winloss gameresult matchresult fulltimeresult",
    "won": "won win teamwon iswin",
    "lost": "",
    "victor": "winner winningteam winnername matchwinner victor",
    "score": "score finalscore ft fulltime scoreline final",
    "reversed_score": "",
    "share": "share winshare",
    "count": "count times frequency freq occurrences",
    "overtime": "overtime ot extratime numot aet",
    "shootout": "shootout penaltyshootout",
    "draw_odds": "drawodds oddsdraw oddsx tieodds",
    "margin": "margin",
    "drawn": "drawn draw tie tied isdraw istie winnertie resultd",
    "win_type": "wintype resulttype method decision winby victorytype decisiontype",
    "status": "status gamestatus matchstatus comment",
    "forfeit": "forfeit default walkover",
    "played": "played completed finished",
    "rated": "rated",
    "weight": "weight importance gameweight",
    "event": "event tournament tourneyname eventname tournamentname league comp gametype "
    "seasontype competitionname leaguename",
    "playoff": "playoff playoffs postseason isplayoff scheduleplayoff",
    "round": "round stage roundnumber",
    "condition": "condition surface courtsurface map mapname",
    "best_of": "bestof",
    "game_id": "gameid matchid boutid fixtureid gamepk id",
}
OF_A_DAY = ["year jahr ano annee anno", "month monat mes mois mese", "day tag dia jour giorno"]
# Parts of headings that weigh for or against what the cells suggest.
OF_SCORES = "s[ck]or|sets|legs|frames|goa?l|point|pts|pun[kt]|runs|tore|buts|r[ei]sul|ergebnis"
OF_THE_WHOLE_GAME = "final|total|full|^ft|ft$|^end"
NOT_OF_SCORES = (
    r"half|halb|^ht|ht$|quarter|period|^q\d|pen(s|al|$)|odds|elo$|^elo|rank|rating|seed|^id|id$|id[+]"
    "|xg|pred|proj|avg|prev|record|week|round|month|day|year|^age|shot|^(wins?|losses|draws|ties)$"
)
OF_WINNERS = "winn|^won|ganad|sieger|vainq|gagn|vincit|vence|zwyc|choice|prefer|^(unnamed.*)?$"
NOT_OF_SIDES = "conf|divis|league"
OF_LOSERS = "^los(er|ing)|^perd|^verlie"
NOT_OF_WINNERS = "los[est]|toss|fav|home|host|first|serv|pick|pred|forf|bat|start"
OF_SEASONS = "(season|saison|sezon|seizoen|temporada|stagione|^edition|^campaign)"
OF_SEASONS += "(?!type|game|week|day|phase|stage)"
OF_DATES = "date|^dat|created|stamp|fecha"
OF_NUMBERS = "^id|id.?$|num|code|key|index|^unnamed|(match|game|n[or])$"
NOT_OF_A_GAME = "birth|born|dob|scrap|updat|modif|since|found"
NUMBER, YEAR = r"[-+]?[\d.,]+", r"(?:1[89]|20)\d\d"
DATE = (
    rf"(\w+\.?,? )?({YEAR}[-/.]\d\d?[-/.]\d\d?|\d\d?([-/]|\. ?)\d\d?([-/]|\. ?)({YEAR}|\d\d)"
    rf"|(\d\d?\W)?\d\d?\w*\W+(de )?[^\W\d]{{3,}}\W+(de )?({YEAR}|\d\d)"
    rf"|[a-z]{{3}}\w*\W+\d\d?\w*( ?[-\u2013][\w ]+)?\W+{YEAR}|{YEAR}[年년]( ?\d\d?\D){{2}}"
    rf"|{YEAR}[01]\d[0-3]\d)(,? \D*|[t, ]+\D*\d\d?:\d\d.*)?"
)
PAIRED = r".*\d ?[^\w.,] ?\d.*|\d+ ?x ?\d+"
NO_SCORE = r"([01]?\d|2[0-3]):[0-5]\d|.*\d{4}.*"  # times of day, and spans of years
# Under any heading, a column of nothing but these splits the pool. MS is men's singles, and so on.
GENDER = r"(wo)?m[ae]n'?s?|boys'?|girls'?|(fe)?male|ladies|mixed|coed|atp|wta|[mw]s|[mwx]d"
AGE = (
    r"(u|under|over)[- ]?([5-9]|\d\d)s?|\d\d?u|varsity|jv|juniors?|seniors?|youth|veterans?|masters"
)
DIVISION = rf"(({AGE}|{GENDER}|singles|doubles) ?){{1,3}}"
CLASS = rf"\d\d?(st|nd|rd|th)|.*\b({AGE}|{GENDER}|freshman|[bg]u\d\d?|\d+ ?(kg|lbs?))\b.*"
VERDICT = r"[wldt]|w[io]n|loss|lost|draw|def(\.|eated)?( by)?|d\.|beat|lost to|drew( with)?"
TOTO = r"[012x]|[01]\.[05]|.*\d[-/:]\d.*"  # results only under a heading that suggests it
SET = r"(set|game|satz)s?[1-7](score)?|[1-7](st|nd|rd|th)?(set|game|satz)"
TIE_BREAK = "(break|tb|decider)(score)?$"
# One of a side's players: team1_player2, w_p1, winner2, player1_home, red_defense, partner1.
MEMBER = (
    r"(team|side|player|p)?({0})(team)?((player|p|name|member)?(\d\d?|[a-e])(name)?|partner|mate"
    r"|teammate|(off|def)en[sc]e|attack(er)?|defender|goalie|(goal)?keeper|striker|forward|front|back"
    r"|(first|last|given|family|sur)(name)?)"
    r"|(player\d(team|side)?|partner|co)({0})"
)


@lru_cache(maxsize=4096)
def bare(key: str) -> str:
    return re.sub(NOUNS, "", key)


@lru_cache(maxsize=16_384)
def rests(key: str, words: str) -> list[tuple[int, str]]:
    """What is left of a heading without each of these words that it has, by the word's place."""
    stem = bare(key)
    return [
        (rank, stem[:at] + stem[at + len(word) :])
        for rank, word in enumerate(words.split(" "))
        if key and word in stem
        for at in sorted({stem.find(word), stem.rfind(word)})
    ]


def marked(keys: Iterable[tuple[int, str]], words: str) -> dict[str, list[int]]:
    """The places of one side's columns, the best first, by what is left of their headings."""
    found: dict[str, list[int]] = {}
    ranked = ((rank, -len(key), at, rest) for at, key in keys for rank, rest in rests(key, words))
    for *_, at, rest in sorted(ranked):
        found.setdefault(rest, []).append(at)
    return found


def among(places: dict[str, list[int]], endings: str) -> list[int]:
    return list(dict.fromkeys(at for rest in endings.split(" ") for at in places.get(rest, [])))


def marks_of(one: str, other: str, default: Marks) -> Marks:
    """What tells two headings apart, if they are otherwise alike, as team_i and team_j are."""
    for marks in MARKS:
        for first, second in marks[1:], marks[:0:-1]:
            if marked([(0, one)], first).keys() & marked([(0, other)], second):
                return Marks(marks.lead, first, second)
    parts = re.fullmatch(r"(\w*)(\w+?)(\w*) \1(\w+?)\3", f"{one[:30]} {other[:30]}")
    if parts and len(parts[1] + parts[3]) > 2 and one != other:
        return Marks(default.lead, f"{parts[2]} {default.first}", f"{parts[4]} {default.second}")
    return default


def hint(key: str) -> float:
    """The points that a heading earns a column of scores."""
    rest = re.sub(OF_THE_WHOLE_GAME, "", key)  # a long one is another figure: goalkeeper_saves
    points = bool(re.search(OF_SCORES, key)) * (2 if rest[9:] else 3.5) + 1.5 * (rest != key)
    return -2 if re.search(NOT_OF_SCORES, key) else points


def of_a_winner(key: str) -> float:
    """The points that a heading earns a column that names one of the sides."""
    hinted = bool(key and re.search(OF_WINNERS, key))
    return (
        5 if re.search(OF_LOSERS, key) else (2 + 3 * hinted) * (not re.search(NOT_OF_WINNERS, key))
    )


def parts_of_a_side(sides: Sequence[dict[str, list[int]]]) -> dict[str, str]:
    """The endings of an id, a school and so on, and of the figures of the sport that is shown."""
    optional = [*SPORTS, [OF_A_SIDE["forfeit"]]]
    shown = (each for each in optional if all(among(own, each[0]) for own in sides))
    usual = ("id", "conference", "school", "odds", "starter", "starter_id")
    parts = {part: OF_A_SIDE[part] for part in usual}
    return parts | {endings.split()[0]: endings for each in shown for endings in each}


def side_role(role: str, lead: Lead) -> str | None:
    """Our name for a role of `columns` such as home_score, if it goes with this lead."""
    for marks in (marks for marks in MARKS if marks.lead == lead):
        for side, words in zip(SIDES, marks[1:], strict=True):
            for part, endings in (OF_A_SIDE | FIGURES).items():
                if among(marked([(0, plain(role))], words), endings):
                    return f"{side}_{part}".rstrip("_")
    return None


def is_role(role: str) -> bool:
    return role in OF_A_GAME or any(side_role(role, marks.lead) for marks in MARKS)


def named_by(keys: Sequence[str], words: str) -> list[int]:
    """The columns whose headings say that they name a side, the best first. Beside a wrestler or
    a winner, a column of teams holds their schools."""
    # Without a noun, the shortest marks head counts in standings and box scores.
    usable = [(at, key) for at, key in enumerate(keys) if key[1:] and key not in NOT_NAMES]
    places = marked(usable, words)
    short = ("tm", "code", "abbr", "abbreviation", "school")
    names = among(places, OF_A_SIDE[""])
    names.sort(key=lambda at: (keys[at].endswith(short) or keys[at] == "name", "team" in keys[at]))
    return names or among(places, OF_A_SIDE["id"])
