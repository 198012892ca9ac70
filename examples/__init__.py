"""Made-up leagues for the demo."""
