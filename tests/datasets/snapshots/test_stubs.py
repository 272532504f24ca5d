import pytest

from faultcast.datasets.snapshots.stubs import is_stub
from faultcast.history.mining.syntax import syntax_of


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", '"""About."""\n__title__ = "app"\n__version__: str = "0.28.1"  # bumped\n'),
        ("a.py", 'VERSION = (1, 2)\n__version__ = ".".join(map(str, VERSION))\n'),
        ("a.py", '"""A package.\n\nif you need it\n"""\n'),
        ("a.go", '// Licence\npackage app\n\nconst Version = "v1.12.0"\n'),
        ("a.go", '/*\nPackage app.\n\n\tfunc main() {}\n*/\npackage app // import "app"\n'),
        ("a.rb", "module App\r\n  VERSION = '5.0.3'.freeze\r\nend\r\n"),
        ("a.rb", "module V\n  MAJOR = 7\n  PRE = nil\n  STRING = [MAJOR, PRE].join('.')\nend\n"),
        ("a.h", '#ifndef V_H\n#define V_H\n#define APP_VERSION "7.2"\n#endif\n'),
        ("a.ts", "export const version = '3.1.0';\n"),
        ("a.rs", 'pub const VERSION: &str = "1.0";\n'),
        ("A.java", 'package a;\npublic class A {\n  static final String VERSION = "1";\n}\n'),
    ],
)
def test_a_version_number_or_comments_alone_are_a_stub(path, text):
    assert is_stub(text.encode(), syntax_of(path))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", '__version__ = "1.0"\nfrom .app import run\n'),
        ("a.py", 'API_VERSION = "2"\nTIMEOUT = 30\n'),
        ("a.py", '__all__ = ["a"]\n'),
        ("a.py", 'QUERY = """\nselect 1\n"""\n'),
        ("a.go", 'package main\nvar version = "1.0"\nfunc main() { run() }\n'),
        ("a.go", "// Reads src/*\npackage a\nfunc read() {}\n"),
        ("a.js", "const version = '1';\nconst nextVersion = (v) => v + 1;\n"),
        ("a.h", "#define USE_THREADS\n"),
        ("a.rb", "class Marker\nend\n"),
        ("a.rs", "// Licence\n#[cfg(test)]\nmod tests {\n}\nfn run() {}\n"),
        ("a.sh", "#!/bin/sh\nVERSION=1.0\nmake\n"),
    ],
)
def test_anything_more_is_code(path, text):
    assert not is_stub(text.encode(), syntax_of(path))
