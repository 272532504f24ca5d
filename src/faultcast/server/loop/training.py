"""Training a model, and judging it against the current one on held-back results."""

from collections.abc import Callable

import numpy as np
import sqlalchemy as sa

from faultcast.core.arrays import Floats, Ints
from faultcast.core.dataset import Dataset
from faultcast.core.predictions import Predictions
from faultcast.core.ranking import auc
from faultcast.evaluation.measures import measure
from faultcast.models.findings import describe_findings, findings
from faultcast.models.fitting import fit_model
from faultcast.models.model import Model
from faultcast.models.storage import model_id, model_to_bytes
from faultcast.recipes.catalog import RECIPES
from faultcast.server.loop.choices import recipe_choice
from faultcast.server.loop.examples import Examples, gather, held_back_rows, training_rows
from faultcast.server.loop.jobs import Lease
from faultcast.server.loop.projects import changing, project_by_id
from faultcast.server.service import Service
from faultcast.server.store.database import Record, insert, update
from faultcast.server.store.tables import models, projects


def train(service: Service, job: Record, lease: Lease, begin: Callable[[str], None]) -> None:
    """Add the job's model to the project's versions, calling ``begin`` with each stage."""
    asked, database = job["training"], service.database
    choice = recipe_choice(asked)
    begin("reading")
    with database.reading() as connection:
        examples = gather(connection, project_by_id(connection, job["project_id"]))
        chosen = [each for each in examples if each.revision["component"] in asked["components"]]
        dataset = training_rows(connection, chosen, RECIPES[choice.name].learns_from_unknown)
    begin("training")
    model = fit_model(dataset, choice, asked["seed"])
    begin("judging")
    content = model_to_bytes(model)
    version = {
        "project_id": job["project_id"],
        "file_id": model_id(content),
        "recipe": str(choice),
        "components": asked["components"],
        "rows": int(dataset.known.sum()),
        "defective": dataset.n_defective,
        "threshold": model.threshold,
        "notes": [*dataset.notes, *describe_findings(findings(model))],
        "trained_by": job["asked_by"],
    }
    # The current model may change while the two are compared; then compare again.
    while True:
        with database.reading() as connection:
            project = project_by_id(connection, job["project_id"])
            # Another component may have been deleted during the training.
            examples = gather(connection, project)
            version["held_back"] = _measures(connection, examples, model, dataset)
            accepted, verdict = True, "The project's first model."
            if project.checksum:
                rivals = [model, service.files.load(project.checksum)]
                held = held_back_rows(connection, examples, rivals, dataset)
                risks = [rival.risk(X) for rival, X in zip(rivals, held.matrices, strict=True)]
                accepted, verdict = _verdict(risks, held.labels, f"model {project.model}")
        # Stored last, so that a job cancelled while it judges leaves no file.
        version["checksum"] = service.files.save(content)
        with changing(database, project.id) as (connection, present):
            if present.model == project.model:
                _publish(connection, lease, version | {"accepted": accepted, "verdict": verdict})
                return


def _measures(
    connection: sa.Connection, examples: list[Examples], model: Model, trained: Dataset
) -> Record:
    held = held_back_rows(connection, examples, [model], trained)
    (X,), labels = held.matrices, held.labels
    risk = model.risk(X)
    found: Record = measure(Predictions(risk, risk >= model.threshold, labels))
    if (size := model.provenance.size_column) in model.schema.encoded_names:
        lines = np.nan_to_num(X[:, model.schema.encoded_names.index(size)])
        found["size_auc"] = auc(lines, labels.astype(np.float64))
    kept = {name: found.get(name) for name in ("auc", "size_auc", "mcc", "precision", "recall")}
    return kept | {"rows": len(labels), "defective": int(labels.sum())}


def _verdict(risks: list[Floats], labels: Ints, current: str) -> tuple[bool, str]:
    new, old = (auc(risk, labels.astype(np.float64)) for risk in risks)
    if new is None or old is None:
        return False, (
            f"Cannot be compared with {current}: the held-back results that both can score "
            "need a defective and a clean module."
        )
    return new >= old, (
        f"{'No worse' if new >= old else 'Worse'} than {current}: AUC {new:.3f} against "
        f"{old:.3f} on {len(labels):,} held-back results."
    )


def _publish(connection: sa.Connection, lease: Lease, version: Record) -> None:
    own = models.c.project_id == version["project_id"]
    number = (connection.scalar(sa.select(sa.func.max(models.c.version)).where(own)) or 0) + 1
    if lease.update(connection, model=number):
        insert(connection, models, version=number, **version)
        if version["accepted"]:
            update(connection, projects, version["project_id"], model=number)
