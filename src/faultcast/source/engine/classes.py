"""The class metrics that one file's syntax can give.

After Chidamber and Kemerer, "A Metrics Suite for Object Oriented Design" (1994).
"""

import re
from collections import defaultdict

import numpy as np

from faultcast.core.arrays import Ints
from faultcast.source.engine.definitions import ANONYMOUS, Outline
from faultcast.source.engine.forest import NONE, Forest
from faultcast.source.engine.groups import Groups
from faultcast.source.engine.tokens import Tokens


def class_counts(
    forest: Forest, outline: Outline, tokens: Tokens, cyclomatic: Ints
) -> dict[str, Ints]:
    """``cyclomatic`` is that of each function."""
    classes, functions = outline.classes, outline.functions
    named = np.array([name != ANONYMOUS for name in functions.names], dtype=bool)
    methods = np.flatnonzero((outline.class_of_method != NONE) & named)
    by_class = Groups(outline.class_of_method, classes.groups.size)
    signatures = tokens.names_in(forest.language.signatures)

    method_names = _names_by_class(classes.groups, signatures, tokens)
    declared = classes.groups.total(signatures)
    only_declared = [set(names) for names in method_names]
    for method, owner in zip(methods.tolist(), by_class.of[methods].tolist(), strict=True):
        name = functions.names[method].encode()
        method_names[owner].add(name)
        # A signature and its body further down are one method.
        declared[owner] -= name in only_declared[owner] and declared[owner] > 0
    method_count = by_class.total(methods) + declared

    called = _names_by_class(classes.groups, tokens.called, tokens)
    outside = [len(names - own) for names, own in zip(called, method_names, strict=True)]
    fields = tokens.names_in(forest.language.fields)
    return {
        "wmc": by_class.total(methods, cyclomatic[methods]),
        "nom": method_count,
        "rfc": method_count + np.array(outside, dtype=np.int64),
        "cbo": _coupling(forest, outline, tokens),
        "lcom": _lack_of_cohesion(forest, outline, tokens, methods, fields),
        "fields": classes.groups.distinct(fields, tokens.word[fields]),
    }


def base_names(forest: Forest, outline: Outline, tokens: Tokens) -> list[list[str]]:
    names = _names_by_class(outline.classes.groups, tokens.names_in(forest.language.bases), tokens)
    return [sorted(name.decode("utf-8", "replace") for name in bases) for bases in names]


def _names_by_class(groups: Groups, nodes: Ints, tokens: Tokens) -> list[set[bytes]]:
    names: list[set[bytes]] = [set() for _ in range(groups.size)]
    owners, words = groups.pairs(nodes, tokens.word[nodes])
    for owner, word in zip(owners.tolist(), words.tolist(), strict=True):
        names[owner].add(tokens.words[word])
    return names


def _coupling(forest: Forest, outline: Outline, tokens: Tokens) -> Ints:
    classes = outline.classes
    is_type = re.compile(forest.language.type_names).fullmatch
    mentioned = _names_by_class(classes.groups, tokens.names_in(forest.language.types), tokens)
    others = (names - {own.encode()} for names, own in zip(mentioned, classes.names, strict=True))
    return np.array([len([*filter(is_type, names)]) for names in others], dtype=np.int64)


def _lack_of_cohesion(
    forest: Forest, outline: Outline, tokens: Tokens, methods: Ints, fields: Ints
) -> Ints:
    """Pairs of methods that share no field, less those that share one."""
    classes, functions = outline.classes.groups, outline.functions.groups
    uses = tokens.names_in(forest.language.field_uses)
    uses = uses[np.isin(functions.of[uses], methods)]
    use_keys, field_keys = (
        classes.of[n] * len(tokens.words) + tokens.word[n] for n in (uses, fields)
    )
    uses = uses[np.isin(use_keys, field_keys)]
    fields_used: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    users, words = functions.pairs(uses, tokens.word[uses])
    owners = outline.class_of_method[users]
    for owner, method, word in zip(owners.tolist(), users.tolist(), words.tolist(), strict=True):
        fields_used[owner][method].append(word)

    sizes = np.bincount(outline.class_of_method[methods], minlength=classes.size)
    lack = np.zeros(classes.size, dtype=np.int64)
    for owner, used in fields_used.items():
        pairs = sizes[owner] * (sizes[owner] - 1) // 2
        lack[owner] = max(pairs - 2 * _sharing_pairs(list(used.values())), 0)
    return lack


def _sharing_pairs(fields_by_method: list[list[int]]) -> int:
    earlier_users: dict[int, int] = defaultdict(int)  # Sets of methods, as bits.
    pairs = 0
    for method, fields in enumerate(fields_by_method):
        partners = 0
        for field in fields:
            partners |= earlier_users[field]
        for field in fields:
            earlier_users[field] |= 1 << method
        pairs += partners.bit_count()
    return pairs
