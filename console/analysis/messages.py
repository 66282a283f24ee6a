"""One of OLM's messages, with no cluster to hold it against: which finding it belongs to, and whom it blames."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from console.model import codes
from console.model.text import listing
from console.olm.messages import ResolutionError, parse_resolution_error


class Reading(NamedTuple):
    code: str
    culprit: str  # Empty where the message names none.
    cause: str


# A code, a pattern, and the culprit and the cause, with the pattern's groups. Of one message, the first that matches.
_RULES = (
    (
        codes.WEBHOOK_UNREACHABLE,
        r"conversion webhook for (\S{1,320}?), Kind=(\w+) failed.{0,40}?https://(NAME)\.svc",
        "Service {2} (name.namespace)",
        "The CRD of {1} ({0}) calls a conversion webhook that does not answer. No resource is invalid.",
    ),
    (
        codes.WEBHOOK_UNREACHABLE,
        r'failed calling webhook "(NAME)"',
        "webhook {0}",
        "The API server cannot reach this admission webhook, so it refuses the write.",
    ),
    (
        codes.CRD_SCHEMA_REJECTS_RESOURCES,
        r"error validating existing CRs against new CRD's schema(?: for \"(NAME)\")?",
        "CRD {0}",
        "A custom resource that exists does not fit the new version's schema.",
    ),
    (
        codes.CRD_STORED_VERSION_DROPPED,
        r'risk of data loss updating "?(NAME)"?: new CRD removes version (NAME)',
        "CRD {0}",
        "The new CRD drops {1}, which is still listed as a stored version.",
    ),
    (
        codes.SELECTOR_IMMUTABLE,
        r'Deployment\.apps "(NAME)" is invalid: spec\.selector',
        "Deployment {0}",
        "The new version changes its selector, which cannot be changed.",
    ),
    (
        codes.INSTALLPLAN_FAILED,
        r"api-server resource not found installing (\w+) (\S+): GroupVersionKind (\S+),",
        "{0} {1}",
        "The bundle uses {2}, which this cluster does not serve.",
    ),
    (
        codes.BUNDLE_UNPACK_FAILED,
        r"Unpack pod\((\S{1,320})\) container\((NAME)\) is pending(?:\. Reason: (\w+))?",
        "Pod {0}",
        "Container {1} of the bundle's unpack pod does not start. {2}",
    ),
    (
        codes.BUNDLE_UNPACK_FAILED,
        r"(?i)bundle unpacking failed|Job was active longer than specified deadline",
        "",
        "An unpack Job failed. OLM may write this on every Subscription in the namespace: only the Job and its "
        "pod, in the catalog's namespace, tell which bundle it is.",
    ),
    (
        codes.OPERATORGROUP_MULTIPLE,
        r"more than one operator group|with multiple operatorgroups|Multiple OperatorGroup",
        "",
        "The namespace has more than one OperatorGroup.",
    ),
    (
        codes.OPERATORGROUP_MISSING,
        r"no operator group found|with no operatorgroups",
        "",
        "The namespace has no OperatorGroup.",
    ),
    (
        codes.INSTALL_MODE_UNSUPPORTED,
        r"\b(\w{1,30}) InstallModeType not supported",
        "the namespace's OperatorGroup",
        "Its targets ask for the install mode {0}, which the CSV does not support.",
    ),
    (
        codes.API_OWNER_CONFLICT,
        r"intersecting operatorgroups provide|conflicting (?:CRD|APIService) owner",
        "",
        "Another operator provides one of the same APIs in the same namespaces.",
    ),
    (
        codes.OPERATOR_NOT_IN_CATALOG,
        r"targeted catalogsource (\S+) missing",
        "CatalogSource {0}",
        "The Subscription names a catalog that does not exist, or that its namespace cannot use.",
    ),
    (codes.CATALOG_UNREACHABLE, r"targeted catalogsource (\S+) unhealthy", "CatalogSource {0}", "OLM cannot reach it."),
    (
        codes.DEPLOYMENT_NOT_READY,
        r"waiting for deployment (NAME) to become ready",
        "Deployment {0}",
        "It is not ready. Its pod's status, Events and log say why.",
    ),
    (
        codes.DEPLOYMENT_NOT_READY,
        r"deployment (NAME) not ready before timeout",
        "Deployment {0}",
        "It was not ready in time. Its pod's status, Events and log say why.",
    ),
    (
        codes.REQUIREMENTS_NOT_MET,
        r"one or more requirements couldn't be found|requirements (?:no longer|not) met",
        "",
        "The CSV's status.requirementStatus names what is missing.",
    ),
    (codes.APISERVICE_UNAVAILABLE, r"(?i)APIServices not installed", "", "An APIService of this CSV is not available."),
    (
        codes.UPGRADE_BLOCKED,
        r"operator is not upgradeable",
        "the installed version",
        "Its OperatorCondition holds the upgrade back.",
    ),
    (
        codes.BLOCKS_CLUSTER_UPGRADE,
        r"(NAME/NAME) (?:is incompatible with OpenShift|has invalid olm\.maxOpenShiftVersion)|supported OCP version "
        r"for (NAME/NAME)",
        "CSV {0}{1}",
        "Its olm.maxOpenShiftVersion does not allow the next OpenShift version.",
    ),
    (
        codes.EXTENSION_NOT_INSTALLED,
        r'no bundles found for package "(NAME)"',
        "package {0}",
        "No ClusterCatalog has a bundle of it that fits the channels, the version and an upgrade edge.",
    ),
    (
        codes.EXTENSION_NOT_INSTALLED,
        r'found bundles for package "(NAME)".{0,200} in multiple catalogs',
        "package {0}",
        "Several ClusterCatalogs of the same priority have it.",
    ),
    (
        codes.EXTENSION_NOT_INSTALLED,
        r'resolved bundle "(NAME)".{0,99}unsupported bundle: ([^"]{1,200})',
        "bundle {0}",
        "This OLM v1 cannot install it: {1}.",
    ),
    (
        codes.DEPLOYMENT_NOT_READY,
        r'pods "(NAME)" is forbidden: (.{1,600})',
        "Pod {0}",
        "The API server refuses to create it: {1}",
    ),
    (
        codes.INSTALLPLAN_FAILED,
        r'\b([A-Z]\w{1,62})[\w.]{0,253} "(\S{1,253})" is invalid: (.{1,600})',
        "{0} {1}",
        "The API server refuses the bundle's manifest, and will on a retry too: {2}",
    ),
    (codes.DEPLOYMENT_NOT_READY, r"install timeout", "", "One of the CSV's Deployments was not ready in 5 minutes."),
    (
        codes.BUNDLE_UNPACK_FAILED,
        r"unpack job not completed",
        "",
        "The unpack Job has not ended. If that lasts, its pod, in the catalog's namespace, says why.",
    ),
)


def read_message(pasted: str) -> tuple[list[Reading], list[str]]:
    """What it blames, and a resolver's clauses in plain words. It may be folded or quoted, as in YAML or a log."""
    text = " ".join(re.sub(r"\\\n\s*\\?", "", pasted).replace("\\n", " ").split())
    text = re.sub(r'\\{1,7}"|[\u201c\u201d]', '"', text).replace("''", "'").replace("\u2019", "'")
    # A closing quote is no part of the last name.
    error = parse_resolution_error(re.sub(r"(?<=\w)['`.]+(?= |$)", "", text))
    return list(dict.fromkeys((*_of_resolver(error), *_by_rule(text)))), list(error.plain())


