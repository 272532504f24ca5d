"""What the past suggests doing about a change: a file it forgot, a test, someone to ask.

Forgotten files follow Zimmermann et al., "Mining Version Histories to Guide Software Changes".
"""

from dataclasses import dataclass

import numpy as np

from faultcast.core.arrays import Floats, Ints
from faultcast.core.snapshot import YEAR
from faultcast.datasets.commits.places import edits_inline_tests
from faultcast.datasets.commits.proposal import Proposal
from faultcast.history.file_kinds import are_tests
from faultcast.history.records import Depth

# A wider commit says nothing about which files belong together.
WIDEST_COMMIT = 30
COMMITS_REMEMBERED = 30
LEAST_TOGETHER, LEAST_CONFIDENCE = 4, 0.7
MOST_OF_A_KIND = 3
MOST_REVIEWERS, LEAST_KNOWLEDGE = 2, 0.05
KNOWLEDGE_HALF_LIFE = 2 * YEAR


@dataclass(frozen=True)
class Advice:
    """``change`` is the edit that it is about; ``subject`` is the file or person that it names."""

    kind: str
    change: int
    subject: str | None
    text: str


class Adviser:
    """Advice on the last commit of a proposal. Each method takes its edits, riskiest first."""

    def __init__(self, proposal: Proposal) -> None:
        self._proposal, self._history = proposal, proposal.history
        changes, commits = proposal.base.changes, proposal.base.commits
        self._own = proposal.changes_of(self._history.head)
        width = np.bincount(changes.commit, minlength=len(commits))
        past = np.flatnonzero((commits.counted & (width <= WIDEST_COMMIT))[changes.commit])
        self._past_commit, self._past_file = changes.commit[past], changes.file[past]
        self._tree = self._history.tree(everything=True)

    def missing_partners(self, edits: list[int]) -> list[Advice]:
        """Files that changed in most of an edited file's last commits, and not in this one."""
        changes, tree = self._history.changes, self._tree
        untouched = ~np.isin(tree.file, changes.file[self._own])
        found: dict[str, Advice] = {}
        for edit in self._altering_code(edits):
            together, commits = self._companions(edit)
            usual = untouched & (together >= max(LEAST_TOGETHER, LEAST_CONFIDENCE * commits))
            for row in sorted(np.flatnonzero(usual).tolist(), key=lambda row: -together[row]):
                text = (
                    f"{tree.path[row]} changed in {together[row]} of the last {commits} commits to "
                    f"{self._path(edit)}, but not here."
                )
                found.setdefault(
                    tree.path[row], Advice("missing_partner", edit, tree.path[row], text)
                )
        return list(found.values())[:MOST_OF_A_KIND]

    def untested(self, edits: list[int]) -> list[Advice]:
        """The riskiest code, if no test changed, with the test that usually goes with it."""
        own = are_tests(self._proposal.paths(self._own), self._history.changes.kind[self._own])
        if own.any() or edits_inline_tests(self._history, self._own.tolist()):
            return []
        tests = are_tests(self._tree.path, self._tree.kind)
        advice = []
        for edit in self._altering_code(edits)[:MOST_OF_A_KIND]:
            together = self._companions(edit)[0] * tests
            usual = self._tree.path[together.argmax()] if together.max(initial=0) > 1 else None
            text = f"{self._path(edit)} changed, and no test did."
            text += f" The test file that most often does is {usual}." if usual else ""
            advice.append(Advice("untested", edit, usual, text))
        return advice

    def reviewers(self, edits: list[int], odds: Floats) -> list[Advice]:
        """Who did most of the recent work on the riskiest files, and committed in the last year."""
        base, history = self._proposal.base, self._history
        changes, commits = base.changes, base.commits
        knowledge = np.zeros((len(edits), len(history.authors)))
        for of_file, edit in zip(knowledge, edits, strict=True):
            rows = np.flatnonzero((changes.file == history.changes.file[edit]) & changes.counted)
            commit = changes.commit[rows]
            fading = np.exp2((commits.landed[commit] - base.now) / KNOWLEDGE_HALF_LIFE)
            np.add.at(of_file, commits.author[commit], np.sqrt(changes.added[rows] + 1) * fading)
            of_file /= of_file.sum() or 1
        available = np.zeros(len(history.authors), dtype=bool)
        available[commits.author[commits.landed > base.now - YEAR]] = True
        available[history.commits.author[-1]] = False
        weighted = knowledge * odds[:, None] * (available & (knowledge >= LEAST_KNOWLEDGE))
        advice = []
        for author in np.argsort(-weighted.sum(axis=0), kind="stable")[:MOST_REVIEWERS].tolist():
            if weighted[:, author].any():
                best, name = int(weighted[:, author].argmax()), history.authors[author].name
                text = (
                    f"Ask {name}, who did {knowledge[best, author]:.0%} of the recent work on "
                    f"{self._path(edits[best])}."
                )
                advice.append(Advice("reviewer", edits[best], name, text))
        return advice

    def _companions(self, edit: int) -> tuple[Ints, int]:
        """How many of a file's last commits changed each file of the tree, and out of how many."""
        own = self._past_file == self._history.changes.file[edit]
        commits = np.unique(self._past_commit[own])[-COMMITS_REMEMBERED:]
        files = self._past_file[np.isin(self._past_commit, commits)]
        return np.bincount(files, minlength=self._history.file_count)[self._tree.file], len(commits)

    def _altering_code(self, edits: list[int]) -> list[int]:
        changes = self._history.changes
        deep = (Depth.INDENTATION, Depth.PUNCTUATION, Depth.CODE)
        return [edit for edit in edits if changes.depth[edit] in deep and changes.blob[edit]]

    def _path(self, edit: int) -> str:
        return str(self._history.paths[self._history.changes.path[edit]])
