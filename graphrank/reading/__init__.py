"""Reading files. The layouts themselves are the modules of loaders/."""

from graphrank.reading.aliases import apply_aliases, read_aliases
from graphrank.reading.results import read, read_sides
from graphrank.reading.side_tables import read_cells

__all__ = ["apply_aliases", "read", "read_aliases", "read_cells", "read_sides"]
