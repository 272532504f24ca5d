"""A logistic regression on a message's terms, for messages that no convention decides.

``benchmarks/fix_messages/train.py`` writes the weights, from messages labelled by Levin and
Yehudai and by Amit and Feitelson.
"""

import json
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from faultcast.history.messages.terms import cue_words, message_terms, own_words

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

# Cues that mean something to a reader when quoted alone.
_QUOTABLE = ("@fix", "@bug", "@crash", "@wrong", "@mend", "@failure", "@right", "@guard")
_QUOTED_WORDS = 2


@dataclass(frozen=True)
class TextModel:
    """The bias includes the decision threshold, so that a score of one half divides the classes."""

    bias: float
    weights: dict[str, float]

    def score(self, subject: str, body: str) -> float:
        weight = self.weights.get
        terms = message_terms(subject, body).items()
        # The order of the terms differs from one process to the next, and must not show.
        log_odds = self.bias + math.fsum([weight(term, 0.0) * strength for term, strength in terms])
        return (1 + math.tanh(log_odds / 2)) / 2


@cache
def shipped_model() -> TextModel:
    stored = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return TextModel(stored["bias"], stored["weights"])


def evidence_of_fix(subject: str, body: str) -> str:
    """The words that a reader would point to, those of the subject before those of the body."""
    for text in own_words(subject, body):
        found = cue_words(text)
        if words := [f'"{found[cue]}"' for cue in _QUOTABLE if cue in found]:
            return f"message says {' and '.join(words[:_QUOTED_WORDS])}"
    return "message reads like a fix"
