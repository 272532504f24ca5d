"""Code on which metric tools go wrong."""

import pytest

from faultcast.source import measure as measuring
from faultcast.source.measure import MAX_SOURCE_BYTES, measure_sources
from tests.support.sources import CARTS, functions, measure

MACROS = """
#pragma once
namespace lib LIB_VISIBILITY(default)
{
LIB_BEGIN_NAMESPACE
  template<typename T>
    class LIB_API stack : public base<T>
    {
      Q_OBJECT
    public:
      LIB_CONSTEXPR explicit stack(int n) LIB_NOEXCEPT_IF(is_safe(T)) : size_(n) { }

      LIB_NODISCARD
      bool empty() const LIB_NOEXCEPT { return size_ == 0; }

#if LIB_STANDARD >= 2011
      void push(T&& item) {
#else
      void push(const T& item, int copies) {
#endif
        LIB_TRY { grow(); } LIB_CATCH(...) { shrink(); }
        each_item(item, items_) { if LIB_CONSTEXPR (is_small) touch(item); }
      }
    };
  int LIB_CALL version() { return (int) LIB_VERSION; }
LIB_END_NAMESPACE
}
"""


def test_functions_are_found_among_macros():
    found = functions("stack.h", MACROS)
    paths = {name: row["cyclomatic"] for name, row in found.items()}
    assert paths == {"stack.stack": 1, "stack.empty": 1, "stack.push": 3, "version": 1}
    assert found["stack.push"]["parameters"] == 1
    assert found["version"]["line"] == 25


def test_types_in_capitals_are_not_taken_for_macros():
    text = (
        "FILE *open_log(void) { DWORD n = MAX; if (n) LOG(n); return NULL; }\nBOOL\nok(HWND w) {}"
    )
    found = measure("a.c", text)
    assert found.functions.names == ["open_log", "ok"]
    assert found.functions["calls"].tolist() == [1, 0]
    assert found.functions["parameters"].tolist() == [0, 1]
    assert found.file["parse_errors"] == 0


def test_both_sides_of_a_conditional_are_measured_but_not_dead_code():
    text = "#ifdef A\nvoid a() {}\n#else\nvoid b() {}\n#endif\n#if 0\nvoid c() { it's\n#endif\n"
    assert list(functions("a.c", text)) == ["a", "b"]


def test_parse_errors_are_counted_and_the_rest_is_measured():
    found = measure("a.java", "class A { void f() { int = ; } void g() { if (a) h(); } }")
    assert found.file["parse_errors"] >= 1
    assert found.functions["cyclomatic"].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("/* A class of\n * namespace tools. */\nstruct a { int class; };", "C"),
        ("namespace a {\nint f();\n}", "C++"),
        ("class A\n{\n};", "C++"),
        ("template <class T> T f(T t);", "C++"),
        ("inline std::string name();", "C++"),
    ],
)
def test_the_language_of_a_header(text, language):
    assert measure("a.h", text).language == language


@pytest.mark.parametrize("ending", ["js", "jsx", "tsx"])
def test_jsx(ending):
    text = "const List = ({ items }) => <ul>if {items.map(i => i.on && <li>it's</li>)}</ul>;"
    found = measure(f"a.{ending}", text)
    assert (found.functions.names, found.functions["cyclomatic"].tolist()) == (["List"], [2])
    assert found.file["parse_errors"] == 0


def test_nested_functions_lambdas_and_decorators():
    text = """class A:
    @retry(3)
    async def outer(self, a, *rest, b=1, **more):
        def inner(c):
            if c: pass
        return sorted(a, key=lambda x, y: x if x else y)
double = lambda x: 2 * x
"""
    found = {
        name: [row[key] for key in ("start_line", "line", "end_line", "cyclomatic", "parameters")]
        for name, row in functions("a.py", text).items()
    }
    assert found == {
        "A.outer": [2, 3, 6, 2, 4],
        "A.outer.inner": [4, 4, 5, 2, 1],
        "double": [7, 7, 7, 1, 1],
    }


@pytest.mark.parametrize(
    ("ending", "text", "names"),
    [
        ("js", "(function () { a.b = function () {}; x = { 'c': () => 1 }; })()",
         ["<anonymous>", "<anonymous>.a.b", "<anonymous>.c"]),
        ("ts", "class A { f = () => 1; g(): void; g() {} }", ["A.f", "A.g"]),
        ("java", "class A { void f() { new B() { void g() {} }; } }", ["A.f", "A.f.<anonymous>.g"]),
        ("cs", "class A { int P { get => 1; set {} } int Q { get; } ~A() {} }",
         ["A.P.get", "A.P.set", "A.~A"]),
        ("cpp", "template<class T> T& n::A<T>::operator+(T t) {} A::operator int() {}",
         ["A.operator+", "A.operator int"]),
        ("c", "int (*pick(int a))(int, int) {}", ["pick"]),
        ("c", "static void printflike(1, 2)\nsay(const char *format, ...) {}", ["say"]),
        ("go", "var f = func() {}\nfunc (t *Tree[K]) g() {}", ["f", "Tree.g"]),
        ("rs", "impl<'a, T> Tr for &'a m::A<T> {\n    cfg_io! {\n        fn f() {}\n    }\n}",
         ["A.f"]),
        ("kt", "class A {\n val p: Int\n  get() = 1\n var set = 0\n fun f() {\n  set = 1\n }\n}\n",
         ["A.p.get", "A.f"]),
        ("rb", "module M\n class A::B\n  def self.f; end\n end\nend", ["B.f"]),
    ],
)  # fmt: skip
def test_names_and_owners(ending, text, names):
    assert list(functions(f"a.{ending}", text)) == names


@pytest.mark.parametrize("ending", ["c", "cpp", "cs", "java", "js", "ts", "kt", "php", "py", "rb"])
def test_expressions_nested_thousands_deep(ending):
    text = CARTS[ending].replace("= 2", f"= {'(' * 3000}2{')' * 3000}")
    assert text != CARTS[ending]
    assert measure(f"a.{ending}", text).functions["cyclomatic"][0] == 5


def test_blocks_nested_thousands_deep():
    row = functions("a.go", f"func f() {{ {'if a { ' * 3000}{'}' * 3000} }}")["f"]
    assert (row["nesting"], row["cognitive"]) == (3000, 3000 * 3001 // 2)


def test_text_that_would_be_read_over_and_over_is_given_up():
    assert measure("a.c", "a /* \n" * 100_000).file["parse_errors"] >= 1


def test_what_cannot_be_measured_gives_none():
    huge = b"\n" * (MAX_SOURCE_BYTES + 1)
    sources = [("a.lua", b"x = 1"), ("py", b""), ("video.ts", b"G\0\xff\x11" * 50), ("a.py", huge)]
    assert list(measure_sources(sources)) == [(path, None) for path, _ in sources]


def test_other_processes_give_the_same_results_in_order(monkeypatch):
    sources = [(f"a.{ending}", text.encode()) for ending, text in CARTS.items()] * 2
    alone = [found.to_bytes() for _, found in measure_sources(sources, jobs=1)]
    monkeypatch.setattr(measuring, "_BATCH_BYTES", 1)
    assert [found.to_bytes() for _, found in measure_sources(sources, jobs=2)] == alone
