"""From corpus files to whole, undamaged sentences."""
