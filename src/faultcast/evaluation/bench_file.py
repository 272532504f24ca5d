"""A bench described in TOML. Its keys are those of the flags."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from faultcast.core.errors import InputError, unknown_name
from faultcast.evaluation.methods import Method
from faultcast.recipes.recipe import RecipeChoice


class _Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", populate_by_name=True, alias_generator=lambda key: key.replace("_", "-")
    )


class _Recipe(_Section):
    recipe: str
    name: str | None = None
    balance: str | None = None
    select: str | None = None
    ensemble: str | None = None
    time_budget: float | None = None
    params: dict[str, Any] = {}

    def method(self) -> Method:
        options = self.model_dump(exclude={"recipe", "name"})
        return Method.of(RecipeChoice(self.recipe, **options), self.name)


class _Reading(_Section):
    label: str | None = None
    positive: str | int | None = None
    id: str | None = None
    drop: list[str] | None = None
    keep: list[str] | None = None
    size: str | None = None
    group: str | None = None
    time: str | None = None
    date_format: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None


class _Bench(_Reading):
    tables: list[str] = []
    recipes: list[_Recipe] | None = None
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
        written = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        for key in ("tables", "recipes", "drop", "keep"):
            if isinstance(written.get(key), str):
                written[key] = [written[key]]
        if isinstance(recipes := written.get("recipes"), list):
            written["recipes"] = [{"recipe": r} if isinstance(r, str) else r for r in recipes]
        bench = _Bench.model_validate(written)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not valid TOML in UTF-8: {error}.") from error
    except ValidationError as error:
        first = error.errors()[0]
        if first["type"] == "extra_forbidden":
            section = _Recipe if len(first["loc"]) > 1 else _Bench
            keys = [str(field.alias) for field in section.model_fields.values()]
            raise unknown_name(f"key of {path}", str(first["loc"][-1]), keys) from error
        raise InputError(f"{path}: {'.'.join(map(str, first['loc']))}: {first['msg']}.") from error
    arguments = bench.model_dump(exclude_none=True)
    arguments["tables"] = [found for table in bench.tables for found in _beside(path, table)]
    if bench.recipes is not None:
        if any(":" in entry.recipe for entry in bench.recipes):
            # A bench file may come with someone else's code.
            raise InputError("A module:factory recipe runs code, so only --recipe may name one.")
        arguments["recipes"] = [entry.method() for entry in bench.recipes]
    return arguments


def _beside(path: Path, table: str) -> list[str]:
    """The files that match; otherwise the name as written, which may be a public set's."""
    place = path.parent / table
    found = [place] if place.is_file() else place.parent.glob(place.name or "*")
    return sorted(str(file) for file in found if file.is_file()) or [table]
