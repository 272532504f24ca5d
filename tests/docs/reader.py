"""Follows a page from top to bottom, as a reader would, in one shell and one Python session."""

import doctest
import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path
from types import ModuleType
from unittest.mock import patch

from faultcast.cli.main import main
from faultcast.datasets.public import catalog
from tests.docs import own_server
from tests.docs.formats import CHECKS, is_bench_file
from tests.docs.pages import SHELLS, blocks
from tests.docs.shell import Shell, is_complete
from tests.docs.shortcuts import take_shortcuts
from tests.docs.shown_output import check_shown, is_refusal
from tests.docs.usage import COMMAND_START, check_usage
from tests.support.programs import program

NOT_EXAMPLES = ("text", "latex", "tex", "nginx", "caddyfile")
EXCUSED = {
    r"(python3? -m )?(pip|pipx|uv|venv)\b|(source|\.) \S+/activate": "installs packages",
    r"make\b|\.ci/|(python3? -m )?pytest\b|python -m tests\.": "works on faultcast's own checkout",
    r"gh\b|pre-commit\b": "needs a network",
    r"python3? (-m )?benchmarks[./]": "takes minutes, on real data",
    r"faultcast reproduce\b": "takes minutes, on real data",
}
FAILED_GATE = 1
# faultcast's code for bad input, and curl's for a status from 400.
REFUSALS = {2, 22}

_TEAM_SERVER = "https://qa.example.com"
_SERVER = re.compile(rf"(http://)?(127\.0\.0\.1|localhost):\d+|{re.escape(_TEAM_SERVER)}")
_CLONE = re.compile(r"(git clone .*?)https://\S+/(\S+?)(?:\.git)?(?=\s|$)")
_ADDRESS = re.compile(r"\b(?!sqlite|file)\w+://[^\s'\"]*|--scheduler|scheduler=|git@")


