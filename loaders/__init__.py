"""One module per file layout."""
