"""Examples that are data: tables, settings, JSON and the YAML of CI services."""

import json
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from faultcast import read_table
from tests.docs.pages import ROOT, text_of
from tests.docs.usage import check_arguments, check_usage


def is_bench_file(block):
    return block.language == "toml" and "tables" in tomllib.loads(block.text)


def _check_table(block):
    with TemporaryDirectory() as folder:
        path = Path(folder, "example.csv")
        path.write_text(block.text, encoding="utf-8")
        assert len(read_table(path))


def _check_yaml(block):
    inputs = yaml.safe_load(text_of(ROOT / "action.yml"))["inputs"]
    hooks = {h["id"]: h["entry"] for h in yaml.safe_load(text_of(ROOT / ".pre-commit-hooks.yaml"))}
    for node in _nodes(yaml.safe_load(block.text)):
        if isinstance(node, str):
            check_usage(node)
        elif isinstance(node, dict) and "faultcast" in node.get("uses", ""):
            unknown = node.get("with", {}).keys() - inputs
            assert not unknown, f"The action has no input {sorted(unknown)}"
        elif isinstance(node, dict) and "faultcast" in node.get("id", "") and "run" not in node:
            assert node["id"] in hooks, f"There is no hook {node['id']}"
            check_arguments([*hooks[node["id"]].split()[1:], *map(str, node.get("args", []))])


def _nodes(node):
    yield node
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _nodes(child)


CHECKS = {"csv": _check_table, "json": lambda block: json.loads(block.text), "yaml": _check_yaml}
