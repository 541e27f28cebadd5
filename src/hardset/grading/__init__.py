"""Grade what systems wrote for each item's focus, and store the verdicts in the suite."""
