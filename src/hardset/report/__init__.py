"""Renders stored numbers and computes none."""
