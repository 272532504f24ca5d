"""Filling the pages' templates, which include the reports' stylesheet."""

import secrets
from datetime import datetime
from functools import cache
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from faultcast.core.report import Column, Kind
from faultcast.core.version import __version__
from faultcast.reports.cells import cell_text, printable
from faultcast.server.addresses import API
from faultcast.server.guard import SESSION_COOKIE
from faultcast.server.loop.tokens import form_key

_POLICY = (
    "default-src 'none'; script-src 'nonce-{}'; style-src 'unsafe-inline'; img-src data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def page(request: Request, name: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    nonce, session = secrets.token_urlsafe(), request.cookies.get(SESSION_COOKIE)
    common = {
        "page": name,
        "nonce": nonce,
        "form_key": form_key(session) if session else "",
        "caller": getattr(request.state, "caller", None),
        "query": dict(request.query_params),
        "project": None,
    }
    text = _environment().get_template(f"server/{name}.html").render(common | values)
    return HTMLResponse(text, status, {"Content-Security-Policy": _POLICY.format(nonce)})


def _address(project: str, *parts: object) -> str:
    return "/projects/" + "/".join(quote(str(part), safe="") for part in (project, *parts))


def _with(query: dict[str, str], **changes: object) -> str:
    return "?" + urlencode({k: v for k, v in (query | changes).items() if v is not None})


def _shown(value: Any, kind: Kind) -> str:
    return cell_text(value, Column("", "", kind))


def _when(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M}"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=ChoiceLoader(
            [PackageLoader("faultcast.server.pages"), PackageLoader("faultcast.reports.html")]
        ),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(API=API, version=__version__, address=_address)
    environment.filters.update(printable=printable, shown=_shown, when=_when, changed=_with)
    return environment
