"""The reader of examples passes a sound page, and fails on each kind of broken one."""

import pytest

SOUND = r"""
<!-- file: mine.py -->
```python
from sklearn.naive_bayes import GaussianNB as make
```

```console
$ git clone -q https://example.com/owner/project.git
$ for level in file class; do
    faultcast metrics project --level $level -o $level.csv
  done
$ FAULTCAST_CACHE=own faultcast scan project \
    --format json | cat
{"files": [{"path": "a.py", "risk": 0.5}]}
$ test -d own
$ faultcast diff --fail-above 0.0001
$ faultcast scan nowhere
error: Not a repository.
```

<!-- not run: needs a cluster -->
```sh
faultcast bench absent.csv --scheduler tcp://cluster.example.com:8786
```

```python
import faultcast, mine
report = faultcast.evaluate("nasa/CM1", mine.make())
open("reached", "w").close()
```

```pycon
>>> report.command
'evaluate'
```
"""

EXCUSE = "<!-- not run: slow -->\n"
SERVER = "http://127.0.0.1:8000/api/v1"


def fenced(language, text):
    return f"```{language}\n{text}\n```\n"


BROKEN = [
    (fenced("sh", "faultcast scan --level module"), r"Exit code \[2\]"),
    (fenced("", "faultcast train absent.csv -o model"), "absent.csv"),
    ("    faultcast rank\n", r"Exit code \[2\]"),
    (fenced("sh", "faultcast diff no-such-branch | cat"), r"Exit code \[2\]"),
    (fenced("sh", "for name in absent metrics; do cat $name.csv; done"), r"Exit code \[1\]"),
    (fenced("sh", "echo 'unclosed"), "cannot parse"),
    (fenced("console", "$ faultcast recipes\nerror: No."), "not refused"),
    (fenced("console", "$ faultcast scan\nChance\n\nRisk  Reasons\n-----"), "lacks.*Reasons"),
    (fenced("console", "$ faultcast scan\nRanking of shop"), "The output starts"),
    (fenced("console", '$ faultcast scan --format json\n{"modules": []}'), "lacks.*modules"),
    (fenced("console", "$ faultcast scan --format csv\npath,danger"), "lacks.*danger"),
    (fenced("console", "$ faultcast scan -o a.json\nChance"), "Nothing was printed"),
    (fenced("sh", f"curl -sS {SERVER}/projects"), r"Exit code \[22\]"),
    (fenced("sh", "echo https://example.com"), "cannot use"),
    (fenced("python", "import faultcast\nfaultcast.rank('.')"), "rank"),
    (fenced("pycon", ">>> 1 + 1\n3"), "Expected"),
    (fenced("toml", "excluded = ['a']"), "excluded"),
    (fenced("toml", "tables = ['metrics.csv']\nfold = 3"), "fold"),
    (fenced("json", "{risk: 1}"), "property name"),
    (fenced("csv", "file,loc,bug\na.c,1,0\nb.c,2,maybe\nc.c,3,1"), "maybe"),
    (fenced("yaml", "uses: owner/faultcast@v1\nwith: {limit: p95}"), "no input"),
    (fenced("yaml", "id: faultcast\nargs: [--limit, p95]"), "no option"),
    (fenced("yaml", "script:\n  - faultcast diff --limit p95"), "no option"),
    (fenced("ruby", "puts 1"), "No way to run"),
    (fenced("sh", "faultcast reproduce A --fast"), "no option"),
    (fenced("sh", "python -m benchmarks.absent"), "There is no"),
    (fenced("sh", "python benchmarks/read_tables.py --absent"), "no option"),
    (EXCUSE + fenced("sh", "faultcast bench a.csv --seeds many"), "many"),
    (EXCUSE + fenced("sh", "false") + fenced("sh", "faultcast rank"), r"Exit code \[2\]"),
    ("<!-- not run: -->\n" + fenced("sh", "false"), r"Exit code \[1\]"),
]


@pytest.fixture
def page(tmp_path):
    return tmp_path / "page.md"


def test_a_sound_page_is_followed_to_its_end(reader, page, tmp_path):
    page.write_text(SOUND, encoding="utf-8")
    reader.follow(page)
    assert {"file.csv", "class.csv", "reached"} <= {p.name for p in (tmp_path / "shop").iterdir()}


@pytest.mark.parametrize(("text", "complaint"), BROKEN, ids=range(len(BROKEN)))
def test_a_broken_example_fails_and_is_named(reader, page, text, complaint):
    page.write_text(text, encoding="utf-8")
    with pytest.raises(Exception, match=complaint) as failure:
        reader.follow(page)
    assert failure.value.__notes__[-1].startswith("In the example at page.md:")
