"""Rating methods: pure functions of a graph, listed in `table`."""
