"""Backtests, predictions, brackets and selection."""
