"""The default learner, and the baseline that it has to beat."""

EXPORTS = {"BlendClassifier": ".blend", "SizeClassifier": ".size"}
