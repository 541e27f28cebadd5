"""`hardset evaluate`: load, score, analyse and store."""
