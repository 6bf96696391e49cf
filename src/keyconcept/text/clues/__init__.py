"""Words that announce a term, such as `is called` before it or `refers to` after it. All are model-written.

`positions.py` finds those that `fast` reads, and `patterns.py` weighs whole defining sentences. `lists/` holds those
that a `gacen` model may be trained with.
"""

from pathlib import Path

LISTS = {file.stem: file for file in sorted((Path(__file__).parent / "lists").glob("*.txt"))}