def _by_rule(text: str) -> Iterator[Reading]:
    for code, pattern, culprit, cause in _RULES:
        if matches := list(re.finditer(pattern.replace("NAME", r"\b[a-zA-Z0-9][\w.+-]{0,252}"), text)):
            for groups in (match.groups("") for match in matches):
                yield Reading(code, culprit.format(*groups).strip(), cause.format(*groups).strip())
            return


def _of_resolver(error: ResolutionError) -> Iterator[Reading]:
    for catalog in error.dead_catalogs:
        yield Reading(
            codes.CATALOG_UNREACHABLE,
            str(catalog),
            "OLM cannot reach it, and so resolves nothing in the namespaces that can use it.",
        )
    for what, value, subscription in error.not_found:
        cause = "Its catalog has no bundle that fits it."
        if what:
            cause = (
                f"Its catalog {value} is missing, empty or out of its reach."
                if what == "catalog"
                else f"Its {what} {value} is not in its catalog."
            )
        yield Reading(codes.OPERATOR_NOT_IN_CATALOG, f"Subscription {subscription}", cause)
    if graph := error.broken_graph:
        yield Reading(
            codes.UPGRADE_GRAPH_BROKEN,
            f"the catalog of package {graph.package}",
            f"Channel {graph.channel} {graph.flaw}.",
        )
    for csv in error.unreferenced:
        yield Reading(
            codes.CSV_UNREFERENCED,
            f"CSV {csv}",
            "No Subscription's status names it. An upgrade that is stuck on its new pod can say the same, so look "
            "at that first.",
        )
    for bundle in error.withdrawn:
        yield Reading(codes.OPERATOR_NOT_IN_CATALOG, f"bundle {bundle}", "The catalog has withdrawn it.")
    if error.unreferenced or error.not_found or error.withdrawn:
        return
    for bundle, needed in error.requirements:
        yield Reading(
            codes.DEPENDENCY_UNMET, f"bundle {bundle}", f"It needs {needed}, which cannot be installed beside the rest."
        )
    if not error.requirements and error.contested_packages:
        yield Reading(
            codes.SUBSCRIPTION_DUPLICATE if len(error.subscriptions) > 1 else codes.SUBSCRIPTION_BLOCKED,
            f"Subscription {listing(error.subscriptions)}",
            f"More than one version of package {listing(error.contested_packages)} is asked for.",
        )
    elif not error.requirements and error.contested_apis:
        yield Reading(
            codes.API_OWNER_CONFLICT,
            f"Subscription {listing(error.subscriptions)}",
            f"More than one operator would provide {listing(error.contested_apis)}.",
        )
