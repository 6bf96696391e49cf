"""The paragraphs that LaTeX's commands write, and the open groups that style them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from keyconcept.readers.blocks import Block, Role, Run
from keyconcept.readers.index_marks import of_makeindex, run_of

_LAST_RUNS, _LAST_CHARS = 5, 100


@dataclass(slots=True)
class Group:
    """What stands in braces or in an environment."""

    style: Run
    role: Role | None = None
    environment: str | None = None
    is_description: bool = False
    is_table: bool = False
    on_close: Callable[[], None] | None = None


class Output:
    def __init__(self, on_block: Callable[[Block], None]) -> None:
        self._on_block = on_block
        self._groups = [Group(Run(""))]
        self._open_environments: Counter[str] = Counter()
        self._block = Block()
        self._notes: list[Block] = []
        # In the preamble, only the title counts.
        self.is_muted = False
        self.title = ""
        self.has_text = False

    @property
    def group(self) -> Group:
        """The innermost."""
        return self._groups[-1]

    def write(self, text: str, *, is_code: bool = False, is_unseen: bool = False) -> None:
        style = self.group.style
        self._block.runs.append(style._replace(text=text, code=is_code or style.code, unseen=is_unseen))
        if text.strip():
            self._block.role = self._block.role or self.group.role
            self.has_text = self.has_text or not self.is_muted

    @property
    def last_words(self) -> str:
        """The end of the open paragraph."""
        return "".join(run.text[-_LAST_CHARS:] for run in self._block.runs[-_LAST_RUNS:])

    def end_block(self) -> None:
        for block in () if self.is_muted else (self._block, *self._notes):
            self._on_block(block)
        self._block, self._notes = Block(), []

    def restyle(self, **style: Any) -> None:
        self.group.style = self.group.style._replace(**style)

    def open(self, on_close: Callable[[], None] | None = None, /, **style: bool) -> None:
        self._groups.append(replace(self.group, environment=None, on_close=on_close))
        self.restyle(**style)

    def open_block(self, *, level: int = 0, role: Role | None = None) -> None:
        """A group that is a paragraph or heading of its own."""
        self.open(self.end_block)
        self._block.level, self.group.role = level, role

    def open_aside(self, *, is_title: bool) -> None:
        """A note or the title. The paragraph that it stands in goes on afterwards."""
        interrupted = self._block

        def resume() -> None:
            if is_title:
                self.title = self.title or self._block.text
            else:
                self._notes.append(self._block)
            self._block = interrupted

        self.open(resume, bold=False, italic=False)
        self.group.role, self._block = None, Block()

    def open_index_mark(self) -> None:
        interrupted = self._block

        def resume() -> None:
            interrupted.runs += run_of(of_makeindex(self._block.text))
            self._block = interrupted

        self.open(resume)
        self._block = Block()

    def open_environment(self, name: str, *, is_code: bool) -> None:
        self.open(code=is_code)
        self.group.environment = name
        self._open_environments[name] += 1

    def close_brace(self) -> None:
        if len(self._groups) > 1 and self.group.environment is None:
            self._close()

    def close_environment(self, name: str) -> None:
        """With any group that was left open inside it."""
        while self._open_environments[name] and self._close().environment != name:
            pass

    def close_all(self) -> None:
        while len(self._groups) > 1:
            self._close()

    def _close(self) -> Group:
        group = self._groups.pop()
        if group.environment is not None:
            self._open_environments[group.environment] -= 1
        if group.on_close:
            group.on_close()
        return group
