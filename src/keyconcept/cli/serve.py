"""`keyconcept serve`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from keyconcept.cli.console import CorrectionsOption, ExcludeOption, ModelOption, VocabularyOption, say
from keyconcept.errors import KeyconceptError, require
from keyconcept.limits import MAX_REQUEST_BYTES
from keyconcept.readers.terms import read_terms

_JOBS = min(os.cpu_count() or 1, 4)


def serve(
    db: Annotated[Path | None, typer.Option(metavar="FILE", help="A collection to search and review.")] = None,
    host: Annotated[str, typer.Option(help="The address to bind. Any but loopback needs a token.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    token: Annotated[str | None, typer.Option(envvar="KEYCONCEPT_TOKEN", help="What clients must send.")] = None,
    allow_host: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A name of this server.")] = None,
    model: ModelOption = "fast",
    vocabulary: VocabularyOption = None,
    exclude: ExcludeOption = None,
    corrections: CorrectionsOption = None,
    max_request_bytes: Annotated[int, typer.Option(min=1, help="Limit on one request.")] = MAX_REQUEST_BYTES,
    jobs: Annotated[int, typer.Option(min=1, help="Processes to search with, when searches overlap.")] = _JOBS,
) -> None:
    """Serve the HTTP API and the page."""
    import socket

    uvicorn = require("uvicorn", extra="server")
    for module in ("fastapi", "python_multipart"):
        require(module, extra="server")
    from keyconcept import Collection, Extractor
    from keyconcept.web.app import create_app
    from keyconcept.web.guard import Policy, is_loopback

    if not token and not is_loopback(host):
        raise typer.BadParameter(f"{host!r} is not loopback, so it needs --token or KEYCONCEPT_TOKEN")
    names = frozenset(name.lower() for name in [host, *(allow_host or ())])
    policy = Policy(token or None, names, not is_loopback(host), max_request_bytes)
    extractor = Extractor(
        model, vocabulary=vocabulary, exclude=read_terms(exclude) if exclude else (), corrections=corrections
    )
    collection = Collection(db) if db else None
    if collection and corrections:
        collection.follow(corrections)
    app = create_app(extractor, collection, policy, jobs)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise KeyconceptError(f"cannot listen on {host}:{port} ({error.strerror}). Try another --port") from error
    # Accepted sockets take this over. Without it, each small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    say(f"Serving http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/ until Ctrl+C")
    uvicorn.Server(uvicorn.Config(app, log_level="warning", proxy_headers=False)).run([listener])
