"""Word counts, word alignment and translation entropy from parallel data."""
