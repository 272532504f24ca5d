"""Software Reliability Prediction Using Ensemble Learning on Selected Features."""
