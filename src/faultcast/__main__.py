"""The ``faultcast`` program, and ``python -m faultcast``."""

import gc
import io
import os
import sys
from contextlib import suppress


def run() -> None:
    """Prepare the process before the slow imports, so that Ctrl-C is safe during them too."""
    # Imports make many objects and no garbage, and at exit the system frees everything.
    gc.set_threshold(50_000)
    with suppress(KeyboardInterrupt):
        from faultcast.cli import signals

        try:
            _prepare_streams()
            signals.stop_on_signals()
            from faultcast.cli.main import main

            main()
        except Exception:
            if not signals.stopping():
                raise
        finally:
            signals.finish()
            gc.freeze()
    sys.exit(130)


def _prepare_streams() -> None:
    """A stream may be closed, and a terminal's encoding may lack a letter."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


if __name__ == "__main__":
    run()
