"""What stands before every route: a token, a form key, a size limit and protective headers."""

import hmac
from urllib.parse import quote, urlencode

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from faultcast.server.addresses import API
from faultcast.server.loop.tokens import form_key, session_holder, token_holder
from faultcast.server.service import Service

SIGN_IN = "/sign-in"
DESCRIPTION = f"{API}/openapi.json"
PUBLIC = frozenset({"/healthz", DESCRIPTION, SIGN_IN})
PUBLIC_BYTES = 4096
SESSION_COOKIE = "faultcast_session"
FORM_KEY_HEADER = "X-Form-Key"

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_page(path: str) -> bool:
    return not path.startswith(("/api/", "/metrics", "/healthz"))


class Guard:
    """Middleware, so that a new route is closed by default and no stranger's body is read."""

    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app, self._service = app, service

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request, public = Request(scope), scope["path"] in PUBLIC
        refusal = None if public else await self._refusal(request)
        limit = PUBLIC_BYTES if public else self._service.limits.bytes
        return await (refusal or self._app)(scope, _within(limit, request, receive), send_protected)

    async def _refusal(self, request: Request) -> Response | None:
        """Find the caller, or else say why not."""
        database, caller = self._service.database, None
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            caller = await run_in_threadpool(token_holder, database, token.strip())
        elif session := request.cookies.get(SESSION_COOKIE):
            caller = await run_in_threadpool(session_holder, database, session)
            sent = request.headers.get(FORM_KEY_HEADER, "").encode()
            from_our_page = hmac.compare_digest(sent, form_key(session).encode())
            if caller and request.method not in ("GET", "HEAD") and not from_our_page:
                detail = "This change did not come from the server's own page. Reload the page."
                return JSONResponse({"detail": detail}, 403)
        if caller:
            request.state.caller = caller
            return None
        if request.method == "GET" and is_page(path := request.scope["path"]):
            # The path has been decoded, and a name in it may hold # or ?.
            query = request.scope["query_string"].decode("latin-1")
            asked = quote(path) + (query and f"?{query}")
            return RedirectResponse(f"{SIGN_IN}?{urlencode({'next': asked})}", 303)
        detail = "Send a valid token as `Authorization: Bearer TOKEN`, or sign in."
        return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})


def _within(limit: int, request: Request, receive: Receive) -> Receive:
    """Stops a body at the limit: before reading, if it declares its length."""
    declared = request.headers.get("Content-Length", "")
    size = 0

    def check(size: int) -> None:
        if size > limit:
            raise HTTPException(413, f"The request holds more than the limit of {limit:,} bytes.")

    async def limited() -> Message:
        nonlocal size
        check(int(declared) if declared.isdecimal() else 0)
        message = await receive()
        check(size := size + len(message.get("body", b"")))
        return message

    return limited
