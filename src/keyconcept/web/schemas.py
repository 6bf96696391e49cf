"""The bodies of requests and answers, as OpenAPI describes them."""

from typing import Annotated, Any, Literal

from fastapi.responses import Response
from pydantic import BaseModel, ConfigDict, Field, StrictBool

from keyconcept.corpus.corrections import Action
from keyconcept.records import Result
from keyconcept.writers.html.text import marked_text, marks_of
from keyconcept.writers.jsonl import as_record, json_line, plain_data

LANGUAGE_CODE = r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*$"
MOST = 1_000_000
TOTAL_HEADER = "X-Total-Count"
Language = Annotated[str, Field(pattern=LANGUAGE_CODE)]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Text(_Request):
    text: str
    title: str = ""
    id: str = ""
    language: Language | None = None


class Options(_Request):
    top_n: Annotated[int, Field(ge=1, le=MOST, strict=True)] | Literal["auto", "all"] = 10
    with_text: StrictBool = False
    with_html: StrictBool = False


class OneText(Text, Options):
    pass


class Batch(Options):
    documents: list[Text]


class NewDecision(_Request):
    action: Action
    concept: str
    target: str | None = Field(
        None, description="The new label, the concept to merge into, the parent, the definition, or the note to link."
    )
    document: str | None = Field(None, description="The id of the one document that the decision is for.")
    file: str | None = Field(None, description="Tells apart documents that share an id.")
    language: Language | None = None


class Quotation(BaseModel):
    start: int
    end: int
    text: str
    heading: str | None = None
    page: int | None = None
    page_label: str | None = None
    time: float | None = None


class Concept(BaseModel):
    text: str
    key: str
    score: float
    in_title: bool
    aliases: list[str]
    vocabulary_id: str | None
    definition: Quotation | None = None
    mentions: list[Quotation]
    verdict: str | None = Field(None, description="Only in a collection.")


class Extraction(BaseModel):
    id: str
    title: str
    language: str
    text: str | None = None
    html: str | None = Field(None, description="The text with its concepts marked. The markup may change.")
    concepts: list[Concept]
    total: int | None = Field(None, description="How many concepts the document has in a collection.")
    warnings: list[str] | None = Field(None, description="Only if there are any.")


class Extractions(BaseModel):
    results: list[Extraction]
    errors: list[str]
    warnings: list[str] | None = Field(None, description="Only if there are any.")


class Problem(BaseModel):
    detail: str


def extraction(result: Result, *, with_text: bool, with_html: bool) -> dict[str, Any]:
    record = as_record(result, with_text=with_text)
    return record | {"html": "".join(marked_text(result, marks_of(result)))} if with_html else record


def answer(data: Any, status: int = 200, *, total: int | None = None) -> Response:
    """Written as the command writes it, so that both give the same JSON. `total` is the length of a list in full."""
    body = json_line(plain_data(data)).encode(errors="backslashreplace")
    return Response(body, status, {} if total is None else {TOTAL_HEADER: str(total)}, "application/json")