class Reader:
    def __init__(self, stand_ins, folder, monkeypatch):
        self._stand_ins, self._home, self._work = stand_ins, folder / "home", folder / "shop"
        shutil.copytree(stand_ins.work, self._work)
        take_shortcuts(monkeypatch)
        monkeypatch.setattr(catalog, "public_tables", lambda: stand_ins.public)
        monkeypatch.setattr("faultcast.workflows.datasets.public_tables", catalog.public_tables)
        monkeypatch.setattr(sys, "path", list(sys.path))
        for name in ("DATABASE", "MODELS", "TOKEN"):
            monkeypatch.delenv(f"FAULTCAST_{name}", raising=False)
        monkeypatch.setenv("FAULTCAST_DATA", str(stand_ins.data))
        monkeypatch.setenv("FAULTCAST_DATA_URL", "no-downloads:")
        monkeypatch.setenv("FAULTCAST_SERVER_DATA", str(folder / "server"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        self._server = own_server.OwnServer(monkeypatch)
        self._session = ModuleType("__main__")
        self._shell = Shell(self._work, self._home, self._call)

    def close(self):
        self._shell.close()
        self._server.stop()
        for name, module in list(sys.modules.items()):
            if str(self._work) in str(getattr(module, "__dict__", {}).get("__file__")):
                del sys.modules[name]

    def follow(self, page):
        for block in blocks(page):
            try:
                self._follow(block)
            except Exception as error:
                error.add_note(f"In the example at {block.place}")
                raise

    def _follow(self, block):
        if block.file:
            self._save(block.file, self._with_stand_ins(block.text))
        if block.language in SHELLS and (block.excuse or block.file):
            check_usage(block.text)
        elif block.language == "python" and (block.excuse or block.file):
            compile(block.text, block.place, "exec")
        elif block.excuse or block.language in NOT_EXAMPLES:
            pass
        elif block.language in SHELLS:
            for command, shown in _commands(block):
                self._command(command, shown)
        elif block.language in ("python", "pycon"):
            self._python(block)
        elif block.language == "toml":
            self._toml(block)
        elif not block.file or block.language != "csv":
            assert block.language in CHECKS, f"No way to run an example in {block.language}"
            CHECKS[block.language](block)

    def _save(self, name, text):
        target = shlex.quote(name)
        (self._home / "saved").write_text(text, encoding="utf-8")
        self._run(f'mkdir -p "$(dirname {target})" && cp ~/saved {target}')

    def _command(self, command, shown):
        if any(re.search(rf"{COMMAND_START}(\S+/)?({pattern})", command) for pattern in EXCUSED):
            check_usage(command)
            return
        for needed in re.findall(r"\b(curl|jq|sqlite3) ", command):
            program(needed)
        # The server goes to the background by itself, and is ready when the command returns.
        command = re.sub(r"(faultcast serve.*) &(?!&)", r"\1", command)
        self._run(self._with_stand_ins(command), shown)

    def _python(self, block):
        path = self._home / f"{block.place.replace(':', '-')}.{block.language}"
        path.write_text(self._with_stand_ins(block.text), encoding="utf-8")
        comments = re.search(r"^print\(.*\n((?:#.*\n)+)\Z", block.text, re.MULTILINE)
        shown = re.sub(r"^# ?", "", comments[1], flags=re.MULTILINE) if comments else ""
        self._run(f"_relay session {shlex.quote(str(path))}", shown)

    def _toml(self, block):
        """A bench file is run. Settings are in force for one scan, or for good if saved."""
        if is_bench_file(block):
            if not block.file:
                self._save("example.toml", block.text)
                self._run("faultcast bench example.toml")
        elif block.file:
            self._run("faultcast scan")
        else:
            self._run("[ ! -e faultcast.toml ] || mv faultcast.toml ~")
            self._save("faultcast.toml", self._with_stand_ins(block.text))
            self._run("faultcast scan && rm faultcast.toml")
            self._run("[ ! -e ~/faultcast.toml ] || mv ~/faultcast.toml .")

    def _run(self, command, shown=""):
        result = self._shell.run(command)
        story = f"$ {command}\n{result.out}{result.err}"
        if is_refusal(shown):
            assert result.failures, f"It was not refused:\n{story}"
        allowed = REFUSALS if is_refusal(shown) else set()
        if "faultcast diff" in command:
            allowed = allowed | {FAILED_GATE}
        assert result.failures <= allowed, f"Exit code {sorted(result.failures)}:\n{story}"
        check_shown(shown, result.out, result.err)
        self._server.finish_jobs()

    def _with_stand_ins(self, text):
        """Placeholders become real, and no address is left but that of the test's own server."""
        text = _CLONE.sub(self._local_clone, text)
        foreign = _ADDRESS.findall(_SERVER.sub("", re.sub(r"(^|\s)#.*", "", text)))
        assert not foreign, f"A test cannot use {foreign}. Excuse it: <!-- not run: REASON -->"
        if _SERVER.search(text) or "fc_..." in text:
            in_use = not self._server.url or _TEAM_SERVER in text
            if not self._server.url:
                self._run("faultcast serve")
                self._run(f"export FAULTCAST_TOKEN={self._server.token}")
            if in_use:
                self._server.add_shop()
            text = _SERVER.sub(self._server.url, text).replace("fc_...", self._server.token)
        text = re.sub(r'(?<="module": )\d+', lambda _: str(self._server.first_in_queue()), text)
        return text.replace("3f2a9c1", self._stand_ins.fix)

    def _local_clone(self, clone):
        link = self._home / "origins" / clone[2]
        link.parent.mkdir(exist_ok=True)
        if not link.exists():
            link.symlink_to(self._stand_ins.origin)
        return f"{clone[1]}{shlex.quote(link.as_uri())}"

    def _call(self, name, arguments):
        try:
            if name == "faultcast":
                main(arguments + (own_server.OPTIONS if arguments[:1] == ["serve"] else []))
            with patch.object(sys, "path", [str(Path.cwd()), *sys.path]):
                if name == "session":
                    return self._in_session(Path(arguments[0]))
                with patch.object(sys, "argv", arguments):
                    runpy.run_path(arguments[0], run_name="__main__")
        except SystemExit as stopped:
            return stopped.code or 0
        return 0

    def _in_session(self, path):
        text, names = path.read_text(encoding="utf-8"), vars(self._session)
        real, sys.modules["__main__"] = sys.modules["__main__"], self._session
        try:
            if path.suffix == ".python":
                exec(compile(text, path, "exec"), names)
                return 0
            test = doctest.DocTestParser().get_doctest(text, names, path.name, None, 0)
            test.globs = names
            runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
            return min(runner.run(test, clear_globs=False).failed, 1)
        finally:
            sys.modules["__main__"] = real


def _commands(block):
    """Each command, with the output shown under it. Only a block with prompts shows any."""
    prompt = "$ " if block.text.startswith("$ ") else ""
    lines = block.text.splitlines(keepends=True)
    while lines:
        command, shown = lines.pop(0).removeprefix(prompt), ""
        while not is_complete(command):
            assert lines, f"bash cannot parse: {command}"
            command += lines.pop(0)
        while lines and not lines[0].startswith(prompt):
            shown += lines.pop(0)
        yield command, shown
