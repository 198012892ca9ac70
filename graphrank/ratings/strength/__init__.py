"""Our own dynamic Bayesian rating."""
