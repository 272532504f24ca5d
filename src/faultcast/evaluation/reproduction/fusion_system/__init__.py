"""Data and Ensemble Machine Learning Fusion Based Intelligent Software Defect Prediction."""
