"""Ways to map a function over shards."""
