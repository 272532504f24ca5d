"""Plots of plain data, as matplotlib figures."""
