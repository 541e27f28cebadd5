"""Recipes, selection, and suites on disk."""
