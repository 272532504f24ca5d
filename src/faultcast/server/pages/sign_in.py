"""Exchanging a token for a session cookie, so that the browser never keeps the token."""

import hmac
import re
import secrets
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from faultcast.server.api.dependencies import ServiceOf
from faultcast.server.guard import SESSION_COOKIE, SIGN_IN
from faultcast.server.loop.tokens import SESSION_LIFE, end_session, start_session, token_holder
from faultcast.server.pages.rendering import page

router = APIRouter(include_in_schema=False)

_KEY_COOKIE = "faultcast_sign_in"
# Browsers read a second slash, or a backslash, as the start of another site's name.
_OWN_PATH = re.compile(r"/(?!/)[^\\\x00-\x1f]*")

Field = Annotated[str, Form()]


@router.get(SIGN_IN)
def sign_in_form(request: Request, next: str = "/") -> Response:
    return _form(request, next)


@router.post(SIGN_IN)
def sign_in(
    request: Request, service: ServiceOf, token: Field = "", key: Field = "", next: Field = "/"
) -> Response:
    # Another site could otherwise sign a tester in as somebody else.
    expected = request.cookies.get(_KEY_COOKIE, "")
    if not (key and hmac.compare_digest(key.encode(errors="replace"), expected.encode())):
        return _form(request, next, 403, "The form had expired. Try again.")
    if not (caller := token_holder(service.database, token.strip())):
        return _form(request, next, 401, "That token is unknown or revoked.")
    response = RedirectResponse(next if _OWN_PATH.fullmatch(next) else "/", 303)
    response.set_cookie(
        SESSION_COOKIE,
        start_session(service.database, caller),
        max_age=int(SESSION_LIFE.total_seconds()),
        httponly=True,
        secure=_is_encrypted(request),
    )
    return response


@router.post("/sign-out")
def sign_out(request: Request, service: ServiceOf) -> Response:
    end_session(service.database, request.cookies.get(SESSION_COOKIE, ""))
    response = Response(status_code=204)
    response.delete_cookie(SESSION_COOKIE)
    return response


def _form(request: Request, next: str, status: int = 200, fault: str = "") -> Response:
    # A new key would void the form that is open in another tab.
    key = request.cookies.get(_KEY_COOKIE) or secrets.token_urlsafe()
    response = page(request, "sign_in", status, key=key, next=next, fault=fault)
    secure = _is_encrypted(request)
    response.set_cookie(_KEY_COOKIE, key, httponly=True, secure=secure, samesite="strict")
    return response


def _is_encrypted(request: Request) -> bool:
    """Behind a proxy, the browser's Origin tells what this process cannot see."""
    origin = request.headers.get("Origin", "")
    return request.scope["scheme"] == "https" or origin.startswith("https:")
