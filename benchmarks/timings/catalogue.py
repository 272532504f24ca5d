"""Every case by part, and what the product has that none of them times."""

import tempfile
from pathlib import Path

from benchmarks.timings.commands import command_cases
from benchmarks.timings.endpoints import endpoint_cases
from benchmarks.timings.recipes import recipe_cases

PARTS = ("commands", "endpoints", "recipes")


def cases_by_part(every_size=False):
    cases = command_cases(), endpoint_cases(), list(recipe_cases(every_size))
    return dict(zip(PARTS, cases, strict=True))


def untimed(cases):
    """Each command, recipe and route without a case, with the interface that lacks one."""
    import faultcast
    from faultcast.cli.main import COMMANDS
    from faultcast.recipes.catalog import RECIPES

    commands = [name for names in COMMANDS.values() for name in names]
    wanted = {
        *((name, "CLI") for name in commands),
        *((name, "Python") for name in commands if name in faultcast.__all__),
        *((name, interface) for name in RECIPES for interface in ("CLI", "Python", "HTTP")),
        *((route, "HTTP") for route in _routes()),
    }
    return sorted(wanted - {(case.subject, case.interface) for case in cases})


def _routes():
    """The paths of the API's description, and the pages that it leaves out."""
    from fastapi.routing import iter_route_contexts

    from faultcast.server.app import create_app
    from faultcast.server.service import Service
    from faultcast.server.settings import ServerSettings

    with tempfile.TemporaryDirectory() as folder:
        service = Service(ServerSettings(Path(folder)))
        service.database.migrate()
        routes = iter_route_contexts(create_app(service, run_jobs=False).routes)
        service.database.engine.dispose()
    return [f"{method} {route.path}" for route in routes for method in route.methods - {"HEAD"}]
