"""Rule 3: walk `spec.replaces` with a visited set. A CSV is never its own successor."""

from collections.abc import Iterable, Iterator, Mapping

from console.model.csv import Csv


def chain(csv: Csv, by_name: Mapping[str, Csv]) -> list[Csv]:
    """The CSV and those that it replaces, newest first, each once. `by_name` holds one namespace."""
    visited = {csv.name: csv}
    while (predecessor := by_name.get(csv.replaces)) and predecessor.name not in visited:
        csv = visited[predecessor.name] = predecessor
    return list(visited.values())


def cycle(csv: Csv, by_name: Mapping[str, Csv]) -> list[Csv]:
    """The cycle that this CSV is in, starting with it. Empty if it is in none, or only leads into one."""
    walked = chain(csv, by_name)
    return walked if walked[-1].replaces == csv.name else []


def cycles(by_name: Mapping[str, Csv]) -> Iterator[list[Csv]]:
    """Each cycle in one namespace, once."""
    unvisited = dict(by_name)
    while unvisited:
        walked = chain(next(iter(unvisited.values())), unvisited)
        if members := cycle(walked[-1], unvisited):
            yield members
        for csv in walked:
            del unvisited[csv.name]


def successor(csv: Csv, neighbours: Iterable[Csv]) -> Csv | None:
    replacing = (each for each in neighbours if each.replaces == csv.name and each.name != csv.name)
    return next((each for each in replacing if each.namespace == csv.namespace), None)


def closes_cycle(members: Iterable[Csv]) -> Csv:
    """Return the member whose `replaces` is wrong: the oldest version must not replace any of the others."""
    return min(members, key=lambda csv: (csv.sort_version, csv.meta.created or 0, csv.name))
