"""Turns a message into the terms that the text model weighs."""

import math
import re

# Words of one meaning share a weight, so a rare one is understood from its common fellows.
_CUE_WORDS = {
    "fix": "fix fixes fixed fixing bugfix bugfixes hotfix fixup",
    "mend": "correct corrected corrects correction corrections correcting repair repaired"
    " repairs resolve resolves resolved solve solves solved workaround unbreak",
    "bug": "bug bugs buggy defect regression regressions glitch bugzilla cve vulnerability",
    "crash": "crash crashes crashed crashing segfault segfaults segv sigsegv npe npes"
    " nullpointerexception panic panics oops deadlock deadlocks hang hangs hanging"
    " freeze freezes leak leaks leaked leaking overflow underflow corruption corrupt"
    " corrupted race races racy infinite endless uninitialized uninitialised"
    " dereference deref dangling stuck xss",
    "wrong": "wrong wrongly incorrect incorrectly broken broke breaks breakage bad bogus"
    " erroneous erroneously mistake mistakenly accidentally accidental faulty"
    " improper improperly spurious unexpected unexpectedly inadvertently mismatch"
    " forgot forgotten stale",
    "failure": "fail fails failed failing failure failures error errors exception exceptions"
    " problem problems issue issues",
    "right": "correctly properly proper",
    "guard": "avoid avoids prevent prevents prevented ensure ensures guard handle handles"
    " sure protect",
    "negation": "don't doesn't didn't isn't wasn't can't cannot won't wouldn't couldn't"
    " shouldn't weren't aren't not never",
    "edge": "null nil none empty undefined missing invalid negative zero nan twice",
    "cause": "caused causes causing otherwise resulted resulting led leads",
    "prose": "typo typos spelling grammar wording comment comments doc docs documentation"
    " javadoc javadocs docstring docstrings readme changelog license copyright"
    " translation translations link links",
    "style": "style formatting whitespace indentation indent lint linting linter checkstyle"
    " pep8 flake8 clippy eslint rubocop warning warnings cosmetic",
    "tests": "test tests testing spec specs unittest testcase flaky coverage",
    "build": "ci travis appveyor build compile compilation makefile pom",
    "feature": "add added adds adding implement implemented implements introduce introduces"
    " new support feature feat initial allow create",
    "upkeep": "refactor refactored refactoring cleanup clean rename renamed move moved"
    " simplify unused extract deprecate deprecated tidy chore",
    "release": "bump release version upgrade update updated updates prepare",
}
_CUES = {word: f"@{cue}" for cue, words in _CUE_WORDS.items() for word in words.split()}

_STEM_LETTERS = 6
_BODY_CHARACTERS = 1000
_BODY_CHARACTERS_WITH_BOILERPLATE = 4000
_SUBJECT_CHARACTERS = 300
_SHORT_BODY_WORDS = 40
_BODY_STRENGTH = 0.5
_CUE_STRENGTH = 2.0

_WORD = re.compile(r"fixed-[a-z]+|[a-z]+(?:'t)?")
# What tools and pull-request templates write: trailers, headings, questions, boxes that are not
# ticked, lists of choices, and the commits that a script squashed.
_BOILERPLATE = re.compile(
    r"\n(?:[a-z]++(?:-[a-z]+)+: |\(cherry picked|#{1,6} |[-*] (?:\[ \]|[^\n?]{0,120}\?(?: |$))"
    r"|\[[\w ]+\||[0-9a-f]{7,12} \[|closes #\d+ from ).*",
    re.IGNORECASE | re.MULTILINE,
)
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
# The labelled messages have this word for a link. One to a ticket still names the ticket.
_LINK, _LINK_WORD = re.compile(r"https?://(?:\S{0,200}?/([A-Z]{2,20}-\d+))?\S*"), r"URL \1"
# GitHub lists a squashed branch's commits in the body; "* fix review notes" is not its purpose.
_SQUASHED = re.compile(r"\(#\d+\)\s*$")
_SQUASHED_COMMIT = re.compile(r"^\* .*", re.MULTILINE)
_PREFIX = re.compile(r"(?:\S+: |\[.*?\] |[A-Z]+-\d+\W*)*")
_PATTERNS = {
    "@exception": re.compile(r"[a-z]E(?:xception|rror)\b"),
    "@closes": re.compile(r"(?i:fix|close|resolve)[a-z]{0,3}:? +(?:#|-|URL|http|gh-|[A-Z]+-)"),
    "@ticket": re.compile(r"[A-Z]{2}-\d"),
}


def message_terms(subject: str, body: str) -> dict[str, float]:
    """Each term with its strength: stems, pairs of stems, and cues, which hold an ``@``.

    Examples
    --------
    >>> sorted(message_terms("Fix parsing", ""))[:4]
    ['@fix', '@fix parsin', '@fix&@fix', '^ @fix']
    """
    subject, body = own_words(subject, body)
    terms: dict[str, float] = {}
    if length := len(body.split()):
        # A long explanation mentions errors and fixes in passing.
        damping = min(1.0, math.sqrt(_SHORT_BODY_WORDS / length))
        _add_part(terms, body, "body", _BODY_STRENGTH * damping, _CUE_STRENGTH * damping)
    cues = _add_part(terms, subject, "subject", 1.0, _CUE_STRENGTH)
    if "@fix" in cues:  # What is fixed matters: a crash, or a comment.
        terms.update({f"@fix&{cue}": _CUE_STRENGTH for cue in cues})
    if verb := _WORD.search(_PREFIX.sub("", subject, count=1).lower()):
        terms[f"first {_CUES.get(verb[0]) or verb[0][:_STEM_LETTERS]}"] = 1.0
    return terms


def own_words(subject: str, body: str) -> tuple[str, str]:
    """The start of the subject and of the body, as far as their author wrote them."""
    subject = subject[:_SUBJECT_CHARACTERS]
    if body:
        body = _HIDDEN.sub("", body[:_BODY_CHARACTERS_WITH_BOILERPLATE])
        body = _BOILERPLATE.sub("\n", f"\n{body}")[1:]
        if _SQUASHED.search(subject):
            body = _SQUASHED_COMMIT.sub("", body)
    return _without_links(subject), _without_links(body)[:_BODY_CHARACTERS]


def _without_links(text: str) -> str:
    return _LINK.sub(_LINK_WORD, text) if "://" in text else text


def cue_words(text: str) -> dict[str, str]:
    """The first word of the text for each cue in it."""
    words = _WORD.findall(text.lower())
    return {_CUES[word]: word for word in reversed(words) if word in _CUES}


def _add_part(
    terms: dict[str, float], text: str, part: str, strength: float, cue_strength: float
) -> set[str]:
    cues = {cue for cue, pattern in _PATTERNS.items() if pattern.search(text)}
    previous = "^"
    for word in _WORD.findall(text.lower()):
        term = word[:_STEM_LETTERS]
        terms[term] = strength
        if word in _CUES:
            term = _CUES[word]
            cues.add(term)
        terms[f"{previous} {term}"] = strength
        previous = term
    for cue in cues:
        terms[cue] = terms[part + cue] = cue_strength
    return cues
