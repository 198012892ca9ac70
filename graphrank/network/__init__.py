"""Connectivity, links between groups and dominance studies."""
