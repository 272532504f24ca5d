"""Empirical Analysis of Data Sampling-Based Decision Forest Classifiers."""
