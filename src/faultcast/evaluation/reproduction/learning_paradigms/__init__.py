"""Enhancing Software Defect Prediction Using Ensemble Techniques and Diverse Paradigms."""
