"""Decision trees and forests on one compiled engine."""

EXPORTS = {
    "C45Classifier": ".c45",
    "CSForestClassifier": ".cs_forest",
    "ForestPAClassifier": ".forest_pa",
    "FunctionalTreeClassifier": ".functional",
}
