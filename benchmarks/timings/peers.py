"""What people would otherwise write with pandas and scikit-learn.

python -m benchmarks.timings.peers FUNCTION PATH...
"""

import pickle
import sys
from pathlib import Path

import pandas as pd


def read(table):
    frame = pd.read_csv(table, index_col="id")
    return frame.drop(columns="defective"), frame["defective"]


def train(table, model):
    from sklearn.ensemble import RandomForestClassifier

    forest = RandomForestClassifier(100, random_state=0).fit(*read(table))
    Path(model).write_bytes(pickle.dumps(forest))


def predict(model, table):
    X, _ = read(table)
    risk = pickle.loads(Path(model).read_bytes()).predict_proba(X)[:, 1]
    return X.assign(risk=risk)["risk"].sort_values().to_csv()


def validate(table):
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_validate
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    model = make_pipeline(StandardScaler(), LogisticRegression())
    return cross_validate(model, *read(table), cv=10, scoring=["roc_auc", "matthews_corrcoef"])


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
