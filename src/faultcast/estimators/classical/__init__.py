"""Classical learners that scikit-learn does not give as we need them."""

EXPORTS: dict[str, str] = {}
