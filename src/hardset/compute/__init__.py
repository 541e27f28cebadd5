"""Where work runs and is remembered: engines, models, batches, kernels and the cache."""
