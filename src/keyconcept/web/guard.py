"""What every request passes first: its host, its origin, its token and its size."""

import ipaddress
from dataclasses import dataclass
from hmac import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from keyconcept.lazy_regex import lazy_regex
from keyconcept.limits import MAX_REQUEST_BYTES

_HOST = lazy_regex(r"(?:\[(?P<name>[\da-f:.]+)\]|(?P<name>[\w.-]+))(?::\d+)?")
_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


@dataclass(frozen=True)
class Policy:
    token: str | None = None
    # Besides localhost. A name that is not ours may be an attacker's, made to point here.
    names: frozenset[str] = frozenset()
    # Nobody can re-point a bare address, so beyond loopback all are taken.
    any_address: bool = False
    max_request_bytes: int = MAX_REQUEST_BYTES


def is_loopback(host: str) -> bool:
    return host.lower() == "localhost" or bool((address := _address(host)) and address.is_loopback)


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


class Guard:
    def __init__(self, app: ASGIApp, policy: Policy) -> None:
        self._app, self._policy = app, policy

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            if (size := size + len(message.get("body", b""))) > self._policy.max_request_bytes:
                raise self._too_large()
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "http" and (refusal := self._refusal(scope["path"], Headers(scope=scope))):
            await JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)(
                scope, receive, with_headers
            )
        else:
            await self._app(scope, counted, with_headers)

    def _refusal(self, path: str, headers: Headers) -> HTTPException | None:
        policy, host = self._policy, headers.get("host", "").lower()
        name = parts["name"] if (parts := _HOST.fullmatch(host)) else ""
        if not (name and (is_loopback(name) or name in policy.names or (policy.any_address and _address(name)))):
            return HTTPException(403, "this Host is not the server's. If it should be, start it with --allow-host NAME")
        is_api = path.startswith("/api/")
        site = headers.get("sec-fetch-site")
        # A proxy may change the Host. Only the browser can then tell that the request comes from our own page.
        is_own = site == "same-origin" or headers.get("origin") in (None, f"http://{host}", f"https://{host}")
        if not is_own or (is_api and site in ("cross-site", "same-site")):
            return HTTPException(403, "requests from other sites are refused. A proxy should pass on the Host header")
        scheme, _, given = headers.get("authorization", "").partition(" ")
        is_known = scheme.lower() == "bearer" and compare_digest(given.encode("latin-1"), (policy.token or "").encode())
        if policy.token and is_api and path != "/api/health" and not is_known:
            return HTTPException(401, "send the header Authorization: Bearer TOKEN", {"www-authenticate": "Bearer"})
        length = headers.get("content-length", "")
        return self._too_large() if length.isdecimal() and int(length) > policy.max_request_bytes else None

    def _too_large(self) -> HTTPException:
        limit = self._policy.max_request_bytes
        return HTTPException(413, f"the request is over the limit of {limit:,} bytes. Raise --max-request-bytes")
