"""The page's server. It listens on loopback, and answers only its own page."""

import errno
import os
import re
import socketserver
import threading
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from importlib import resources
from typing import Any

import orjson
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from hardset.errors import HardsetError
from hardset.review.desk import Desk, View
from hardset.review.wording import summary
from hardset.storage.hashes import digest

DEFAULT_PORT = 8642
MAX_REQUEST_BYTES = 65_536
# Any port, so that a tunnel may forward another one. It is the name that stops DNS rebinding.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]{1,5})?", re.IGNORECASE)
_FILES = {
    "/": ("index.html", "text/html"),
    "/review.css": ("review.css", "text/css"),
    "/review.js": ("review.js", "text/javascript"),
    "/render.js": ("render.js", "text/javascript"),
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Cache-Control": "no-store",
}


class _Request(BaseModel):
    model_config = ConfigDict(strict=True)

    session: str = ""
    id: str = ""
    verdict: str = ""
    group: str = ""
    steps: int = Field(default=1, ge=1, le=2**31)
    accepted_only: bool = False


class ReviewServer(socketserver.ThreadingTCPServer):
    """`finish` writes the suite, and says what it wrote. With no port, the usual one or else any free one."""

    daemon_threads = True
    allow_reuse_address = os.name != "nt"  # on Windows it would take over a port that is in use

    def __init__(self, desk: Desk, about: View, finish: Callable[[bool], list[str]], port: int | None) -> None:
        self.desk, self._finish, self._lock = desk, finish, threading.Lock()
        self._about = about | {"session": digest(about)}
        super().__init__(("127.0.0.1", DEFAULT_PORT if port is None else port), _Handler, bind_and_activate=False)
        try:
            self.server_bind()
        except OSError as error:
            if port is not None or error.errno not in (errno.EADDRINUSE, errno.EACCES):
                self.server_close()
                raise HardsetError(f"Port {port}: {error.strerror}. Name another, or leave out --port.") from None
            self.server_address = ("127.0.0.1", 0)
            self.server_bind()
        self.server_activate()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_address[1]}/"

    def answer(self, path: str, request: _Request) -> tuple[HTTPStatus, View]:
        actions: dict[str, Callable[[], View]] = {
            "/open": self._open,
            "/next": lambda: self.desk.next(request.group),
            "/earlier": lambda: self.desk.earlier(request.steps),
            "/decide": lambda: self.desk.decide(request.id, request.verdict),
            "/undo": self.desk.undo,
            "/status": lambda: {"lines": summary(self.desk.board.status())},
            "/finish": lambda: {"lines": self._finish(request.accepted_only)},
        }
        if path not in actions:
            return HTTPStatus.NOT_FOUND, {"error": "No such action."}
        if path != "/open" and request.session != self._about["session"]:
            return HTTPStatus.CONFLICT, {"error": "Another suite or reviewer is served here now. Reload the page."}
        try:
            with self._lock:
                return HTTPStatus.OK, actions[path]()
        except (HardsetError, OSError) as error:
            return HTTPStatus.UNPROCESSABLE_ENTITY, {"error": str(error)}

    def _open(self) -> View:
        self.desk.board.refresh()
        return self.desk.next() | {"about": self._about}


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # or each answer's body waits 40 ms for its headers to be acknowledged

    def handle(self) -> None:
        with suppress(ConnectionError):  # a tab was closed
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """A line for each key press would bury the URL."""

    def do_GET(self) -> None:
        if not self._is_own(origin_needed=False):
            return
        if not (file := _FILES.get(self.path.partition("?")[0])):
            self._refuse(HTTPStatus.NOT_FOUND, "No such page.")
            return
        self._send(HTTPStatus.OK, file[1], (resources.files("hardset.review") / "page" / file[0]).read_bytes())

    def do_POST(self) -> None:
        if not self._is_own(origin_needed=True):
            return
        length = self.headers.get("Content-Length", "")
        if not re.fullmatch("[0-9]{1,9}", length) or int(length) > MAX_REQUEST_BYTES:
            self._refuse(HTTPStatus.BAD_REQUEST, f"A request states its length, at most {MAX_REQUEST_BYTES} bytes.")
            return
        try:
            request = _Request.model_validate_json(self.rfile.read(int(length)))
        except ValidationError:
            self._refuse(HTTPStatus.BAD_REQUEST, "Not a request of the review page.")
            return
        status, view = self.server.answer(self.path, request)
        self._send(status, "application/json", orjson.dumps(view))

    def _is_own(self, origin_needed: bool) -> bool:
        """Refuses the request if another site's page could have sent it."""
        host, origin = self.headers.get("Host", ""), self.headers.get("Origin")
        if _OWN_HOST.fullmatch(host) and (origin == f"http://{host}" or (origin is None and not origin_needed)):
            return True
        self._refuse(HTTPStatus.FORBIDDEN, f"Only the page at {self.server.url} may use this server.")
        return False

    def _refuse(self, status: HTTPStatus, message: str) -> None:
        self.close_connection = True  # an unread body must not pass for the next request
        self._send(status, "application/json", orjson.dumps({"error": message}))

    def _send(self, status: HTTPStatus, kind: str, body: bytes) -> None:
        self.send_response(status)
        headers = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body)), **_HEADERS}
        for name, value in (headers | ({"Connection": "close"} if self.close_connection else {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
