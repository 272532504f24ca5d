"""A bench described in TOML. Its keys are those of the flags."""

import glob
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from faultcast.core.errors import InputError, unknown_name
from faultcast.core.settings import expand_home
from faultcast.core.toml import parse_toml, read_toml_bytes
from faultcast.evaluation.methods import Method
from faultcast.recipes.recipe import RecipeChoice

_ONE_OR_MORE = BeforeValidator(lambda given: given if isinstance(given, list) else [given])
_Names = Annotated[list[str], _ONE_OR_MORE]


class _Section(BaseModel):
    # People write sheet = 2024 and positive = 1.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _in_any_spelling(cls, written: Any) -> Any:
        if isinstance(written, str):
            return {"recipe": written}
        if not isinstance(written, dict):
            return written
        values = {}
        for spelled, value in written.items():
            key = spelled.lower().replace("-", "_")
            if key not in cls.model_fields:
                raise unknown_name("key", spelled, (k.replace("_", "-") for k in cls.model_fields))
            if key in values:
                raise InputError(f"The key {spelled} is set twice.")
            if isinstance(value, bool) and key != "positive":
                raise InputError(f"The key {spelled} cannot be {str(value).lower()}.")
            values[key] = str(value) if isinstance(value, bool) else value
        return values


class _Recipe(_Section):
    recipe: str
    name: str | None = None
    balance: str | None = None
    select: str | None = None
    ensemble: str | None = None
    time_budget: float | None = None
    params: dict[str, Any] = {}

    def method(self) -> Method:
        if ":" in self.recipe:
            # A bench file may come with someone else's code.
            raise InputError(f"The recipe {self.recipe} runs code, so only --recipe may name it.")
        options = self.model_dump(exclude={"recipe", "name"})
        return Method.of(RecipeChoice(self.recipe, **options), self.name)


class _Reading(_Section):
    label: str | None = None
    positive: str | None = None
    id: str | None = None
    drop: _Names | None = None
    keep: _Names | None = None
    join: _Names | None = None
    size: str | None = None
    group: str | None = None
    time: str | None = None
    date_format: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None


class _Bench(_Reading):
    tables: _Names = []
    recipes: Annotated[list[_Recipe], _ONE_OR_MORE] | None = None
    seeds: list[int] | int | None = None
    protocol: str | None = None
    folds: int | None = None
    repeats: int | None = None
    test_share: float | None = None
    labelled: float | None = None
    measure: str | None = None


def read_bench_file(path: Path) -> dict[str, Any]:
    """Arguments for ``bench``. Tables are looked for beside the file, and may be patterns."""
    try:
        bench = _Bench.model_validate(parse_toml(read_toml_bytes(path), path))
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        cause = first.get("ctx", {}).get("error") or f"{key}: {first['msg']}."
        raise InputError(f"{path}: {cause}") from error
    arguments = bench.model_dump(exclude_none=True)
    for key in arguments.keys() & {"tables", "join"}:
        arguments[key] = [found for table in arguments[key] for found in _beside(path, table)]
    if bench.recipes is not None:
        arguments["recipes"] = [entry.method() for entry in bench.recipes]
    return arguments


def _beside(path: Path, table: str) -> list[str]:
    """The files that match; otherwise the name as written, which may be a public set's."""
    pattern = str(expand_home(table))
    # Path.glob takes no absolute pattern.
    matches = glob.glob(pattern, root_dir=path.parent, recursive=True)  # noqa: PTH207
    names = [pattern] if (path.parent / pattern).is_file() else matches
    return sorted(str(file) for name in names if (file := path.parent / name).is_file()) or [table]
