"""The words in which people say defective, clean or not tested, in a cell or a column's name."""

import re

from faultcast.core.dataset import CLEAN, DEFECTIVE
from faultcast.datasets.tables.names import letters, words
from faultcast.datasets.tables.numbers import MISSING

_DEFECT = (
    "(bugs?|buggy|bugged|defects?|defective|defected|faults?|faulty|problems?|failures?|failed"
    "|vulnerable|errorprone|fehler|fehlerhaft|fehlgeschlagen|defekte?|défauts?|défectueux|bogues?"
    "|defectos?|defectuoso)"
)
_PASS = (
    "(clean|ok|pass|passed|passes|passing|bestanden|inordnung|erfolgreich|réussie?|succès|conforme"
    "|validée?|aprobado|superado|superato|geslaagd)"
)
_FAIL = (
    "(fail|fails|failing|broken|nok|ko|durchgefallen|(en)?[ée]chec|échouée?|fallido|fallito"
    "|mislukt|gefaald)"
)
_NOT = "(not|non|without|zero|nicht|kein|keine|ohne|sans|aucun|sin|senza|sem|geen)"
_FREE = "(free|frei|less|los)"

_LABEL_NAME = re.compile(
    "(is|has|had|was|contains?|real|actual|true|n|#|no|nr|num|number|of|total|anzahl|nb|nombre|de"
    f"|post|release|later|future|test|not|non|induces|introduces)*{_DEFECT}"
    "(count|cnt|num|number|anzahl|zahl|flag|label|class|status|prone|proneness|found|gefunden"
    "|reported|detected|present|inducing|introducing|free|frei|yn|yesno)*"
    "|(is|tests?)?(clean|passed|bestanden)|post"
)
_ANY_LABEL_NAME = re.compile("(class)?label|class|target|y")

# These name a label only when the user says so, since they also name metrics and remarks.
_BAD = f"({_DEFECT}|{_FAIL}|errors?|errores|erreurs?|errori|fouten|issues?|bad|rejected)"
_GOOD = f"({_PASS}|correct|good|success|successful|stable|approved|accepted|works)"
_IN_A_NAME = re.compile(
    rf"\b(is|has|was|tests?|qa)?((?P<either>no ?{_BAD})"
    rf"|(?P<clean>{_NOT} ?{_BAD}|{_BAD} ?{_FREE}|{_GOOD}(?! (label|class|target)))"
    rf"|(?P<defective>{_NOT} ?{_GOOD}|{_BAD}))\b"
)

_DEFECTIVE_VALUE = re.compile(f"{_DEFECT}(prone|found)?|{_FAIL}|{_NOT}{_PASS}|nio")
_CLEAN_VALUE = re.compile(f"(no|{_NOT}){_DEFECT}(prone|found)?|{_DEFECT}{_FREE}|{_PASS}|io")
_UNKNOWN_VALUE = re.compile(
    "(un|not|notyet|no)(tested|run|executed|checked|reviewed|labell?ed|known)|tbd|todo|pending"
    "|skip|skipped|blocked|inprogress|open|planned|totest|notstarted|notapplicable|retest"
    "|(un|nicht|nochnicht)(getestet|geprüft|bekannt|ausgeführt|gestartet)|ka|offen|ausstehend"
    "|geplant|blockiert|übersprungen|inarbeit|inbearbeitung|zutesten|entfällt"
    "|(non|pas)(testée?|exécutée?)|[àa](tester|faire)|en(attente|cours)|bloquée?|ignorée?|inconnu"
    "|sinprobar|noprobado|desconocido|pendiente|bloqueado|datestare|nontestato|nietgetest"
)
_RESULT_NAME = re.compile("result|ergebnis|résultat|status|statut|verdict|outcome|befund|esito")


def is_label_name(name: str) -> bool:
    """Whether the name is one that only a defect label has."""
    return bool(_LABEL_NAME.fullmatch(letters(name)))


def is_any_label_name(name: str) -> bool:
    """Whether it is what machine learning calls the label of anything."""
    return bool(_ANY_LABEL_NAME.fullmatch(letters(name)))


def is_result_name(name: str) -> bool:
    """Whether testers might keep their results under this name, among other things."""
    return bool(_RESULT_NAME.search(letters(name)))


def meanings_of_yes(name: str) -> set[int]:
    """What yes may mean under this name: one label, both for ``Pass/Fail``, none for ``Result``.

    Examples
    --------
    >>> meanings_of_yes("All tests passed"), meanings_of_yes("Not OK"), meanings_of_yes("no_bugs")
    ({0}, {1}, {0, 1})
    """
    found = list(_IN_A_NAME.finditer(" ".join(words(name))))
    kinds = {CLEAN: "clean", DEFECTIVE: "defective"}
    return {label for label, kind in kinds.items() if any(m[kind] or m["either"] for m in found)}


def stated_label(text: str) -> int | None:
    """The label that a word such as ``buggy`` or ``passed`` states in any column."""
    if _CLEAN_VALUE.fullmatch(letters(text)):
        # Not so "0 passed" or "3/5 OK".
        return None if any(map(str.isdigit, text)) else CLEAN
    return DEFECTIVE if _DEFECTIVE_VALUE.fullmatch(letters(text)) else None


def says_unknown(text: str) -> bool:
    """Whether a cell in lower case gives no answer. ``none`` does: it counts no defects."""
    if text in ("", "?") or (text in MISSING and text != "none"):
        return True
    return bool(_UNKNOWN_VALUE.fullmatch(letters(text)))
