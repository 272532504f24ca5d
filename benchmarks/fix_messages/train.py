"""Trains the fix-message model, and measures it on projects that it was not trained on.

    python -m benchmarks.fix_messages.train fix-messages.csv [--write]

The table has the columns source, project, message and is_fix. The measured decision is that of
``classify_messages``: conventions first, then the model. The vocabulary, penalty and threshold
are chosen inside each fold.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, precision_recall_fscore_support
from sklearn.model_selection import GroupKFold

from faultcast.history.messages.classify import FIX_THRESHOLD, classify_messages
from faultcast.history.messages.model import WEIGHTS_FILE, TextModel
from faultcast.history.messages.terms import message_terms

PENALTIES = (0.1, 0.2, 0.4)
THRESHOLDS = np.linspace(-1, 0, 11)  # Log-odds.
# A term of a single project is that project's jargon.
MIN_PROJECTS = 2
MIN_WEIGHT = 0.005


def read_messages(path):
    table = pl.read_csv(path)
    # Levin and Yehudai's copy has hyphens for line breaks; the first blank line ends the subject.
    restored = pl.col("message").str.replace("--", "\n\n", literal=True).str.strip_chars_end("-")
    table = table.with_columns(
        pl.when(source="levin").then(restored).otherwise("message").alias("message")
    )
    return (table[name].to_numpy() for name in ("message", "is_fix", "project"))


def fit_weights(terms, is_cue, labels, projects, penalty):
    """Logistic regression, with each word scaled by its naive Bayes log-ratio.

    After Wang and Manning, "Baselines and Bigrams: Simple, Good Sentiment and Topic
    Classification". Cues are few and chosen for their meaning, so they keep their scale.
    """
    present = (terms > 0).astype(float)
    codes = np.unique(projects, return_inverse=True)[1]
    by_project = sparse.csr_array((np.ones(len(codes)), (codes, np.arange(len(codes))))) @ present
    shared = (by_project > 0).sum(axis=0) >= MIN_PROJECTS
    fixes, others = (present[labels == label].sum(axis=0) + 1 for label in (1, 0))
    ratio = np.log((fixes / fixes[shared].sum()) / (others / others[shared].sum()))
    scale = np.where(is_cue, 1.0, ratio)[shared]
    regression = LogisticRegression(C=penalty, max_iter=300)
    regression.fit(sparse.csr_array(terms[:, shared] * scale), labels)
    weights = np.zeros(terms.shape[1])
    weights[shared] = regression.coef_[0] * scale
    return regression.intercept_[0], np.where(abs(weights) < MIN_WEIGHT, 0, weights).round(3)


def train(messages, labels, projects):
    vectorizer = DictVectorizer()
    parts = (message.strip().partition("\n") for message in messages)
    terms = vectorizer.fit_transform(message_terms(subject, body) for subject, _, body in parts)
    terms = sparse.csr_array(terms)
    names = vectorizer.feature_names_
    is_cue = np.array(["@" in name and " " not in name for name in names])

    def trials(penalty):
        log_odds = np.zeros(len(labels))
        for fit, held in GroupKFold(5).split(terms, groups=projects):
            bias, weights = fit_weights(terms[fit], is_cue, labels[fit], projects[fit], penalty)
            log_odds[held] = terms[held] @ weights + bias
        for threshold in THRESHOLDS:
            # F1 is jagged in the threshold, so each is judged with its neighbours.
            near = [f1_score(labels, log_odds >= threshold + step) for step in (-0.2, 0, 0.2)]
            yield np.mean(near), penalty, threshold

    _, penalty, threshold = max(trial for penalty in PENALTIES for trial in trials(penalty))
    bias, weights = fit_weights(terms, is_cue, labels, projects, penalty)
    kept = {names[term]: float(weights[term]) for term in np.flatnonzero(weights)}
    return TextModel(round(float(bias - threshold), 3), kept)


def decide_held_out(messages, labels, projects, folds=10):
    """Each message's decision, by a model that saw nothing of its project."""
    decided = np.zeros(len(labels), dtype=bool)
    for fit, held in GroupKFold(folds).split(messages, groups=projects):
        model = train(messages[fit], labels[fit], projects[fit])
        decided[held] = classify_messages(messages[held], model).score >= FIX_THRESHOLD
    return decided


def f1_interval(labels, decided, projects):
    """The middle 95% of F1 when projects are drawn again with replacement."""
    codes = np.unique(projects, return_inverse=True)[1]
    hits, total = np.bincount(codes, 2 * labels * decided), np.bincount(codes, labels + decided)
    draws = np.random.default_rng(0).integers(len(hits), size=(1000, len(hits)))
    return np.percentile(hits[draws].sum(axis=1) / total[draws].sum(axis=1), [2.5, 97.5])


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("table", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the shipped weights")
    arguments = parser.parse_args()
    messages, labels, projects = read_messages(arguments.table)
    if arguments.write:
        model = train(messages, labels, projects)
        WEIGHTS_FILE.write_text(json.dumps(vars(model), indent=0) + "\n", encoding="utf-8")
        print(f"Wrote {len(model.weights)} weights to {WEIGHTS_FILE}")
        return
    decided = decide_held_out(messages, labels, projects)
    precision, recall, f1, _ = precision_recall_fscore_support(labels, decided, average="binary")
    low, high = f1_interval(labels, decided, projects)
    print(f"F1 {f1:.3f} ({low:.3f} to {high:.3f}), precision {precision:.3f}, recall {recall:.3f}")


if __name__ == "__main__":
    main()
