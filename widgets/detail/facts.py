"""The few fields of an object that one would otherwise look up in its YAML."""

from collections.abc import Iterator

from textual.content import Content

from console.graph.nodes import Node
from console.model.catalogs import CatalogSource, ClusterCatalog
from console.model.clock import format_age
from console.model.csv import Csv
from console.model.operators import ClusterExtension, ClusterObjectSet, OperatorCondition, OperatorGroup
from console.model.record import Record
from console.model.subscription import InstallPlan, Subscription
from console.model.text import elided, listing
from console.model.workloads import Deployment, Pod, ReplicaSet
from widgets.formatting import FAINT, fit, hanging, text
from widgets.tree.edges import edge_sentence
from widgets.tree.paint import status_style

_LABEL_WIDTH = 11


def fact_lines(node: Node, record: Record | None, now: float, width: int) -> Iterator[Content]:
    created = record.meta.created if record else None
    facts = {
        "Status": text(node.status, status_style(node.status)),
        **{label: text(value) for label, value in _fields_of(record).items()},
        "Age": text(format_age(now - created) if created and now else ""),
        "UID": text(node.uid),
        "Reference": edge_sentence(node.link) if node.link else text(""),
    }
    for label, value in facts.items():
        if value:
            yield from hanging(fit(text(label, FAINT), _LABEL_WIDTH), value, width)


def _fields_of(record: Record | None) -> dict[str, str]:
    match record:
        case Subscription():
            return {
                "Package": record.package,
                "Channel": record.channel,
                "Catalog": record.catalog.path,
                "Approval": _approval(record.manual),
                "Installed": record.installed_csv,
            }
        case Csv():
            return {
                "Message": elided(record.message, 500),
                "Version": record.version,
                "Replaces": record.replaces,
                "Targets": _targets(record.targets or ()),
            }
        case InstallPlan():
            waiting = "" if record.approved else ", not approved yet"
            return {"Installs": listing(record.csv_names), "Approval": _approval(record.manual) + waiting}
        case Pod():
            restarts = sum(status.restarts for status in record.statuses)
            return {"Containers": listing(container.name for container in record.containers), "Restarts": str(restarts)}
        case Deployment() | ReplicaSet():
            return {"Images": listing(dict.fromkeys(container.image for container in record.containers))}
        case OperatorGroup():
            return {"Targets": _targets(record.resolved)}
        case OperatorCondition():
            return {"Applies to": listing(record.deployments)}
        case CatalogSource():
            return {"Image": record.image, "Address": record.address}
        case ClusterCatalog():
            return {"Image": record.image}
        case ClusterExtension():
            return {
                "Message": elided(record.error.message, 500) if record.error else "",
                "Package": record.package,
                "Channels": listing(record.channels),
                "Pinned to": record.version_range,
                "Installed": record.installed_bundle,
                "Namespace": record.install_namespace,
            }
        case ClusterObjectSet():
            return {"Revision": str(record.number), "Version": record.version}
    return {}


def _approval(manual: bool) -> str:
    return "Manual" if manual else "Automatic"


def _targets(namespaces: tuple[str, ...]) -> str:
    return listing(name or "all namespaces" for name in namespaces)
