"""Files that come from other people and tools."""
