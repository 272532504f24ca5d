"""Score the rows of a table with a stored model."""

from typing import Any

import numpy as np

from faultcast.core.arrays import Bools, Floats
from faultcast.core.dataset import Dataset
from faultcast.core.errors import InputError, listed
from faultcast.core.files import StrPath
from faultcast.core.report import Column, Report, Table
from faultcast.models.adaptation import adapted, steadied
from faultcast.models.model import Model
from faultcast.models.reasons import explain
from faultcast.models.storage import load_model
from faultcast.workflows.tables import Tables, scoring_rows

SHOWN_ROWS = 20

_COLUMNS = [
    Column("id", "Module", "path"),
    Column("risk", "Risk", "percent"),
    Column("defective", "Flagged", "flag"),
    Column("tested", "Tested", "flag"),
    Column("reasons", "Why", "list"),
]


def predict(
    model: Model | StrPath,
    tables: Tables,
    *,
    adapt: bool = False,
    reasons: bool | int = True,
    untested: bool = False,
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
        Whether to say what raises each row's risk, which takes most of the time. A number
        says it for only so many of the riskiest.
    untested
        Only the rows without a label. Otherwise a partly labelled table's rows say ``tested``.
    """
    model = model if isinstance(model, Model) else load_model(model)
    origin = model.provenance
    label = reading.get("label") or origin.label_column
    if reading.get("positive") is None and label == origin.label_column:
        reading["positive"] = model.positive
    dataset = scoring_rows(
        tables,
        model.schema,
        trained_id=origin.id_column,
        trained_size=origin.size_column,
        trained_label=label,
        **reading,
    )
    written = model.schema.encode(dataset.features)
    X = adapted(model, written) if adapt else written
    own_risk = model.risk(X)
    risk = steadied(own_risk, X, dataset.ids, origin.defective) if adapt else own_risk
    if untested:
        waiting = _untested_rows(dataset, label)
        dataset, written, X = dataset.take(waiting), written[waiting], X[waiting]
        own_risk, risk = own_risk[waiting], risk[waiting]
    flagged = risk >= model.threshold
    columns = {"id": dataset.ids.to_list(), "risk": risk.tolist(), "defective": flagged.tolist()}
    summary = [
        f"{flagged.sum():,} of {len(risk):,} rows reach the threshold of {model.threshold:.0%}."
    ]
    if 0 < dataset.known.sum() < len(dataset):
        columns["tested"] = dataset.known.tolist()
        summary.append(
            f"{np.sum(flagged & ~dataset.known):,} of those are untested; --untested leaves out "
            f"the {dataset.known.sum():,} rows with a result."
        )
    if dataset.effort is not None:
        columns["lines"] = dataset.effort.tolist()
    if reasons:
        chosen = np.argsort(-risk, kind="stable")[: None if reasons is True else reasons]
        found = explain(model, X[chosen], own_risk[chosen], written[chosen])
        by_row = dict(zip(chosen.tolist(), found, strict=True))
        columns["reasons"] = [by_row.get(row, []) for row in range(len(risk))]
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    shown = [column for column in _COLUMNS if column.key in columns]
    return Report(
        "predict",
        f"Riskiest {'untested ' * untested}rows of {dataset.name}",
        {
            "model": model.id,
            "recipe": str(origin.recipe),
            "trained_on": origin.trained_on,
            "trained_at": origin.trained_at,
            "threshold": model.threshold,
            "adapted": adapt,
        },
        [Table("rows", rows, shown, shown=SHOWN_ROWS, ranked_by="risk")],
        summary,
        [*dataset.notes, *_gaps(model, dataset, written)],
    )


def _untested_rows(dataset: Dataset, label: str | None) -> Bools:
    if dataset.label_column is None and not dataset.known.any():
        raise InputError(
            f"--untested needs the test results, and {dataset.name} has no readable column "
            f"{label or 'of them'}. Pass --label, and --positive for words that are not known."
        )
    if dataset.known.all():
        raise InputError(f"Every row of {dataset.name} has a result.")
    return ~dataset.known


def _gaps(model: Model, dataset: Dataset, X: Floats) -> list[str]:
    """Gaps are filled silently, so say where a risk rests on little else."""
    missing = np.isnan(X[:, : model.schema.n_numbers])
    notes = []
    blank = dataset.ids.gather(np.flatnonzero(missing.all(axis=1))).cast(str).to_list()
    if missing.size and blank:
        notes.append(f"No numbers are given for {listed(blank, 3)}, whose risk says little.")
    if empty := [model.schema.encoded_names[at] for at in np.flatnonzero(missing.all(axis=0))]:
        notes.append(f"No row has a value for {listed(empty)}, which the model learnt from.")
    return notes
