"""What the API server calls out to: Services, webhooks, aggregated APIs and CRD conversion."""

from collections.abc import Mapping
from typing import Self

from msgspec import Struct

from console.model import kinds
from console.model.fields import Fields
from console.model.kinds import Key
from console.model.rbac import Rule
from console.model.record import Conditioned, Meta, Record, parse_conditions


def _service(fields: Fields) -> Key | None:
    return Key(kinds.SERVICE, fields.text("namespace"), fields.text("name")) if fields.text("name") else None


class Service(Record, frozen=True):
    KIND = kinds.SERVICE
    selector: Mapping[str, str]

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        return cls(meta, document.at("spec").mapping("selector"))


class Endpoints(Record, frozen=True):
    KIND = kinds.ENDPOINTS
    service: str
    ready: int

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        return cls(meta, meta.key.name, sum(len(subset.each("addresses")) for subset in document.each("subsets")))


class EndpointSlice(Endpoints, frozen=True):
    KIND = kinds.ENDPOINT_SLICE

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        # An unset `ready` means ready.
        ready = sum(entry.at("conditions").raw.get("ready") is not False for entry in document.each("endpoints"))
        return cls(meta, meta.labels.get("kubernetes.io/service-name", ""), ready)


class AdmissionWebhook(Struct, frozen=True, gc=False):
    name: str
    service: Key | None
    fails_closed: bool
    rules: tuple[Rule, ...]  # With the operations as verbs.


class ValidatingWebhooks(Record, frozen=True):
    KIND = kinds.VALIDATING_WEBHOOKS
    webhooks: tuple[AdmissionWebhook, ...]

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        return cls(meta, tuple(_admission_webhook(hook) for hook in document.each("webhooks")))


class MutatingWebhooks(ValidatingWebhooks, frozen=True):
    KIND = kinds.MUTATING_WEBHOOKS


def _admission_webhook(hook: Fields) -> AdmissionWebhook:
    return AdmissionWebhook(
        name=hook.text("name"),
        service=_service(hook.at("clientConfig", "service")),
        fails_closed=hook.text("failurePolicy") != "Ignore",
        rules=tuple(
            Rule(rule.texts("operations"), rule.texts("apiGroups"), rule.texts("resources"))
            for rule in hook.each("rules")
        ),
    )


class ApiService(Conditioned, frozen=True):
    KIND = kinds.API_SERVICE
    service: Key | None

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        return cls(meta, parse_conditions(document.at("status")), _service(document.at("spec", "service")))


class Crd(Record, frozen=True):
    KIND = kinds.CRD
    conversion_service: Key | None
    stored_versions: tuple[str, ...]

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        service = _service(document.at("spec", "conversion", "webhook", "clientConfig", "service"))
        return cls(meta, service, document.at("status").texts("storedVersions"))
