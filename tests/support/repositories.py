"""Git repositories scripted inside a test, and written by one run of ``git fast-import``.

story = ScriptedRepository(tmp_path / "repo")
first = story.commit("Add the parser", {"parser.py": "a = 1\\n"})
story.branch("topic")
story.commit("Fix a crash", {"parser.py": "a = 2\\n"}, branch="topic", author="b", day=30)
story.merge("topic")
repo = story.build()
story.sha(first)
"""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

DAY = 86400
START = 1_577_836_800  # 2020-01-01
ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "author-a",
    "GIT_AUTHOR_EMAIL": "a@example.invalid",
    "GIT_COMMITTER_NAME": "author-a",
    "GIT_COMMITTER_EMAIL": "a@example.invalid",
}


def git(folder, *arguments, input=None):
    """Git's output, with none of this machine's configuration."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    done = subprocess.run(
        ["git", "-C", folder, *map(str, arguments)],
        input=input,
        capture_output=True,
        env={**inherited, **ENVIRONMENT},
    )
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout.decode(errors="replace").strip()


def code(*names):
    """Distinct lines of code, one for each name: ``code(*"abc")``, ``code(*range(50))``."""
    return "".join(f"value_{name} = compute({name!r})\n" for name in names)


@dataclass(frozen=True)
class Entry:
    """Something other than a plain file: 100755 runs, 120000 links, 160000 is a submodule."""

    mode: str
    content: str


class ScriptedRepository:
    """Commits are a day apart unless ``day`` (counted from 2020-01-01) says otherwise."""

    def __init__(self, path, *, main="main", bare=False, object_format="sha1"):
        self.path = Path(path)
        self.main = main
        self.bare = bare
        self.day = -1
        self._tips = {}
        self._trees = {}
        self._shas = {}
        self._marks = 0
        self._script = []
        self.path.mkdir(parents=True, exist_ok=True)
        options = ["--bare"] if bare else []
        self.git(
            "init", "-q", "--template=", "-b", main, f"--object-format={object_format}", *options
        )

    def git(self, *arguments, input=None):
        return git(self.path, *arguments, input=input)

    def files(self, branch=None):
        """The content of each path at a branch's tip."""
        return self._trees.setdefault(branch or self.main, {})

    def tip(self, branch=None):
        """The mark of a branch's last commit."""
        return self._tips[branch or self.main]

    def commit(
        self, message, files=(), *, branch=None, author="a", day=None, authored=None, merging=()
    ):
        """Write files (None deletes one), and return a mark for ``sha``.

        ``author`` is a letter, or a whole ``Name <address>``. A branch that was never made
        with ``branch`` starts an unrelated history.
        """
        branch = branch or self.main
        self.day = self.day + 1 if day is None else day
        self._marks += 1
        who = author if "<" in author else f"author-{author} <{author}@example.invalid>"
        written, committed = (
            START + round(DAY * (self.day if when is None else when)) for when in (authored, day)
        )
        head = (
            f"commit refs/heads/{branch}\nmark :{self._marks}\n"
            f"author {who} {written} +0000\ncommitter {who} {committed} +0000\n"
        )
        self._script += [head.encode(), _data(message)]
        if branch in self._tips:
            self._script.append(b"from :%d\n" % self._tips[branch])
        self._script += [b"merge :%d\n" % self._tips[other] for other in merging]
        tree = self.files(branch)
        for path, content in dict(files).items():
            self._script.append(_operation(path, content))
            if content is None:
                tree.pop(path, None)
            else:
                tree[path] = content
        self._tips[branch] = self._marks
        return self._marks

    def append(self, message, *paths, **options):
        """Add one new line of code to each of these files, which need not exist."""
        tree = self.files(options.get("branch"))
        files = {
            path: tree.get(path, "") + code(f"{self._marks}_{n}") for n, path in enumerate(paths)
        }
        return self.commit(message, files, **options)

    def rename(self, old, new, message="Move a file", **options):
        content = self.files(options.get("branch"))[old]
        return self.commit(message, {old: None, new: content}, **options)

    def branch(self, name, start=None):
        start = start or self.main
        self._tips[name] = self._tips[start]
        self._trees[name] = dict(self.files(start))
        self._trees[name, "fork"] = dict(self.files(start))
        self._script.append(f"reset refs/heads/{name}\nfrom :{self._tips[name]}\n".encode())

    def merge(self, *others, message=None, files=(), branch=None, **options):
        """Take each file that the other branches changed since they began, then ``files``."""
        taken = {}
        for other in others:
            fork, tip = self._trees.get((other, "fork"), {}), self.files(other)
            taken |= {p: tip.get(p) for p in {**fork, **tip} if fork.get(p) != tip.get(p)}
            self._trees[other, "fork"] = dict(tip)
        message = message or f"Merge branch '{others[0]}'"
        return self.commit(message, taken | dict(files), branch=branch, merging=others, **options)

    def tag(self, name, branch=None):
        self._script.append(f"reset refs/tags/{name}\nfrom :{self.tip(branch)}\n".encode())

    def build(self, *, checkout=False):
        """Write what was scripted since the last call. ``checkout`` fills index and work tree."""
        marks = (self.path if self.bare else self.path / ".git").resolve() / "marks"
        options = [f"--import-marks-if-exists={marks}", f"--export-marks={marks}"]
        self.git("fast-import", "--quiet", "--force", *options, input=b"".join(self._script))
        self._script = []
        if marks.exists():
            self._shas = dict(line.split() for line in marks.read_text("ascii").splitlines())
        if checkout:
            self.git("reset", "-q", "--hard")
        return self.path

    def sha(self, mark):
        if f":{mark}" not in self._shas:
            self.build()
        return self._shas[f":{mark}"]


def _bytes(text):
    return text if isinstance(text, bytes) else text.encode()


def _data(content):
    return b"data %d\n%s\n" % (len(_bytes(content)), _bytes(content))


def _operation(path, content):
    escaped = _bytes(path).replace(b"\\", b"\\\\").replace(b'"', b'\\"').replace(b"\n", b"\\n")
    if content is None:
        return b'D "%s"\n' % escaped
    entry = content if isinstance(content, Entry) else Entry("100644", content)
    if entry.mode == "160000":
        return b'M 160000 %s "%s"\n' % (entry.content.encode(), escaped)
    return b'M %s inline "%s"\n%s' % (entry.mode.encode(), escaped, _data(entry.content))
