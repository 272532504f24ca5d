"""The ensemble systems of the papers, and their members."""

EXPORTS = {
    "AverageProbabilityClassifier": ".average_probability",
    "DynamicClassifier": ".dynamic",
    "ELMClassifier": ".elm",
    "FuzzyFusionClassifier": ".fusion",
}
