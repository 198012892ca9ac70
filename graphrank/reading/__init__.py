"""Reading files. The layouts themselves are the modules of loaders/."""

from graphrank.reading.results import read

__all__ = ["read"]
