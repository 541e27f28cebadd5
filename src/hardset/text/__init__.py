"""Languages, scripts and words."""
