"""What can be wrong with a translation or a reference."""
