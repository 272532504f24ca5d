"""What callers may send. Every size and number has a bound, if only that of the body."""

from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    FiniteFloat,
    StrictBool,
    StrictInt,
)

from faultcast.recipes.recipe import DEFAULT_RECIPE
from faultcast.server.loop.modules import LARGEST_ID, PAGE
from faultcast.server.loop.results import Result
from faultcast.server.loop.tokens import Access

MAX_VERSION = 2**31 - 2
MAX_MARKS = 10_000
MAX_PAGE = 1000

# A name is one part of an address, so it has no slash and cannot be "..".
Name = Annotated[str, Field(max_length=100, pattern=r"^[^\x00-\x20\x7f/\\.][^\x00-\x1f\x7f/\\]*$")]
Line = Annotated[str, Field(max_length=200, pattern=r"^[^\x00-\x1f\x7f]+$")]
Word = Annotated[str, Field(max_length=200, pattern=r"^[A-Za-z0-9_.:-]+$")]
Number = Annotated[int, Field(ge=1, le=MAX_VERSION)]
Balance = Literal["none", "smote", "oversample", "undersample"]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Reading(Body):
    """How to read a table, as the command line's options of the same names."""

    label: Line | None = None
    positive: Line | None = None
    id: Line | None = None
    size: Line | None = None
    drop: list[Line] = Field([], max_length=1000)
    keep: list[Line] = Field([], max_length=1000)
    decimal: Literal[".", ","] | None = None
    date_format: Line | None = None
    encoding: Word | None = None
    sheet: Line | None = None

    def reading(self) -> dict[str, Any]:
        return self.model_dump(include=set(Reading.model_fields), exclude_defaults=True)


class UploadOptions(Reading):
    tag: Line | None = Field(None, description="A commit or version. Tells retries from reverts.")
    results: bool = Field(True, description="Whether a label column is taken as test results.")
    content: Line | None = Field(
        None,
        description="A column, such as a checksum, that changes whenever a module's code does.",
    )

    def reading(self) -> dict[str, Any]:
        return super().reading() | ({"content": self.content} if self.content else {})


class ScoreOptions(Reading):
    reasons: bool = False


class Paging(BaseModel):
    after: Line | None = Field(None, description="The `next` of the page before.")
    limit: int = Field(PAGE, ge=1, le=MAX_PAGE)


class NewProject(Body):
    name: Name


class NewToken(Body):
    name: Line = Field(description="Recorded with each result and upload made with the token.")
    access: Access = "read"
    project: Name | None = Field(None, description="Without one, it is good for every project.")


class NewMark(Body):
    module: int = Field(ge=1, le=LARGEST_ID)
    version: int = Field(ge=0, le=MAX_VERSION, description="The module's, as the tester saw it.")
    result: Result | None = Field(description="Null takes a result back.")
    note: str | None = Field(None, max_length=4000, pattern=r"^[^\x00]*$")


class NewMarks(Body):
    marks: list[NewMark] = Field(min_length=1, max_length=MAX_MARKS)


Parameter = (
    StrictBool
    | StrictInt
    | FiniteFloat
    | Word
    | Annotated[list[StrictInt | FiniteFloat], Field(max_length=100)]
    | None
)


class Training(Body):
    # A job's reply lists them too, and a project may have any number.
    components: list[Name] = Field([], description="By default all with results.")
    recipe: Word = DEFAULT_RECIPE
    balance: Balance | None = None
    select: Word | None = None
    ensemble: Word | None = None
    time_budget: FiniteFloat | None = Field(None, gt=0)
    params: dict[Word, Parameter] = Field({}, max_length=50)
    seed: int = Field(0, ge=0, lt=2**32)


class CurrentModel(Body):
    version: Number
