"""Only untidy cells are mended, so the test for untidiness must miss none."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphrank.reading import values

PIECES = [
    *"012 .,-?aN\t\xa0\xc9\u0130\u0133\u0301\u0419\u017f\u212a\uff11",
    ".0",
    "024",
    "2.024E+03",
    "None",
    "n/a",
]
CELLS = st.lists(st.lists(st.sampled_from(PIECES), max_size=4).map("".join), max_size=50)


@pytest.mark.parametrize("name", ["tidy", "label", "word", "code"])
@given(CELLS)
def test_a_column_reads_as_its_cells_do_one_by_one(name, cells):
    column = pl.DataFrame({"cell": [*cells, None]}, {"cell": pl.String})
    read = column.select(getattr(values, name)(pl.col("cell"))).to_series()
    assert read.to_list() == [*(getattr(values, f"_{name}")(cell) or None for cell in cells), None]
