"""Sending a table to a server, with the standard library alone."""

import csv
import gzip
import io
import json
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from http import HTTPStatus
from http.client import HTTPException
from typing import Any, Self
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from faultcast.core.errors import FaultcastError, InputError
from faultcast.server.addresses import API, is_loopback

TIMEOUT_SECONDS = 300
RETRY_PAUSES = (1.0, 4.0)
CONTENT = "content_hash"

_PROJECT_PAGE = re.compile(r"(?P<root>.*?)(/api/v1)?/projects/(?P<project>[^/]+)/?")


@dataclass(frozen=True)
class Destination:
    """A component on a server, and the token that may write to it."""

    server: str
    project: str
    component: str
    token: str = field(repr=False)

    @classmethod
    def parse(cls, url: str, component: str, token: str, *, allow_http: bool = False) -> Self:
        """From the address of a project's page, such as ``https://host/projects/shop``."""
        try:
            parts = urlsplit(url)
            page = _PROJECT_PAGE.fullmatch(parts.path) if parts.port != 0 else None
        except ValueError:
            page = None
        if not page or parts.scheme not in ("http", "https") or not parts.hostname:
            raise InputError("--push takes a project's address: https://HOST/projects/NAME.")
        if parts.username is not None:
            raise InputError("Give the token in FAULTCAST_TOKEN, not in the address.")
        if parts.scheme == "http" and not (allow_http or is_loopback(parts.hostname)):
            raise InputError(
                f"The token would travel to {parts.hostname} unencrypted. "
                "Use https, or pass --allow-http."
            )
        if not re.fullmatch(r"[!-~]+", token := token.strip()):
            raise InputError("Set FAULTCAST_TOKEN to a token that may write to the project.")
        server = f"{parts.scheme}://{parts.netloc}{page['root']}"
        return cls(server, unquote(page["project"]), component, token)

    def send(self, columns: Mapping[str, Sequence[Any]], tag: str) -> str:
        """Upload untested modules as a revision, and say what became of them."""
        project, component = quote(self.project, safe=""), quote(self.component, safe="")
        names = ",".join(name for name in ("path", "name") if name in columns)
        options = {"tag": tag, "results": "false", "id": names, "decimal": "."}
        query = urlencode(options | ({"content": CONTENT} if CONTENT in columns else {}))
        request = Request(
            f"{self.server}{API}/projects/{project}/components/{component}/revisions?{query}",
            _gzipped_csv(columns),
            {"Authorization": f"Bearer {self.token}", "Content-Type": "application/octet-stream"},
        )
        revision = self._answer(request)
        stored = (
            f"Pushed {revision['modules']:,} modules to {self.project} as revision "
            f"{revision['revision']} of {self.component}; {revision['queued']:,} are in the queue."
        )
        return " ".join([stored, *revision["warnings"]])

    def _answer(self, request: Request) -> Any:
        """The server stores a repeated upload once, so any doubtful try can be made again."""
        local = is_loopback(urlsplit(self.server).hostname or "")
        opener = build_opener(_NoRedirects, ProxyHandler({} if local else None))
        for pause in (0, *RETRY_PAUSES):
            time.sleep(pause)
            try:
                with opener.open(request, timeout=TIMEOUT_SECONDS) as response:
                    return json.load(response)
            except HTTPError as error:
                cause = _detail(error)
                if error.code < HTTPStatus.INTERNAL_SERVER_ERROR:
                    raise InputError(f"{self.server} refused the push: {cause}") from error
            except (OSError, HTTPException) as error:
                cause = str(getattr(error, "reason", error))
            except ValueError as error:
                raise InputError(f"{self.server} does not answer as faultcast does.") from error
        raise FaultcastError(f"Cannot push to {self.server}: {cause}")


class _NoRedirects(HTTPRedirectHandler):
    """A redirect would hand the token to another address."""

    def redirect_request(self, *arguments: Any, **options: Any) -> None:
        return None


def _detail(error: HTTPError) -> str:
    with error:
        try:
            return str(json.load(error)["detail"])
        except ValueError, LookupError, TypeError, OSError:
            return f"{error.code} {error.reason}."


def _gzipped_csv(columns: Mapping[str, Sequence[Any]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows(zip(*columns.values(), strict=True))
    # With no time in it, the same table is the same bytes.
    return gzip.compress(text.getvalue().encode(errors="backslashreplace"), 1, mtime=0)
