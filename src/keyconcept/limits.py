"""Default limits on input. Corpora stream, so only single documents are limited."""

from keyconcept.errors import InputError

MAX_FILE_BYTES = 500_000_000
MAX_CHARS = 50_000_000
MAX_REQUEST_BYTES = 25_000_000
# Every mention repeats its heading, and one unclosed tag can make a heading of a whole page.
HEADING_CHARS = 200
# Real text packs about fourfold. Markup that packs a hundredfold would fill the memory long before the size limit.
_BOMB_RATIO, _BOMB_SHARE = 100, 25
_CHARS_A_TAG = 5


def check_bytes(size: int, limit: int, where: str) -> None:
    if size > limit:
        raise InputError(f"{where}: over the limit of {limit:,} bytes. Split it, or raise --max-file-bytes")


def check_unpacked(size: int, packed: int, limit: int, where: str) -> None:
    check_bytes(size, limit, f"{where}, unpacked")
    if size > limit // _BOMB_SHARE and size > packed * _BOMB_RATIO:
        raise InputError(
            f"{where}: unpacks to over {_BOMB_RATIO} times its size, like a zip bomb, and the limit for such files is "
            f"{limit // _BOMB_SHARE:,} bytes. If you trust it, raise --max-file-bytes"
        )


def check_chars(size: int, limit: int, where: str) -> None:
    if size > limit:
        raise InputError(f"{where}: {size:,} characters is over the limit of {limit:,}. Split it, or raise --max-chars")


def check_tags(count: int, max_chars: int, where: str) -> None:
    """A page's text is known only once its tags are parsed, and they cost time and memory too."""
    if count > (limit := max(max_chars, MAX_CHARS) // _CHARS_A_TAG):
        raise InputError(f"{where}: {count:,} tags is over the limit of {limit:,}. Split it, or raise --max-chars")
