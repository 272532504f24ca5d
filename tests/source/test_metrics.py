"""Examples small enough to count with a pencil."""

import math
import re
from pathlib import Path

import pytest

from faultcast.source.inheritance import inheritance
from faultcast.source.languages import LANGUAGES
from faultcast.source.records import LEVELS
from faultcast.workflows.metrics import metrics
from tests.support.sources import CARTS, functions, measure


def test_halstead():
    # Operators: def ( , : return + * twice. Operands: f, a three times, b twice, "x y".
    row = functions("a.py", 'def f(a, b): return a + b * a * "x y"')["f"]
    counts = [row[key] for key in ("operators", "unique_operators", "operands", "unique_operands")]
    assert counts == [8, 7, 7, 4]
    assert row["halstead_volume"] == pytest.approx(15 * math.log2(11), abs=1e-4)
    assert row["halstead_difficulty"] == 7 / 2 * 7 / 4


def test_kinds_of_line():
    text = '"""Two\nlines."""\n\nx = 1  # mixed\ny = """\n# text\n"""\n# alone\n'
    [row] = measure("a.py", text).file.rows()
    kinds = [row[f"{kind}_lines"] for kind in ("code", "comment", "mixed", "blank")]
    assert kinds == [4, 3, 1, 1]
    assert row["comment_share"] == pytest.approx(4 / 7, abs=1e-4)


@pytest.mark.parametrize(
    ("body", "cyclomatic", "cognitive", "essential"),
    [
        ("return a && b && c || d && e;", 5, 3, 1),
        ("return a || (b && c) || d;", 4, 3, 1),
        ("g(a && b, c && d);", 3, 2, 1),
        ("switch (a) { case 1: g(); break; case 2: break; default: h(); }", 3, 1, 1),
        ("while (a) { if (b) break; }", 3, 3, 3),
        ("if (a) { while (b) { continue; } }", 3, 3, 2),
        ("out: for (;;) { for (;;) { if (a) continue out; } }", 4, 7, 4),
        ("try { if (a) g(); } catch (E e) { if (b) g(); } finally { h(); }", 4, 4, 1),
        ("run(() -> { if (a) return; });", 2, 2, 2),
        ("if (a) g(); else { if (b) h(); }", 3, 4, 1),
        ("f(); this.f();", 1, 1, 1),
        ("other.f(); super.f();", 1, 0, 1),
    ],
)
def test_control_flow(body, cyclomatic, cognitive, essential):
    row = functions("A.java", f"class A {{ Object f() {{ {body} }} }}")["A.f"]
    found = row["cyclomatic"], row["cognitive"], row["essential_complexity"]
    assert found == (cyclomatic, cognitive, essential)


@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ("py", "def f(a):\n match a:\n  case 1: pass\n  case [b]: pass\n  case _: pass"),
        ("c", "void f(int a) { switch (a) { case 1: case 2: g(); default: h(); } }"),
        ("cs", "int f(int a) => a switch { 1 => 2, 2 => 3, _ => 4 };"),
        ("go", "func f(a int) { switch a { case 1: case 2, 3: default: } }"),
        ("js", "function f(a) { switch (a) { case 1: case 2: default: } }"),
        ("kt", "fun f(a: Int) = when (a) {\n1 -> 2\n2 -> 3\nelse -> 4\n}"),
        ("php", "<?php function f($a) { return match ($a) { 1 => 2, 2 => 3, default => 4 }; }"),
        ("rb", "def f(a)\ncase a\nwhen 1 then 2\nwhen 2 then 3\nelse 4\nend\nend"),
        ("rs", "fn f(a: u8) -> u8 { match a { 1 => 2, 2 => 3, _ => 4 } }"),
    ],
)
def test_a_default_case_adds_no_path(ending, text):
    row = functions(f"a.{ending}", text)["f"]
    assert (row["cyclomatic"], row["cognitive"], row["parameters"]) == (3, 1, 1)


def test_calling_an_overload_or_a_builtin_is_not_recursion():
    java = measure("A.java", "class A { void f() { f(1); } void f(int a) { } }")
    python = measure("a.py", "class A:\n def open(self): open()\ndef walk(): walk()")
    assert java.functions["cognitive"].tolist() == [0, 0]
    assert python.functions["cognitive"].tolist() == [0, 1]


def test_a_declared_method_and_its_body_are_one():
    text = "struct A { int f(); int g(); int x; };\nint A::f() { return x; }\nvoid B::h() {}\n"
    found = measure("a.cpp", text)
    assert found.classes.names == ["A", "B"]
    assert found.kinds == ["class", "part"]
    assert found.classes["nom"].tolist() == [2, 1]


def test_inheritance():
    files = {
        "a/Shape.java": "interface Drawn {} class Shape implements Drawn {}"
        "class Box extends Shape {}",
        "a/Cube.kt": "class Cube : Box(), Drawn\n",
        "b/Box.java": "class Box extends lib.Box2 {}",
        "b/Crate.java": "class Crate extends Box {}",
        "c/shapes.py": "class Shape(lib.Shape): pass",
        "d/a.h": "class Top {};\nclass Low : public Top { void f(); };",
        "d/a.cpp": "void Low::f() {}",
    }
    found = inheritance(list(files), [measure(*file) for file in files.items()])
    assert found["dit"].tolist() == [0, 0, 1, 2, 0, 1, 0, 0, 1, 1]
    assert found["noc"].tolist() == [0, 1, 1, 0, 1, 0, 0, 1, 0, 0]


def test_circular_and_long_inheritance_ends():
    chain = "".join(f"class C{n + 1}(C{n}): pass\n" for n in range(3000))
    found = inheritance(["a.py"], [measure("a.py", f"class C0(C3000): pass\n{chain}")])
    assert found["dit"].max() == 3000


def test_the_manual_defines_every_column_and_ending(tmp_path):
    page = (Path(__file__).parents[2] / "docs/metrics.md").read_text(encoding="utf-8")
    documented = {level: set() for level in LEVELS}
    for names, levels in re.findall(r"^\| (`.*?`) \| (all|[a-z, ]+) \|", page, re.MULTILINE):
        for level in LEVELS if levels == "all" else levels.split(", "):
            documented[level] |= set(re.findall(r"\w+", names))
    (tmp_path / "cart.py").write_text(CARTS["py"])
    assert documented == {level: set(metrics(tmp_path, level)["rows"][0]) for level in LEVELS}
    assert set(re.findall(r"`\.([\w+]+)`", page)) - {"gitignore", "gitattributes"} == set(LANGUAGES)
