"""The built-in recipes, installed as hardset.recipes."""
