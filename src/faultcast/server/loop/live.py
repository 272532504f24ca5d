"""How each model's predictions have stood up to the tests made since."""

from collections import defaultdict
from dataclasses import dataclass

import sqlalchemy as sa

from faultcast.server.loop.projects import Project
from faultcast.server.store.database import Record
from faultcast.server.store.tables import IS_CHECKED, modules, revisions, scorings


@dataclass
class Tally:
    tested: int = 0
    defective: int = 0

    @property
    def rate(self) -> float | None:
        return self.defective / self.tested if self.tested else None

    def expected(self, modules: int, rate: float | None) -> float | None:
        """The defective among so many modules, if the untested ones have this rate."""
        if modules <= self.tested:
            return self.defective
        return None if rate is None else self.defective + rate * (modules - self.tested)


@dataclass
class Outcomes:
    """One model's record, on the revisions in which any of its predictions has been tested."""

    n_flagged: int
    n_cleared: int
    flagged: Tally
    cleared: Tally
    sample: Tally

    def measures(self) -> Record:
        """Counting only tested modules would flatter recall, since few cleared ones are tested.

        So the untested cleared modules are taken to be like the random sample of them.
        """
        found = self.flagged.expected(self.n_flagged, self.flagged.rate)
        missed = self.cleared.expected(self.n_cleared, self.sample.rate)
        recall = None
        if found is not None and missed is not None and found + missed:
            recall = found / (found + missed)
        return {
            "precision": self.flagged.rate,
            "recall": recall,
            "flagged_tested": self.flagged.tested,
            "flagged_defective": self.flagged.defective,
            "cleared_tested": self.cleared.tested,
            "cleared_defective": self.cleared.defective,
            "sample_tested": self.sample.tested,
        }


def live_measures(connection: sa.Connection, project: Project) -> dict[int, Record]:
    """By version, for the models that have had a prediction tested."""
    kinds = modules.c["model", "revision_id", "flagged", "sampled", "result"]
    checked = sa.select(*kinds, sa.func.count().label("modules")).group_by(*kinds)
    outcomes: dict[int, Outcomes] = defaultdict(lambda: Outcomes(0, 0, Tally(), Tally(), Tally()))
    tested_in = set()
    for row in connection.execute(checked.where(IS_CHECKED, modules.c.project_id == project.id)):
        tested_in.add((row.model, row.revision_id))
        own = outcomes[row.model]
        for tally in [own.flagged] if row.flagged else [own.cleared] + [own.sample] * row.sampled:
            tally.tested += row.modules
            tally.defective += row.modules * (row.result == "defective")
    sizes = sa.select(*scorings.c["model", "revision_id", "flagged", "cleared"]).join(revisions)
    for row in connection.execute(sizes.where(revisions.c.project_id == project.id)):
        if (row.model, row.revision_id) in tested_in:
            outcomes[row.model].n_flagged += row.flagged
            outcomes[row.model].n_cleared += row.cleared
    return {version: own.measures() for version, own in outcomes.items()}
