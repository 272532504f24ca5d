"""Score the rows of a table with a stored model."""

from typing import Any

from faultcast.core.files import StrPath
from faultcast.core.report import Column, Report, Table
from faultcast.models.adaptation import adapted
from faultcast.models.model import Model
from faultcast.models.reasons import explain
from faultcast.models.storage import load_model
from faultcast.workflows.tables import Tables, scoring_rows

SHOWN_ROWS = 20

_COLUMNS = [
    Column("id", "Module", "path"),
    Column("risk", "Risk", "percent"),
    Column("defective", "Flagged", "flag"),
    Column("reasons", "Why", "list"),
]


def predict(
    model: Model | StrPath,
    tables: Tables,
    *,
    adapt: bool = False,
    reasons: bool = True,
    **reading: Any,
) -> Report:
    """The risk of each row, in input order.

    Parameters
    ----------
    model
        A model file, or the result of ``load_model``.
    tables
        A Dataset, or anything that ``read_table`` takes. It needs no label.
    adapt
        Align the rows with the training data first. They should be one whole release or project.
    reasons
        Whether to say what raises each row's risk, which takes most of the time.
    """
    model = model if isinstance(model, Model) else load_model(model)
    origin = model.provenance
    dataset = scoring_rows(
        tables,
        model.schema,
        trained_id=origin.id_column,
        trained_size=origin.size_column,
        **reading,
    )
    written = model.schema.encode(dataset.features)
    X = adapted(model, written) if adapt else written
    risk = model.risk(X)
    flagged = risk >= model.threshold
    columns = {"id": dataset.ids.to_list(), "risk": risk.tolist(), "defective": flagged.tolist()}
    if dataset.effort is not None:
        columns["lines"] = dataset.effort.tolist()
    if reasons:
        columns["reasons"] = explain(model, X, risk, written)
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    shown = [column for column in _COLUMNS if column.key in columns]
    return Report(
        "predict",
        f"Riskiest rows of {dataset.name}",
        {
            "model": model.id,
            "recipe": str(origin.recipe),
            "threshold": model.threshold,
            "adapted": adapt,
        },
        [Table("rows", rows, shown, shown=SHOWN_ROWS, ranked_by="risk")],
        [f"{flagged.sum():,} of {len(rows):,} rows reach the threshold of {model.threshold:.0%}."],
        list(dataset.notes),
    )
