"""The lines of a file that an include's `lines` or `tags` ask for."""

from collections.abc import Iterator

from keyconcept.lazy_regex import lazy_regex

_OPTION = lazy_regex(r'\b(tags?|lines)=("[^"]*+"|[^,]*+)')
_TAG = lazy_regex(r"\b(tag|end)::([^\s\[]{1,200}+)\[\]")
_LINE_RANGE = lazy_regex(r"([0-9]{1,9})(\.\.(?:-1|([0-9]{1,9}))?)?")
_MOST_RANGES = 50


def takes_all(options: str) -> bool:
    return not _OPTION.search(options)


def selected_lines(lines: list[str], options: str) -> list[str]:
    if not (option := _OPTION.search(options)):
        return lines
    if option[1] != "lines":
        return list(_tagged(lines, option[2].strip('"').replace(",", ";").split(";")))
    ranges = _LINE_RANGE.findall(option[2])[:_MOST_RANGES]
    spans = [(int(first), int(last or (len(lines) if dots else first))) for first, dots, last in ranges]
    return [line for number, line in enumerate(lines, 1) if any(first <= number <= last for first, last in spans)]


def _tagged(lines: list[str], filters: list[str]) -> Iterator[str]:
    """`!name` leaves a region out, `*` stands for every region, and `**` for every line."""
    wanted = {name.strip().removeprefix("!"): not name.strip().startswith("!") for name in filters}
    # Whether the lines outside all regions are taken, and then those of each open region.
    is_taken = [wanted.get("**", not any(wanted.values()))]
    for line in lines:
        if not (tag := _TAG.search(line)):
            if is_taken[-1]:
                yield line
        elif tag[1] == "tag":
            is_in_unwanted = len(is_taken) > 1 and not is_taken[-1]
            is_taken.append(wanted.get(tag[2], not is_in_unwanted and wanted.get("*", is_taken[-1])))
        elif len(is_taken) > 1:
            is_taken.pop()
