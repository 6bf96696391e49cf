"""The folder of what was learned from books. Each of its files holds several small networks."""

from functools import cache

from keyconcept.arrays import Arrays
from keyconcept.models.folder import BUNDLED, ModelFolder


@cache
def bundled_arrays(name: str) -> Arrays:
    return ModelFolder.open(BUNDLED / "books").arrays(name)


def joined(**networks: Arrays) -> Arrays:
    return {f"{network}.{name}": array for network, arrays in networks.items() for name, array in arrays.items()}


def part(arrays: Arrays, network: str) -> Arrays:
    prefix = f"{network}."
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
