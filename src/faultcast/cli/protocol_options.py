"""Options of the commands that split rows into training and test."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

import typer


def _option(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, rich_help_panel="Splitting")


JobsOption = Annotated[
    int | None,
    typer.Option(
        "--jobs", "-j", min=1, metavar="N", help="Processes to use. Default: one for each core."
    ),
]


@dataclass(frozen=True)
class ProtocolOptions:
    protocol: Annotated[
        str | None,
        _option(
            "--protocol",
            "NAME",
            "One of: k-fold, hold-out, bootstrap, walk-forward, next-release, "
            "leave-one-project-out. Default: walk-forward if the rows are dated, else k-fold.",
        ),
    ] = None
    folds: Annotated[
        int | None, _option("--folds", "N", "Folds, or periods of walk-forward. Default: 10.")
    ] = None
    repeats: Annotated[
        int | None,
        _option("--repeats", "N", "How often to split afresh. Default: 1, or 25 for bootstrap."),
    ] = None
    test_share: Annotated[
        float | None,
        _option("--test-share", "SHARE", "The share of rows that hold-out tests. Default: 0.3."),
    ] = None
    labelled: Annotated[
        float | None,
        _option("--labelled", "SHARE", "Keep this share of the training labels, such as 0.1."),
    ] = None

    def arguments(self) -> dict[str, Any]:
        """The flags that were given."""
        return {name: value for name, value in asdict(self).items() if value is not None}
