"""What a bundle can require of the operators in its namespace. One operator must meet the whole of a requirement."""

from typing import Protocol

from msgspec import Struct

from console.model.csv import GroupVersionKind
from console.model.fields import Fields
from console.olm.versions import in_range, parse_range

_DEEPEST = 32


class InvalidRequirement(Exception):
    """OLM cannot parse it."""


class Provider(Protocol):
    @property
    def package(self) -> str: ...
    @property
    def version(self) -> str: ...
    @property
    def provides(self) -> tuple[GroupVersionKind, ...]: ...
    @property
    def labels(self) -> tuple[str, ...]: ...
    @property
    def other_properties(self) -> tuple[str, ...]: ...


class _Predicate(Struct, frozen=True, gc=False, tag=True, array_like=True):
    def met_by(self, provider: Provider) -> bool | None:
        """Return whether the bundle meets the requirement, or None if olmconsole cannot tell."""
        raise NotImplementedError

    def names(self, provider: Provider) -> bool:
        """Whether it is about that operator, in this or any other version."""
        return self.met_by(provider) is True


class RequiresApi(_Predicate, frozen=True):
    api: GroupVersionKind

    def met_by(self, provider: Provider) -> bool:
        return self.api in provider.provides

    def names(self, provider: Provider) -> bool:
        return any((api.group, api.kind) == (self.api.group, self.api.kind) for api in provider.provides)

    def __str__(self) -> str:
        return f"the API {self.api}"


class RequiresPackage(_Predicate, frozen=True):
    package: str
    versions: str

    def met_by(self, provider: Provider) -> bool:
        return provider.package == self.package and in_range(provider.version, self.versions)

    def names(self, provider: Provider) -> bool:
        return provider.package == self.package

    def __str__(self) -> str:
        return f"package {self.package} {self.versions}"


class RequiresLabel(_Predicate, frozen=True):
    label: str

    def met_by(self, provider: Provider) -> bool:
        return self.label in provider.labels

    def __str__(self) -> str:
        return f"an operator with the label {self.label}"


class RequiresCel(_Predicate, frozen=True):
    rule: str

    def met_by(self, provider: Provider) -> None:
        return None

    def names(self, provider: Provider) -> bool:
        words = (provider.package, *provider.labels, *provider.other_properties)
        return any(word and word in self.rule for word in (*words, *(api.group for api in provider.provides)))

    def __str__(self) -> str:
        return f"an operator that satisfies the CEL rule {self.rule}"


class RequiresAll(_Predicate, frozen=True):
    parts: tuple["Requirement", ...]

    def met_by(self, provider: Provider) -> bool | None:
        answers = {part.met_by(provider) for part in self.parts}
        return False if False in answers else None if None in answers else True

    def names(self, provider: Provider) -> bool:
        return any(part.names(provider) for part in self.parts)

    def __str__(self) -> str:
        return f"({' and '.join(map(str, self.parts))})"


class RequiresAny(RequiresAll, frozen=True):
    def met_by(self, provider: Provider) -> bool | None:
        answers = {part.met_by(provider) for part in self.parts}
        return True if True in answers else None if None in answers else False

    def __str__(self) -> str:
        return f"({' or '.join(map(str, self.parts))})"


class RequiresNone(RequiresAny, frozen=True):
    def met_by(self, provider: Provider) -> bool | None:
        matches = super().met_by(provider)
        return None if matches is None else not matches

    def names(self, provider: Provider) -> bool:
        return False

    def __str__(self) -> str:
        return f"anything but {super().__str__()}"


Requirement = RequiresApi | RequiresPackage | RequiresLabel | RequiresCel | RequiresAll | RequiresAny | RequiresNone


def parse_requirement(type: str, value: Fields) -> Requirement | None:
    """Return the property's requirement, or None if it requires nothing."""
    match type:
        case "olm.gvk.required":
            return RequiresApi(GroupVersionKind.parse(value))
        case "olm.package.required":
            return _package(value)
        case "olm.label.required":
            return RequiresLabel(value.text("label"))
        case "olm.constraint":
            return _constraint(value, 0)
    return None


def _package(value: Fields) -> RequiresPackage:
    required = RequiresPackage(value.text("packageName"), value.text("versionRange"))
    if parse_range(required.versions) is None:
        raise InvalidRequirement(f"requires package {required.package} in the invalid range '{required.versions}'")
    return required


def _constraint(value: Fields, depth: int) -> Requirement:
    if depth > _DEEPEST:
        return RequiresCel(f"of more than {_DEEPEST} levels")  # As little can be told of it.
    if value.at("gvk"):
        return RequiresApi(GroupVersionKind.parse(value.at("gvk")))
    if value.at("package"):
        return _package(value.at("package"))
    for name, combined in (("all", RequiresAll), ("any", RequiresAny), ("not", RequiresNone)):
        if isinstance(value.raw.get(name), dict):
            return combined(tuple(_constraint(part, depth + 1) for part in value.at(name).each("constraints")))
    if value.at("cel"):
        return RequiresCel(value.at("cel").text("rule"))
    raise InvalidRequirement("has an empty olm.constraint")
