"""Subscriptions and their InstallPlans."""

from typing import Self

from msgspec import Struct

from console.model import kinds, names
from console.model.clock import latest
from console.model.fields import Fields
from console.model.kinds import Key
from console.model.pod_settings import Settings, config_settings
from console.model.record import Condition, Conditioned, Meta, Ref, parse_conditions


def _catalog(fields: Fields) -> Key:
    return Key(kinds.CATALOG_SOURCE, fields.text("namespace"), fields.text("name"))


class Subscription(Conditioned, frozen=True):
    KIND = kinds.SUBSCRIPTION
    package: str
    channel: str
    catalog: Key
    starting_csv: str
    manual: bool
    config: Settings
    generated_by: str  # The plan through which OLM made this Subscription for a dependency.
    has_status: bool
    state: str
    reason: str
    installed_csv: str
    current_csv: str
    plan: Ref | None
    catalog_health: tuple[tuple[Key, bool], ...]
    updated: float | None

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        spec, status, namespace = document.at("spec"), document.at("status"), meta.key.namespace
        plan = status.at("installPlanRef") or status.at("installplan")
        plan_key = Key(kinds.INSTALL_PLAN, namespace, plan.text("name"))
        return cls(
            meta=meta,
            conditions=parse_conditions(status),
            package=spec.text("name"),
            channel=spec.text("channel"),
            catalog=Key(kinds.CATALOG_SOURCE, spec.text("sourceNamespace") or namespace, spec.text("source")),
            starting_csv=spec.text("startingCSV"),
            manual=spec.text("installPlanApproval") == "Manual",
            config=config_settings(spec.at("config")),
            generated_by=document.at("metadata", "annotations").text(names.GENERATED_BY),
            has_status=bool(status),
            state=status.text("state"),
            reason=status.text("reason"),
            installed_csv=status.text("installedCSV"),
            current_csv=status.text("currentCSV"),
            plan=Ref(plan_key, plan.text("uid") or plan.text("uuid")) if plan_key.name else None,
            catalog_health=tuple(
                (_catalog(entry.at("catalogSourceRef")), entry.flag("healthy"))
                for entry in status.each("catalogHealth")
            ),
            updated=status.time("lastUpdated"),
        )

    @property
    def is_pin(self) -> bool:
        """Whether `apply` has created it for one hop, beside the operator's own Subscription."""
        return names.PIN in self.meta.labels

    @property
    def csv_keys(self) -> tuple[Key, ...]:
        """The installed CSV and, during an upgrade, the next one."""
        csvs = dict.fromkeys((self.installed_csv, self.current_csv))
        return tuple(Key(kinds.CSV, self.namespace, name) for name in csvs if name)

    @property
    def newest(self) -> float | None:
        return latest(super().newest, self.updated)


class PlanStep(Struct, frozen=True, gc=False):
    resolving: str  # The CSV whose bundle holds this resource.
    kind: str
    name: str
    status: str


class BundleLookup(Struct, frozen=True, gc=False):
    csv: str
    image: str
    catalog: Key
    conditions: tuple[Condition, ...]


class InstallPlan(Conditioned, frozen=True):
    KIND = kinds.INSTALL_PLAN
    csv_names: tuple[str, ...]
    manual: bool
    approved: bool
    generation: int
    phase: str
    message: str
    started: float | None
    steps: tuple[PlanStep, ...]
    lookups: tuple[BundleLookup, ...]

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        spec, status = document.at("spec"), document.at("status")
        return cls(
            meta=meta,
            conditions=parse_conditions(status),
            csv_names=spec.texts("clusterServiceVersionNames"),
            manual=spec.text("approval") == "Manual",
            approved=spec.flag("approved"),
            generation=spec.number("generation"),
            phase=status.text("phase"),
            message=status.text("message"),
            started=status.time("startTime"),
            steps=tuple(
                PlanStep(
                    step.text("resolving"),
                    step.at("resource").text("kind"),
                    step.at("resource").text("name"),
                    step.text("status"),
                )
                for step in status.each("plan")
            ),
            lookups=tuple(
                BundleLookup(
                    lookup.text("identifier"),
                    lookup.text("path"),
                    _catalog(lookup.at("catalogSourceRef")),
                    parse_conditions(lookup),
                )
                for lookup in status.each("bundleLookups")
            ),
        )
