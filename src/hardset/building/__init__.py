"""`hardset build`: mine a corpus, pool the candidates, and select a suite."""
