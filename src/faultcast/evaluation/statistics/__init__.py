"""Intervals, paired tests and rankings of methods."""
