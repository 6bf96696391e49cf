"""The subjects of a folder: groups of concepts that are met with together, and the documents of each."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from keyconcept.corpus.relations.related import Pair, closest, related_pairs

_MOST_CONCEPTS, _NEIGHBOURS = 600, 6
_MOST_SUBJECTS, _LINKS_EACH = 16, 2
_RESOLUTION = 1.3  # of Louvain's method. Higher makes smaller groups
_SHARE_OF_MAIN_SUBJECT = 0.6


@dataclass(frozen=True)
class Subject:
    concepts: list[int]  # the most telling first
    documents: list[int]  # those that are mainly about it, the foremost first


def subjects_of(weights: Mapping[int, Mapping[int, float]]) -> tuple[list[Subject], list[Pair]]:
    """From each document's concepts with their weights. The largest come first, and then the pairs that connect."""
    import networkx

    totals, counts = defaultdict[int, float](float), Counter[int]()
    for concepts in weights.values():
        counts.update(concepts.keys())
        for concept, weight in concepts.items():
            totals[concept] += weight
    ranked = sorted((each for each in totals if counts[each] > 1), key=lambda each: (-round(totals[each], 6), each))
    kept = set(ranked[:_MOST_CONCEPTS])
    pairs = closest(related_pairs(kept & concepts.keys() for concepts in weights.values()), _NEIGHBOURS)
    graph = networkx.Graph()
    graph.add_nodes_from(ranked[:_MOST_CONCEPTS])
    graph.add_weighted_edges_from((*pair, score) for pair, score in pairs.items())
    groups = networkx.community.louvain_communities(graph, resolution=_RESOLUTION, seed=0) if kept else []
    group_of = {concept: number for number, group in enumerate(groups) for concept in group}

    members: defaultdict[int, list[tuple[float, int]]] = defaultdict(list)
    shares = {document: _by_group(concepts, group_of) for document, concepts in weights.items()}
    for document, its_shares in shares.items():
        for group, share in its_shares.items():
            members[group] += [(-round(share, 6), document)] * (
                share >= _SHARE_OF_MAIN_SUBJECT * max(its_shares.values())
            )
    largest = sorted((each for each in members if len(members[each]) > 1), key=lambda each: (-len(members[each]), each))
    place = {group: number for number, group in enumerate(largest[:_MOST_SUBJECTS])}
    subjects = [
        Subject([each for each in ranked if each in groups[group]], [each for _, each in sorted(members[group])])
        for group in place
    ]
    together = related_pairs([place[group] for group in each if group in place] for each in shares.values())
    return subjects, list(closest(together, _LINKS_EACH))


def _by_group(concepts: Mapping[int, float], group_of: Mapping[int, int]) -> dict[int, float]:
    shares = defaultdict[int, float](float)
    for concept, weight in concepts.items():
        if concept in group_of:
            shares[group_of[concept]] += weight
    return shares
