"""Tables, plots, the report, and Browser links and styles."""
