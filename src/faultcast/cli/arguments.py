"""What is done to the arguments of every command before it runs."""

import glob
import math
import sys
from typing import Any

from faultcast.cli.help import PlainCommand
from faultcast.core.errors import InputError

SHELL_EXPANDS_PATTERNS = sys.platform != "win32"


class CheckedCommand(PlainCommand):
    def invoke(self, ctx: Any) -> Any:
        for parameter in self.params:
            value = ctx.params.get(parameter.name)
            # Every comparison with nan is false, so it would pass many a check of a range.
            if isinstance(value, float) and not math.isfinite(value):
                raise InputError(f"{parameter.opts[0]} must be a number, not {value}.")
            # Only in lists such as TABLE...: the pattern of --include is not for the disk.
            if value and parameter.nargs == -1 and not SHELL_EXPANDS_PATTERNS:
                ctx.params[parameter.name] = [found for name in value for found in _matches(name)]
        return super().invoke(ctx)


def _matches(name: Any) -> list[Any]:
    pattern = str(name).replace("[", "[[]")
    return [type(name)(path) for path in sorted(glob.glob(pattern))] or [name]  # noqa: PTH207
