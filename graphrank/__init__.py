"""Rank competitors from who beat whom. `__init__.pyi` lists the public names."""

import lazy_loader

# Importing polars, scipy and the driver only on use keeps the command line quick to start.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
