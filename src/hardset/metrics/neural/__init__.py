"""Metrics that run a model. torch loads only when a score is not in the cache."""
