"""Intervals, tests and sampling analysis: arrays in, arrays out."""
