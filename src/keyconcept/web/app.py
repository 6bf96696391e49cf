"""The application: routes, errors and the page, behind the guard."""

import mimetypes
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel

from keyconcept.collection.api import Collection
from keyconcept.errors import InputError, KeyconceptError, NotFoundError
from keyconcept.extractor import Extractor
from keyconcept.web import collection_routes, extraction_routes, map_routes, review_routes, takeaway_routes
from keyconcept.web.guard import Guard, Policy
from keyconcept.web.schemas import Problem, answer
from keyconcept.web.uploads import Uploads
from keyconcept.writers import html

_STATIC = Path(__file__).parent / "static"
_SHARED_WITH_REPORT = Path(html.__file__).parent
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem} for status in (400, 401, 403, 404, 413, 422, 503)
}


class Health(BaseModel):
    status: str
    version: str
    collection: bool
    max_request_bytes: int


def create_app(extractor: Extractor, collection: Collection | None, policy: Policy, jobs: int = 1) -> FastAPI:
    release = version("keyconcept")
    # FastAPI's own documentation pages load their scripts from outside.
    app = FastAPI(title="keyconcept", version=release, docs_url=None, redoc_url=None, responses=_PROBLEMS)
    described = [Depends(HTTPBearer(auto_error=False))] if policy.token else []
    uploads = Uploads(policy.max_request_bytes)
    app.include_router(extraction_routes.routes(extractor, uploads), dependencies=described)
    app.include_router(takeaway_routes.routes(extractor, uploads))
    if collection:
        with collection.reading():  # so that a wrong file is refused at the start
            app.include_router(collection_routes.routes(collection, jobs), dependencies=described)
            app.include_router(review_routes.routes(collection))
            app.include_router(map_routes.routes(collection))

    @app.get("/api/health", tags=["health"])
    async def health() -> Health:
        limit = policy.max_request_bytes
        return Health(status="ok", version=release, collection=collection is not None, max_request_bytes=limit)

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    @app.get("/text.css", include_in_schema=False)
    async def shared_style() -> FileResponse:
        return FileResponse(_SHARED_WITH_REPORT / "text.css")

    @app.get("/static/reading.js", include_in_schema=False)
    async def shared_script() -> FileResponse:
        return FileResponse(_SHARED_WITH_REPORT / "reading.js")

    @app.exception_handler(KeyconceptError)
    async def refused(_: Request, error: KeyconceptError) -> Response:
        status = 404 if isinstance(error, NotFoundError) else 400 if isinstance(error, InputError) else 503
        return answer({"detail": str(error)}, status)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:10])
        return answer({"detail": "; ".join(faults)}, 422)

    # Python takes these from the Windows registry, where they can be wrong, and a browser then refuses the page.
    for suffix, media_type in {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}.items():
        mimetypes.add_type(media_type, suffix)
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.add_middleware(Guard, policy=policy)
    return app
