"""Parse the resolver's error into its clauses. Their order varies, so none is read by position."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from console.model import codes, kinds
from console.model.facts import NotInCatalog
from console.model.kinds import Key
from console.model.text import listing
from console.olm.messages.known_error import Origin
from console.olm.messages.lookup import read_message

# Each pattern starts with a literal and repeats within bounds, so that reading takes linear time.
_NAME = r"[^\s,:/\"()\[\]]{1,253}"
_NEXT_CLAUSE = r", (?:subscription |bundle |clusterserviceversion |there can |no operators |[^\s/]{1,253}/)"
_CLOSING = re.compile(r"(?<=\w)['`.]{1,3}(?= |$)")
_MOST_TOLD = 5  # Of each kind of clause.
_INSTALLED = "@existing"  # The catalog name under which the resolver lists the namespace's own CSVs.
_NO_GROUP = "operatorgroup-unavailable"  # The name under which it reports an error about the OperatorGroup.


def _clause(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace("NAME", _NAME))


_SUBSCRIPTION = _clause(r"subscription (NAME) (?:exists|requires)")
_UNREFERENCED = _clause(r"clusterserviceversion (NAME) exists and is not referenced")
_EXISTING = _clause(rf"{_INSTALLED}/[^\s/]{{0,63}}//(NAME)")
_WANTS = _clause(r"subscription (NAME) requires (at least one of )?[^\s,]{0,600}/(NAME)")
_NEEDS = _clause(rf"bundle (NAME) requires an operator (.{{1,600}}?)(?={_NEXT_CLAUSE}|$)")
_NEEDS_UNNAMED = _clause(r"/(NAME) has a dependency without any candidates")
_ONE_OF_PACKAGE = _clause(r"(?:originate|only one operator) from package (NAME)")
_ONE_OF_API = _clause(r"(?: provide|only one provider of) (NAME \([^\s)]{1,320}\))")
_WITHDRAWN = _clause(r"bundle (?:NAME/NAME/[^\s/]{0,253}/)?(NAME) is deprecated")
_NOT_FOUND: dict[NotInCatalog, re.Pattern[str]] = {
    "catalog": _clause(
        r"no operators found from catalog (NAME) in namespace (?:\S{1,63} )?referenced by subscription (NAME)"
    ),
    "package": _clause(r"no operators found in package (NAME) in the catalog referenced by subscription (NAME)"),
    "channel": _clause(
        r"no operators found in channel (\S{1,253}) of package NAME in the catalog referenced by "
        r"subscription (NAME)"
    ),
    "startingCSV": _clause(
        r"no operators found with name (NAME) in channel (?:\S{1,253} )?of package NAME in the catalog referenced "
        r"by subscription (NAME)"
    ),
    "": _clause(r"no operators found matching the criteria() of subscription (NAME)"),
}
_DEAD_CATALOG = (
    _clause(r"error using catalogsource (?P<namespace>NAME)/(?P<name>NAME)"),
    _clause(r"error using catalog (?P<name>NAME) \(in namespace (?P<namespace>NAME)\)"),
    _clause(r"resolver cache from source (?P<name>NAME)/(?P<namespace>NAME)"),
    _clause(r"no registry client established for catalogsource (?P<namespace>NAME)/(?P<name>NAME)"),
)
_PACKAGE_RANGE = _clause(r"with package: (NAME)(?: and with version in range: (.{1,200}))?")
_API = _clause(r"providing an API with group: (\S{0,253}), version: (NAME), kind: (NAME)")


class NotFound(NamedTuple):
    what: NotInCatalog
    value: str
    subscription: str


class BundleRequest(NamedTuple):
    subscription: str
    bundle: str  # The first that would do.
    has_others: bool


class ReportedRequirement(NamedTuple):
    bundle: str
    what: str  # In plain words.


class BrokenGraph(NamedTuple):
    channel: str
    package: str


class ResolutionError(NamedTuple):
    subscriptions: tuple[str, ...]  # The ones that take part. Any other that carries it is a bystander.
    requests: tuple[BundleRequest, ...]
    not_found: tuple[NotFound, ...]
    unreferenced: tuple[str, ...]
    installed: tuple[str, ...]
    requirements: tuple[ReportedRequirement, ...]
    contested_packages: tuple[str, ...]
    contested_apis: tuple[str, ...]
    withdrawn: tuple[str, ...]
    dead_catalogs: tuple[Key, ...]
    broken_graph: BrokenGraph | None

    def plain(self) -> Iterator[str]:
        """Yield a plain sentence for each clause of the conflict."""
        for request in self.requests[:_MOST_TOLD]:
            others = ", or another version in its channel" if request.has_others else ""
            yield f"Subscription {request.subscription} asks for {request.bundle}{others}."
        for requirement in self.requirements[:_MOST_TOLD]:
            yield f"{requirement.bundle} needs {requirement.what}."
        for csv in self.unreferenced[:_MOST_TOLD]:
            yield f"{csv} is installed and no Subscription refers to it, so OLM must keep it as it is."
        for bundle in self.withdrawn[:_MOST_TOLD]:
            yield f"The catalog has withdrawn {bundle}, so it may not be installed."
        if self.contested_packages:
            yield f"A namespace can hold only one version of package {listing(self.contested_packages)}."
        if self.contested_apis:
            yield f"Only one operator in a namespace can provide {listing(self.contested_apis)}."


@lru_cache(maxsize=256)
def parse_resolution_error(message: str) -> ResolutionError:
    # The closing quote or full stop of a pasted message is no part of its last name.
    text = _CLOSING.sub("", " ".join(message.split()))

    def distinct(pattern: re.Pattern[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(pattern.findall(text)))

    not_found = tuple(NotFound(what, *found) for what, pattern in _NOT_FOUND.items() for found in pattern.findall(text))
    catalogs = (match for pattern in _DEAD_CATALOG for match in pattern.finditer(text))
    return ResolutionError(
        subscriptions=tuple(dict.fromkeys((*distinct(_SUBSCRIPTION), *(n.subscription for n in not_found)))),
        requests=tuple(BundleRequest(name, bundle, bool(several)) for name, several, bundle in _WANTS.findall(text)),
        not_found=not_found,
        unreferenced=distinct(_UNREFERENCED),
        installed=distinct(_EXISTING),
        requirements=(
            *(ReportedRequirement(bundle, _plain_requirement(what)) for bundle, what in _NEEDS.findall(text)),
            *(
                ReportedRequirement(bundle, "a dependency that OLM does not name")
                for bundle in distinct(_NEEDS_UNNAMED)
            ),
        ),
        contested_packages=distinct(_ONE_OF_PACKAGE),
        contested_apis=distinct(_ONE_OF_API),
        withdrawn=distinct(_WITHDRAWN),
        dead_catalogs=tuple(
            dict.fromkeys(
                Key(kinds.CATALOG_SOURCE, match["namespace"], match["name"])
                for match in catalogs
                if match["name"] not in (_INSTALLED, _NO_GROUP)
            )
        ),
        broken_graph=_broken_graph(text),
    )


def _plain_requirement(predicate: str) -> str:
    if package := _PACKAGE_RANGE.fullmatch(predicate):
        return f"package {package[1]} {package[2] or ''}".strip()
    if api := _API.fullmatch(predicate):
        return f"the API {api[3]} ({api[1]}/{api[2]})"
    return f"an operator {predicate}"


def _broken_graph(text: str) -> BrokenGraph | None:
    reading = read_message(text, Origin.RESOLVER) if "channel" in text else None
    if reading is None or reading.code != codes.UPGRADE_GRAPH_BROKEN:
        return None
    return BrokenGraph(reading.values.get("channel", ""), reading.values.get("package", ""))
