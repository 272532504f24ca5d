"""Train a recipe on tables and store the model."""

import os
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from faultcast.core.errors import InputError, listed
from faultcast.core.files import StrPath, check_writable
from faultcast.core.report import Report
from faultcast.datasets.tables.sources import expand_sources
from faultcast.evaluation.methods import Method
from faultcast.models.findings import describe_findings, findings
from faultcast.models.fitting import fit_model
from faultcast.models.storage import save_model
from faultcast.recipes.recipe import DEFAULT_RECIPE
from faultcast.workflows.tables import Tables, training_rows

FEW_ROWS_OF_A_CLASS = 20

_TABLE_SUFFIXES = (".csv", ".tsv", ".arff", ".parquet", ".xlsx", ".xls", ".ods", ".gz")


def train(
    tables: Tables,
    output: StrPath,
    recipe: Any = DEFAULT_RECIPE,
    *,
    seed: int = 0,
    **reading: Any,
) -> Report:
    """Train on labelled rows and write the model to ``output``.

    Parameters
    ----------
    tables
        A Dataset, or anything that ``read_table`` takes.
    recipe
        A recipe's name, a RecipeChoice with its options, or a scikit-learn classifier.
    **reading
        Options of ``read_table``.
    """
    _check_output(Path(output), tables, reading.get("join"))
    method = Method.of(recipe)
    dataset = training_rows(tables, **reading)
    fitted = fit_model(dataset, method.choice, seed, definition=method.definition)
    if (positive := reading.get("positive")) is not None:
        fitted = replace(fitted, positive=str(positive))
    model = save_model(fitted, output)
    origin, found = model.provenance, findings(model)
    labelled = origin.rows - origin.unknown
    notes = list(dataset.notes)
    if min(origin.defective, labelled - origin.defective) < FEW_ROWS_OF_A_CLASS:
        notes.append(
            f"With only {origin.defective:,} defective and {labelled - origin.defective:,} clean "
            "rows to learn from, the risks are rough."
        )
    untested = f", and {origin.unknown:,} without a label" if origin.unknown else ""
    return Report(
        "train",
        f"Trained {origin.recipe} on {dataset.name}",
        {
            "model": model.id,
            "path": str(output),
            **asdict(origin),
            "features": model.schema.columns,
            "threshold": model.threshold,
            **found,
        },
        summary=[
            f"{labelled:,} rows ({origin.defective:,} defective){untested}; "
            f"{len(model.schema.columns)} features.",
            f"Learnt {origin.label_column or 'the label'} from {listed(model.schema.columns)}.",
            *describe_findings(found),
            f"Rows are flagged from a risk of {model.threshold:.0%}.",
            f"Wrote model {model.id} to {output}.",
        ],
        notes=notes,
    )


def _check_output(output: Path, tables: Tables, join: Tables | None) -> None:
    if output.suffix.lower() in _TABLE_SUFFIXES:
        raise InputError(
            f"The output is the model file to write, and {output} is the name of a table."
        )
    sources = expand_sources(tables) + expand_sources(() if join is None else join)
    check_writable(output, [source for source in sources if isinstance(source, str | os.PathLike)])
