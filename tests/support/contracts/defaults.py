"""How the contract tests make and judge one family of estimators and recipes.

QUICK: estimator name -> a small instance, where the default is slow or needs arguments.
EXCUSED: estimator name -> {scikit-learn check: why scikit-learn excuses its own of that kind}.
QUICK_RECIPES: recipe name -> parameters that make it fast.
"""

from sklearn.tree import DecisionTreeClassifier

from faultcast import estimators

QUICK = {
    "BalancedClassifier": lambda: estimators.BalancedClassifier(
        DecisionTreeClassifier(random_state=0)
    ),
    "BlendClassifier": lambda: estimators.BlendClassifier(n_estimators=8),
}
EXCUSED = {}
QUICK_RECIPES = {"auto": {"n_estimators": 20}, "random-forest": {"n_estimators": 15}}
