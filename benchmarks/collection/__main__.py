"""Measure a collection: search, tags, speed, load, safety when killed, and what a review teaches."""

import tempfile
from pathlib import Path

from benchmarks import common
from benchmarks.collection import crashes, learning, links, load, searching, speed, tag_speed, tagging

PARTS = {
    "search": searching.measure,
    "similar": tagging.measure_similar,
    "tags": tagging.measure_tags,
    "tag-speed": tag_speed.measure,
    "links": links.measure,
    "speed": speed.measure,
    "load": load.measure,
    "crashes": crashes.measure,
    "learning": learning.measure,
}


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    for part in arguments.parts:
        with tempfile.TemporaryDirectory() as work:
            print(common.markdown_table([part.capitalize(), ""], PARTS[part](arguments.data, Path(work))) + "\n")


if __name__ == "__main__":
    main()
