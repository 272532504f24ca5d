"""Fit, calibrate, explain, save and load models."""
