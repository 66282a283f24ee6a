"""Where the OLM of an OpenShift release differs from upstream's."""

from collections.abc import Iterator

from console.analysis.openshift import Minor, cluster_version, minor_of
from console.model import kinds
from console.model.kinds import KINDS, Key
from console.preview.install import Install
from console.preview.result import Blocker, BlockerKind, Outcome, Unchecked

_FIRST_TO_INSTALL = {"ConsolePlugin": Minor(4, 20), "NetworkPolicy": Minor(4, 20)}
_BACKPORTED_TO = {"NetworkPolicy": Minor(4, 14)}  # In the patch releases of August 2025.


def release(install: Install) -> Minor | None:
    """None if the cluster is not OpenShift, or its version was not read."""
    return minor_of(cluster_version(install.view.partial))


def validates_shared_schema_only(install: Install) -> bool:
    """Whether OLM validates resources only against a schema that all versions share, whatever converts them."""
    running = release(install)
    return running is not None and running <= Minor(4, 14)


def drops_account_annotations(install: Install) -> bool:
    running = release(install)
    return running is not None and running <= Minor(4, 19)


def unread_release(install: Install) -> Iterator[Outcome]:
    """Without the release, upstream's rules apply. Anyone may ask whether a cluster is OpenShift."""
    if install.view.live and not install.view.is_complete(kinds.CLUSTER_VERSION) and _is_openshift(install):
        yield Unchecked("Rules specific to this OpenShift release", "The ClusterVersion could not be read.")


def _is_openshift(install: Install) -> bool:
    return install.client.resource(KINDS[kinds.CLUSTER_VERSION].api_version, kinds.CLUSTER_VERSION) is not None


def newer_kinds(install: Install) -> Iterator[Outcome]:
    for manifest in install.bundle.of_kind(*_FIRST_TO_INSTALL):
        kind, name = manifest.text("kind"), manifest.at("metadata").text("name")
        running, first = release(install), _FIRST_TO_INSTALL[kind]
        subject = f"Whether OLM installs a {kind} from a bundle"
        if running is None and not install.view.live:
            yield Unchecked(
                subject, f"OpenShift before {first} may not support it, and the input has no ClusterVersion."
            )
        if running is None or running >= first:
            continue
        if running >= _BACKPORTED_TO.get(kind, first):
            yield Unchecked(
                subject, f"OpenShift {running} supports it only in patch releases from August 2025 or later."
            )
        else:
            yield Blocker(
                BlockerKind.KIND_NOT_SUPPORTED,
                install.key(kind, name) if kind == "NetworkPolicy" else Key(kind, "", name),
                f"The bundle contains {kind} {name}, but OLM on OpenShift {running} does not support that kind.",
                f"Upgrade the cluster to OpenShift {first} first, or choose a version that does not contain "
                "this object.",
            )
