"""UTF-8 with a stray byte is refused with the byte's place, and never read as a code page."""

import pytest

import keyconcept
from keyconcept import InputError


@pytest.mark.parametrize("stray", [b"\x92", b"\xa0", b"\xe9", b"\xff"])
@pytest.mark.parametrize("text", ["One café", "A→B, Michaelis–Menten", "Хеш-таблица хранит", "光合作用需要叶绿素"])
@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html", "a.csv"])
def test_the_byte_is_named(write, name, text, stray):
    path = write(name, f"text\n{text}\nIt".encode() + stray + b"s here.\n")
    with pytest.raises(InputError, match=rf"{name}:3: .*0x{stray.hex().upper()}"):
        list(keyconcept.read(path))


def test_a_code_page_may_form_a_sequence_by_chance(write):
    text = "Das „Maß“ für Wärme heißt Temperatur."
    with pytest.warns(UserWarning, match="read as cp125"):
        assert next(keyconcept.read(write("a.txt", text.encode("cp1252")))).text == text
