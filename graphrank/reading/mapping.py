"""Giving columns the roles that the user names in `columns`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import polars as pl

from graphrank.core.errors import InputError, did_you_mean
from graphrank.core.interface import option
from graphrank.reading import headings as h
from graphrank.reading.sheet import Sheet, plain
from graphrank.reading.values import BLANKS

FAMILY_NAME = "last|surname|family"


def with_map(sheet: Sheet, names: Mapping[str, str]) -> Sheet | None:
    """The sheet with each role's column found by name or number; None if one is not there."""
    for role, name in names.items():
        if name == "sheet" and sheet.origin.tab and not sheet.has(name):
            sheet = sheet.extended({name: pl.lit(sheet.origin.tab)})
        place = _place(sheet, name) if name else None
        parts = [at for part in name.split("+") if (at := _place(sheet, part.strip())) is not None]
        if name and place is None:
            if len(parts) <= name.count("+"):
                return None
            sheet = with_joined(sheet, role, parts)
        else:
            sheet = replace(sheet, mapped={**sheet.mapped, role: place})
    return sheet


def _place(sheet: Sheet, name: str) -> int | None:
    if name and name in sheet.header:
        return sheet.header.index(name)
    if "+" not in name and plain(name) and sheet.has(plain(name)):
        return sheet.find(plain(name))
    width = max(map(len, [sheet.header, *sheet.head]))
    if re.fullmatch("[0-9]{1,5}", name) and 0 < int(name) <= width:
        return int(name) - 1
    return sheet.find(*h.OF_A_GAME.get(name, "").split())  # a role stands for its usual headings


def check_roles(names: Iterable[str]) -> None:
    for role in names:
        if not h.is_role(role):
            sides = [side for pair in h.SIDE_ROLES.values() for side in pair]
            known = [*sides, "home_score", "winner_score", *h.OF_A_GAME]
            raise InputError(
                f"{option('columns')} has no role '{role}'.{did_you_mean(role, known)} The roles "
                f"are {', '.join(sides)}; these with _score, _id, _conference or _school; and "
                f"{', '.join(h.OF_A_GAME)}."
            )


def with_joined(sheet: Sheet, role: str, places: Sequence[int]) -> Sheet:
    """Give a role one more column, which joins several: Ana/Bea, Al Ash, or sets."""
    heading = "+".join(sheet.header[at] if sheet.header else str(at + 1) for at in places)
    is_name = re.search(FAMILY_NAME, plain(heading)) and len(places) == 2
    cells = [sheet.text(at).str.strip_suffix(".0") for at in places]
    cells = [pl.when(~cell.str.to_lowercase().is_in(BLANKS)).then(cell) for cell in cells]
    joined = pl.concat_str(cells, separator=" " if is_name else "/", ignore_nulls=True)
    if role == "score":  # a set may have a column for each side, and 0-0 if it was not played
        joined = joined.str.replace_all(r"(^|/)(\d+)/(\d+)", "$1$2-$3")
        joined = joined.str.replace(r"(/0 ?[-:] ?0)+$", "").str.replace_all("/", " ")
    sheet = sheet.extended({heading: joined.replace("", None)})
    return replace(sheet, mapped={**sheet.mapped, role: len(sheet.header) - 1})
