"""The `keyconcept` command. One thin module for each subcommand."""

import io
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from keyconcept.cli import (
    evaluate,
    extract,
    frequencies,
    index,
    link,
    mcp,
    review,
    score,
    search,
    serve,
    tag,
    train_cnn,
    train_fast,
    train_gacen,
)
from keyconcept.cli.console import say
from keyconcept.errors import KeyconceptError

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(extract.extract)
app.command()(index.index)
app.command()(search.search)
app.command()(search.concepts)
app.command()(search.similar)
app.command()(tag.tag)
app.command()(link.link)
app.command()(serve.serve)
app.command()(mcp.mcp)
app.add_typer(review.review, name="review")
app.command()(evaluate.evaluate)
app.command()(score.score)
app.command()(frequencies.frequencies)
train = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Train a model for your own field.")
train.command()(train_fast.fast)
train.command()(train_fast.accurate)
train.command()(train_cnn.cnn)
train.command()(train_gacen.gacen)
app.add_typer(train, name="train")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"keyconcept {version('keyconcept')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Find the concepts in documents, rank them as tags, and show where each is mentioned."""


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """Leave by an exception on `kill` or a closed terminal, as on Ctrl+C, so that scratch files are removed."""
    names = ("SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    known = (getattr(signal, name) for name in names if hasattr(signal, name))
    numbers = [number for number in known if signal.getsignal(number) == signal.SIG_DFL]  # nohup has its own wish
    for number in numbers:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    with warnings.catch_warnings(), _exiting_on_signals():
        warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
        try:
            app(arguments, prog_name="keyconcept")
        except (KeyconceptError, OSError) as error:
            say(f"error: {error}")
            sys.exit(1)
