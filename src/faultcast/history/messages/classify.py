"""The one way in to message classification.

The cache keeps the verdicts, and asks again when any file in this package changes.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.history.messages.rules import judge

FIX_THRESHOLD = 0.5


@dataclass(frozen=True)
class Verdicts:
    """For each message, a score from 0 to 1 and a few words of evidence.

    A score of ``FIX_THRESHOLD`` or more means a fix. Below it, evidence is given only where
    the message looks like a fix and is not one, as in "fix typo".
    """

    score: Floats
    evidence: list[str]


def classify_messages(messages: Sequence[str]) -> Verdicts:
    """Judge whole commit messages, each by itself.

    Examples
    --------
    >>> classify_messages(["fix(parser): accept empty input", "Add a flag"]).score > 0.5
    array([ True, False])
    """
    verdicts = [judge(message) for message in messages]
    return Verdicts(np.array([score for score, _ in verdicts]), [why for _, why in verdicts])
