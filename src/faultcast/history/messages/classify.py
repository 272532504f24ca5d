"""The one way in to message classification.

The cache keeps the verdicts, and asks again when any file in this package changes.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.history.messages.model import TextModel, evidence_of_fix, shipped_model
from faultcast.history.messages.rules import Verdict, conventional_verdict, read_merge

FIX_THRESHOLD = 0.5
_SUBJECT_LIMIT = 1000


@dataclass(frozen=True)
class Verdicts:
    """For each message, a score from 0 to 1 and a few words of evidence.

    A score of ``FIX_THRESHOLD`` or more means a fix. Below it, evidence is given only where
    the message looks like a fix and is not one, as in "fix typo".
    """

    score: Floats
    evidence: list[str]


def classify_messages(messages: Sequence[str], model: TextModel | None = None) -> Verdicts:
    """Judge whole commit messages, each by itself.

    Conventions decide first; ``model``, by default the shipped one, scores the rest.

    Examples
    --------
    >>> classify_messages(["fix(parser): accept empty input", "Add a flag"]).score > 0.5
    array([ True, False])
    """
    model = model or shipped_model()
    verdicts = [_judge(message, model) for message in messages]
    return Verdicts(np.array([score for score, _ in verdicts]), [why for _, why in verdicts])


def _judge(message: str, model: TextModel) -> Verdict:
    subject, _, body = message.strip().partition("\n")
    if not (merge := read_merge(subject, body)):
        return _judge_words(subject, body, model)
    score, evidence = _judge_words(merge.title, "", model)
    if not evidence and merge.from_fix_branch:
        return 0.7, f'branch "{merge.branch}"'
    return score, evidence


def _judge_words(subject: str, body: str, model: TextModel) -> Verdict:
    subject = subject[:_SUBJECT_LIMIT]
    if verdict := conventional_verdict(subject, body):
        return verdict
    score = model.score(subject, body)
    return score, evidence_of_fix(subject, body) if score >= FIX_THRESHOLD else ""
