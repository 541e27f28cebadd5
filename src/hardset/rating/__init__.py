"""`hardset rate` and `hardset validate`: how hard given sentences are, and whether that is true."""
