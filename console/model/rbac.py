"""Roles, their bindings and service accounts."""

from typing import Self

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from console.model import kinds
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.record import Meta, Record
from console.model.reinstall import Marker

_RULE_FIELDS = ("verbs", "apiGroups", "resources", "resourceNames", "nonResourceURLs")


class Rule(Struct, frozen=True, gc=False):
    verbs: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    resources: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    urls: tuple[str, ...] = ()

    def document(self) -> Json:
        values = (self.verbs, self.groups, self.resources, self.names, self.urls)
        return {field: list(value) for field, value in zip(_RULE_FIELDS, values, strict=True) if value}


_WrittenRule = msgspec.defstruct("_WrittenRule", [(field, tuple[str, ...], ()) for field in _RULE_FIELDS])


def parse_rules(parent: Fields) -> tuple[Rule, ...]:
    """The aggregated ClusterRoles have hundreds, and change with every install: well-formed ones are read in C."""
    try:
        return tuple(Rule(*astuple(msgspec.convert(rule.raw, _WrittenRule))) for rule in parent.each("rules"))
    except msgspec.ValidationError:
        return tuple(Rule(*(rule.texts(field) for field in _RULE_FIELDS)) for rule in parent.each("rules"))


class Role(Record, frozen=True):
    KIND = kinds.ROLE
    rules: tuple[Rule, ...]
    marker: Marker | None = None

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        return cls(meta, parse_rules(document), Marker.parse(document.at("metadata", "annotations")))


class ClusterRole(Role, frozen=True):
    KIND = kinds.CLUSTER_ROLE


class RoleBinding(Record, frozen=True):
    KIND = kinds.ROLE_BINDING
    role: Key
    subjects: tuple[Key, ...]  # Of kind ServiceAccount, User or Group.

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        role, namespace = document.at("roleRef"), meta.key.namespace
        # A ClusterRoleBinding can only name a ClusterRole.
        clusterwide = role.text("kind") == kinds.CLUSTER_ROLE or not namespace
        kind, where = (kinds.CLUSTER_ROLE, "") if clusterwide else (kinds.ROLE, namespace)
        subjects = tuple(_subject(subject, namespace) for subject in document.each("subjects"))
        return cls(meta, Key(kind, where, role.text("name")), subjects)


def _subject(subject: Fields, namespace: str) -> Key:
    kind = subject.text("kind")
    where = (subject.text("namespace") or namespace) if kind == kinds.SERVICE_ACCOUNT else ""
    return Key(kind, where, subject.text("name"))


class ClusterRoleBinding(RoleBinding, frozen=True):
    KIND = kinds.CLUSTER_ROLE_BINDING


class ServiceAccount(Record, frozen=True):
    KIND = kinds.SERVICE_ACCOUNT
