import csv
import io

import polars as pl
import pytest

import faultcast
from tests.support.tables import metrics_frame


@pytest.fixture
def trained(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    metrics_frame().write_csv("tested.csv")
    metrics_frame(30, seed=1).drop("bug").write_csv("new.csv")
    return cli(
        "train", "tested.csv", "-o", "model", "--recipe", "logistic", "--format", "json"
    ).json


def test_predict_answers_in_input_order_and_names_its_model(cli, trained):
    answer = cli("predict", "model", "new.csv", "--format", "json").json
    assert answer["model"] == trained["model"]
    assert [row["id"] for row in answer["rows"]] == [f"module_{row}.py" for row in range(30)]
    assert all(row["defective"] == (row["risk"] >= trained["threshold"]) for row in answer["rows"])


def test_the_terminal_shows_the_riskiest_row_first(cli, trained):
    rows = list(
        csv.DictReader(io.StringIO(cli("predict", "model", "new.csv", "--format", "csv").out))
    )
    riskiest = max(rows, key=lambda row: float(row["risk"]))
    shown = cli("predict", "model", "new.csv", "--top", 1).out
    assert riskiest["id"] in shown
    assert riskiest["reasons"].split("; ")[0] in shown


def test_columns_in_another_order_and_case_score_the_same(cli, trained):
    new = pl.read_csv("new.csv")
    new.select(new.columns[::-1]).rename(str.upper).write_csv("other.csv")
    first, second = (
        cli("predict", "model", f, "--format", "json").json for f in ("new.csv", "other.csv")
    )
    assert first["rows"] == second["rows"]


def test_a_half_labelled_table_says_which_rows_are_tested(cli, trained):
    half = pl.when(pl.int_range(pl.len()) % 2 == 0).then("bug")
    metrics_frame(30, seed=1).with_columns(half).write_csv("half.csv")
    rows = cli("predict", "model", "half.csv", "--format", "json").json["rows"]
    assert [row.pop("tested") for row in rows] == [True, False] * 15
    untested = cli("predict", "model", "half.csv", "--untested", "--format", "json").json["rows"]
    assert untested == rows[1::2]
    assert "no readable column bug" in cli("predict", "model", "new.csv", "--untested").err
    assert "Every row" in cli("predict", "model", "tested.csv", "--untested").err


def test_a_workbook_holds_numbers_as_numbers_and_formulas_as_text(cli, trained):
    new = pl.read_csv("new.csv")
    new.with_columns(pl.first().str.replace("^", "=")).write_csv("new.csv")
    rows = cli("predict", "model", "new.csv", "--format", "json").json["rows"]
    assert cli("predict", "model", "new.csv", "-o", "risk.xlsx").code == 0
    sheet = pl.read_excel("risk.xlsx")
    assert sheet["id"].to_list() == [f"=module_{row}.py" for row in range(30)]
    assert sheet["risk"].to_list() == pytest.approx([row["risk"] for row in rows])
    assert sheet["defective"].to_list() == [row["defective"] for row in rows]


def test_a_missing_column_is_named(cli, trained):
    pl.read_csv("new.csv").drop("churn").write_csv("other.csv")
    run = cli("predict", "model", "other.csv")
    assert (run.code, run.out) == (2, "")
    assert "churn" in run.err


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train tested.csv -o new.csv", "the name of a table"),
        ("predict model new.csv -o model", "one of the inputs"),
        ("train tested.csv -o absent/model", "there is no folder"),
        ("train tested.csv -o m --recipe logistic --set C=-1", "'C'"),
        ("train tested.csv -o m --set C", "NAME=VALUE"),
        ("predict new.csv new.csv", "not a faultcast model"),
        ("predict absent new.csv", "absent"),
        ("predict model new.csv --format yaml", "json"),
    ],
)
def test_bad_input_exits_2_with_its_cause(cli, trained, command, cause):
    run = cli(*command.split())
    assert run.code == 2
    assert cause in run.err


def test_settings_choose_the_recipe_but_never_code_to_run(cli, trained, tmp_path):
    (tmp_path / "faultcast.toml").write_text('recipe = "size"')
    assert (
        cli("train", "tested.csv", "-o", "m", "--format", "json").json["recipe"]["name"] == "size"
    )
    (tmp_path / "faultcast.toml").write_text('recipe = "own:make"')
    assert "only --recipe" in cli("train", "tested.csv", "-o", "m").err


@pytest.mark.parametrize(("output", "cause"), [("new.csv", "a table"), ("old.txt", "the inputs")])
def test_train_in_python_writes_over_no_table(tmp_path, output, cause):
    for name in ("old.txt", "new.csv"):
        metrics_frame().write_csv(tmp_path / name)
    with pytest.raises(faultcast.InputError, match=cause):
        faultcast.train(tmp_path / "old.txt", tmp_path / output, "logistic")
    assert pl.read_csv(tmp_path / output).columns == metrics_frame().columns


def test_the_model_remembers_which_word_means_defective(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = pl.Series(["rot", "grün", None] * 20)
    metrics_frame(60).drop("bug").with_columns(Ampel=words).write_csv("sheet.csv")
    options = ["--label", "Ampel", "--positive", "rot", "--recipe", "logistic"]
    cli("train", "sheet.csv", "-o", "model", *options)
    answer = cli("predict", "model", "sheet.csv", "--untested", "--format", "json").json
    assert len(answer["rows"]) == 20


def test_rows_and_columns_without_numbers_are_named(trained):
    table = pl.read_csv("new.csv").with_columns(loc=None)
    table = pl.concat([table, pl.DataFrame({table.columns[0]: ["Core"]})], how="diagonal")
    rows, columns = faultcast.predict("model", table, reasons=False).notes
    assert "for Core," in rows
    assert "for loc," in columns


def test_a_reason_keeps_the_equals_sign_in_a_columns_name(tmp_path):
    kinds = {"kind (a=old)": ["a"] * 20 + ["b"] * 40, "bug": [1, 1, 1, 0] * 5 + [0, 0, 0, 1] * 10}
    faultcast.train(pl.DataFrame(kinds), tmp_path / "model", "logistic")
    (reason,) = faultcast.predict(tmp_path / "model", pl.DataFrame(kinds))["rows"][0]["reasons"]
    assert reason in ("kind (a=old) is a", "kind (a=old) is not b")
