"""What the API answers."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from faultcast.server.api.requests import Training
from faultcast.server.loop.modules import State
from faultcast.server.loop.results import Result
from faultcast.server.loop.tokens import Access


class Refusal(BaseModel):
    detail: str


class Holder(BaseModel):
    id: int
    name: str
    access: Access
    project: str | None


class Token(Holder):
    created_at: datetime
    revoked_at: datetime | None


class MadeToken(Token):
    token: str = Field(description="Shown only now.")


class Counts(BaseModel):
    modules: int
    queued: int
    defective: int
    clean: int


class ProjectSummary(Counts):
    """The counts are of the latest revisions."""

    name: str
    model: int | None = Field(description="The version of the current model.")
    components: int
    warned: int = Field(description="Components that have drifted or cannot be scored.")


class Revision(Counts):
    component: str
    revision: int
    latest: bool
    tag: str | None
    model: int | None = Field(description="The model last tried on it.")
    warnings: list[str] = Field(description="Drift, or why the model cannot score it.")
    notes: list[str] = Field(description="What the table reader decided.")
    uploaded_by: str
    created_at: datetime


class Module(BaseModel):
    id: int
    version: int = Field(description="Rises with each mark. Send it with the next.")
    component: str
    revision: int
    name: str
    state: State
    lines: float | None
    model: int | None = Field(description="The version that made the prediction.")
    risk: float | None
    flagged: bool | None
    sampled: bool = Field(description="Cleared, and drawn at random to be tested all the same.")
    reasons: list[str] | None
    queued: bool
    result: Result | None
    note: str | None
    tester: str | None
    earlier_result: Result | None = Field(description="Its last result in an earlier revision.")


class ModulePage(BaseModel):
    modules: list[Module]
    next: str | None


class HeldBack(BaseModel):
    rows: int
    defective: int
    auc: float | None
    size_auc: float | None = Field(description="Of testing the largest first.")
    mcc: float | None
    precision: float | None
    recall: float | None


class Live(BaseModel):
    precision: float | None
    recall: float | None = Field(description="Estimated from the random sample of cleared modules.")
    flagged_tested: int
    flagged_defective: int
    cleared_tested: int
    cleared_defective: int
    sample_tested: int


class ModelVersion(BaseModel):
    version: int
    current: bool
    file_id: str = Field(description="The id that `faultcast predict` reports for its file.")
    recipe: str
    components: list[str]
    rows: int
    defective: int
    threshold: float
    held_back: HeldBack
    live: Live | None
    accepted: bool
    verdict: str
    notes: list[str]
    trained_by: str
    created_at: datetime


class Job(BaseModel):
    id: int
    state: Literal["queued", "running", "done", "failed", "cancelled"]
    stage: str | None
    attempt: int
    training: Training | None = Field(description="Null for a job that only predicts anew.")
    model: int | None = Field(description="The version that it made.")
    error: str | None
    asked_by: str
    created_at: datetime
    finished_at: datetime | None


class Score(BaseModel):
    id: str | int
    risk: float
    defective: bool
    reasons: list[str] = []


class Scores(BaseModel):
    model: int
    file_id: str
    threshold: float
    rows: list[Score]
