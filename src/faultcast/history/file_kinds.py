"""Telling product code from tests, documents, vendored and generated files."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import compress

import numpy as np

from faultcast.core.arrays import Bools, Ints
from faultcast.core.errors import InputError
from faultcast.core.settings import Settings
from faultcast.history.mining.syntax import syntax_of
from faultcast.history.records import NONE, Kind

_FOLDERS = {
    Kind.VENDORED: r"_?vendor(?:ed)?|third[_-]?party|3rd[_-]?party|node_modules|bower_components"
    r"|site-packages|\.yarn|\.?venv|godeps|pods",
    Kind.GENERATED: r"_*generated_*|generated-sources",
    Kind.TEST: r"_*(?:unit|integration|functional)?tests?_*|test(?:data|suite|cases|ing)|specs"
    r"|.+[._-]tests?|tests[._-].+|test[._-](?:data|d|dts|cases|utils?|helpers?|support|suite)"
    r"|_*(?:fixtures?|mocks|snapshots)__|fixtures|e2e|cypress|(?-i:\w+Tests?)"
    r"|_*bench(?:es|marks?)?_*|fuzz",
    Kind.DOC: r"docs?|documentation|examples?|samples?|demos?|tutorials?|playgrounds?"
    r"|(?:examples|samples)-.+|.+[_-](?:examples|samples)|.+-(?:example|sample|demo)",
}
# Deeper down, these names are as often a part of the product.
_TOP_FOLDERS = {
    "deps": Kind.VENDORED,
    "extern": Kind.VENDORED,
    "external": Kind.VENDORED,
    "dist": Kind.GENERATED,
    "t": Kind.TEST,
}
_NAMES = {
    Kind.GENERATED: r".*(?:[.-]min\.js|\.bundle\.js|\.pb(?:\.gw)?\.\w+|_pb2(?:_grpc)?\.py|_pb\.js"
    r"|[._]generated\.\w+|\.designer\.cs|\.g\.(?:cs|dart)|\.freezed\.dart)|zz_generated.*",
    Kind.TEST: r"test[_-].*|conftest\.py|tests?\.(?:py|rs)|.*[._-](?:unit)?tests?\.\w+"
    r"|.*\.(?:spec|test-d|bench|cy)\.\w+|.*_spec\.(?:rb|lua|js|cr)"
    r"|(?-i:\w+(?:Tests?|TestCase|[a-z]IT)\.(?:java|kt|scala|groovy|cs|php|swift))",
    # Settings of tools, written in a language. An app.config.ts is the product's own.
    Kind.OTHER: r"\..+|(?:grunt|gulp|nox|danger)file\..+|.+\.gradle\.kts|mix\.exs"
    r"|(?:webpack|rollup|vite|vitest|jest|babel|eslint|prettier|stylelint|commitlint|playwright"
    r"|cypress|karma|tailwind|postcss|tsup)\.(?:.+\.)?conf(?:ig)?\..+",
}
_TOP_SCRIPTS = re.compile(r"setup\.py|(?:build|release|autogen)\.(?:sh|ps1)", re.IGNORECASE)
_TOOL_FOLDERS = (".github/", ".gitlab/", ".circleci/", ".ci/", ".mvn/", ".devcontainer/", "ci/")
_MARKUP = r".*\.(?:md|mdx|markdown|rst|adoc|rdoc|tex)"
_NOTICE = r"readme|change(?:s|log)|news|licen[sc]e"
_DOCUMENT = re.compile(rf"{_MARKUP}|.*\.txt|(?:{_NOTICE}).*", re.IGNORECASE)
_PROSE = re.compile(rf"{_MARKUP}|(?:{_NOTICE}|notice|authors)(?:-\w+)?(?:\.txt)?", re.IGNORECASE)
# Below such a root, folders are package names: com/example is no example.
_PACKAGE_ROOT = re.compile(r"(?:^|/)src/main/|(?:^|/)(?:com|org)/(?=example)")
_ATTRIBUTES = {
    "linguist-vendored": Kind.VENDORED,
    "linguist-generated": Kind.GENERATED,
    "linguist-documentation": Kind.DOC,
}


def _either(patterns: Mapping[Kind, str]) -> re.Pattern[str]:
    groups = (f"(?P<{kind.name}>{pattern})" for kind, pattern in patterns.items())
    return re.compile("|".join(groups), re.IGNORECASE)


_FOLDER = _either(_FOLDERS)
_NAME = _either(_NAMES)


# `diff` asks about every path twice: without the change, and with it.
@lru_cache(maxsize=2**17)
def kind_of(path: str) -> Kind:
    """What a path alone says.

    Examples
    --------
    >>> kind_of("src/app.py").name, kind_of("src/app_test.go").name
    ('PRODUCT', 'TEST')
    """
    folder, _, name = path.rpartition("/")
    if (kind := _folder_kind(folder)) is not None:
        return kind
    if syntax_of(name) is None:
        return Kind.DOC if _DOCUMENT.fullmatch(name) else Kind.OTHER
    if path.startswith(_TOOL_FOLDERS) or _TOP_SCRIPTS.fullmatch(path):
        return Kind.OTHER
    match = _NAME.fullmatch(name)
    return Kind[match.lastgroup] if match and match.lastgroup else Kind.PRODUCT


def are_tests(paths: Sequence[str], kinds: Ints) -> Bools:
    """Projects mark their tests as vendored, say, to keep them out of language statistics."""
    tests = kinds == Kind.TEST
    marked = np.isin(kinds, list(_ATTRIBUTES.values()))
    tests[marked] = [kind_of(path) == Kind.TEST for path in compress(paths, marked.tolist())]
    return np.asarray(tests)


def may_configure(path: str) -> bool:
    """Whether a file that passes for a document by its name may be read by a program.

    Examples
    --------
    >>> [may_configure(path) for path in ("CMakeLists.txt", "news.json", "NEWS.txt", "docs/a.txt")]
    [True, True, False, False]
    """
    folder, _, name = path.rpartition("/")
    by_name = _folder_kind(folder) is None and kind_of(path) == Kind.DOC
    return by_name and not _PROSE.fullmatch(name)


@cache
def _folder_kind(folder: str) -> Kind | None:
    if root := _PACKAGE_ROOT.search(f"{folder}/"):
        folder = folder[: root.start()]
    names = folder.split("/")
    if names[0] in _TOP_FOLDERS:
        return _TOP_FOLDERS[names[0]]
    for depth, name in enumerate(names):
        if name == "spec" and not {"lib", "src", "pkg"}.intersection(names[:depth]):
            return Kind.TEST
        if (match := _FOLDER.fullmatch(name)) and match.lastgroup:
            return Kind[match.lastgroup]
    return None


def classify_paths(
    paths: Sequence[str], attributes: Mapping[str, str], settings: Settings
) -> tuple[Ints, Bools]:
    """Each path's kind, and whether somebody stated it, so that content may not overrule it.

    ``attributes`` holds the text of each ``.gitattributes`` file, by its path.
    """
    kinds = np.array([kind_of(path) for path in paths], dtype=np.int64)
    stated = np.zeros(len(paths), dtype=bool)
    for kind, values in _linguist_values(paths, attributes).items():
        denied = _sources_among(values == 0, paths)
        kinds[denied & (kinds == kind)] = Kind.PRODUCT
        kinds[values == 1] = kind
        stated |= (values == 1) | (denied & (kind == Kind.GENERATED))
    chosen = named_as_product(paths, settings)
    kinds[chosen] = Kind.PRODUCT
    return kinds, stated | chosen


def named_as_product(paths: Sequence[str], settings: Settings) -> Bools:
    """The source files that the ``product`` setting names."""
    if not settings.product:
        return np.zeros(len(paths), dtype=bool)
    return _sources_among(_matches(settings.product, paths), paths)


def _sources_among(chosen: Bools, paths: Sequence[str]) -> Bools:
    sources = np.zeros(len(paths), dtype=bool)
    sources[chosen] = [syntax_of(path) is not None for path in compress(paths, chosen.tolist())]
    return sources


def within_scope(paths: Sequence[str], settings: Settings) -> Bools:
    """Which paths the ``include`` and ``exclude`` settings let through."""
    inside = np.ones(len(paths), dtype=bool)
    if settings.include:
        inside &= _matches(settings.include, paths)
    if settings.exclude:
        inside &= ~_matches(settings.exclude, paths)
    return inside


def idle_patterns(patterns: Sequence[str], paths: Sequence[str]) -> list[str]:
    """Those that match no path, and so are probably mistyped."""
    return [each for each in patterns if not _matches([each.removeprefix("!")], paths).any()]


def _matches(patterns: Sequence[str], paths: Sequence[str]) -> Bools:
    # A shell's completion writes ./src, which in .gitignore would match nothing.
    anchored = [re.sub(r"^(!?)\.(?:/?$|(?=/))", r"\1", pattern) or "*" for pattern in patterns]
    try:
        matches = _matcher(anchored)
    except ValueError as error:
        raise InputError(f"Bad path pattern: {error}.") from error
    return np.array([matches(path) for path in paths], dtype=bool)


def _matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(patterns).match_file


def _linguist_values(paths: Sequence[str], attributes: Mapping[str, str]) -> dict[Kind, Ints]:
    """For each kind, 1 where its attribute is set and 0 where it is unset."""
    values: dict[Kind, Ints] = {}
    # As in git, deeper files and later lines win.
    for source in sorted(attributes, key=len):
        if "linguist-" not in attributes[source]:
            continue
        folder = source.removesuffix(".gitattributes")
        below = [(row, p[len(folder) :]) for row, p in enumerate(paths) if p.startswith(folder)]
        for line in attributes[source].splitlines():
            if "linguist-" not in line or line.lstrip().startswith(("#", "!")):
                continue
            pattern, *words = line.split()
            for word in words:
                name, _, value = word.lstrip("-!").partition("=")
                if (kind := _ATTRIBUTES.get(name)) is None:
                    continue
                try:
                    matches = _matcher([pattern])
                except ValueError:  # git, too, passes over a pattern that it cannot read
                    continue
                state = NONE if word[0] == "!" else int(word[0] != "-" and value != "false")
                column = values.setdefault(kind, np.full(len(paths), NONE))
                column[[row for row, path in below if matches(path)]] = state
    return values
