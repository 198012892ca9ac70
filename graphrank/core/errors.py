"""Every failure that a user can mend. Messages name the cause and the remedy."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from graphrank.core.interface import spelt_out

NO_SCORES = (
    "{} needs the scores of the games, and too many have none, or the method ignores margins. "
    "Add them, or leave it out."
)
NOTHING_RATED = "No game can be rated: all are forfeits or have weight 0."


class GraphrankError(Exception):
    """The base of all our errors; the command line prints these without a traceback."""


class InputError(GraphrankError):
    """A file, table, name or option cannot be used as given."""


class UsageError(InputError):
    """Options are badly written, or do not go together."""


class OverwriteError(GraphrankError):
    """A file to write is also one to read. It is no `InputError`, which a reader may pass over."""


class KeywordError(InputError, TypeError):
    """A function was given a keyword that it does not take."""


class Answer(NamedTuple):
    """One way to settle an `Undecided`: what it would do, and the keywords that choose it."""

    effect: str
    keywords: Mapping[str, object]


class Undecided(InputError):
    """Only the user can say what is meant, and nothing was changed. The likeliest answer is first.

    At a terminal the command line asks, and elsewhere it gives the whole command for each answer.
    """

    def __init__(self, question: str, answers: Sequence[Answer]) -> None:
        super().__init__(question, answers)
        self.question, self.answers = question, answers

    def __str__(self) -> str:
        offers = (f"{each.effect}\n{spelt_out(each.keywords)}" for each in self.answers)
        return "\n\n".join([self.question, *offers])


class MethodError(GraphrankError):
    """A method is unknown, badly set, or lacks the data that it needs."""


class StoreError(GraphrankError):
    """Neo4j cannot be reached, or refused what was asked of it."""


class ServerError(StoreError):
    """The private Neo4j cannot be fetched, started or stopped."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence with the nearest spellings, led by a space; empty if none is near."""
    from difflib import get_close_matches

    spellings = {name.casefold(): name for name in known}
    folded = word.casefold()
    near = get_close_matches(folded, spellings) + [name for name in spellings if folded in name]
    offers = " or ".join(f"'{spellings[name]}'" for name in list(dict.fromkeys(near))[:3])
    return f" Did you mean {offers}?" if offers else ""
