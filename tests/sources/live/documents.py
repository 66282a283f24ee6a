"""Documents that the real API server accepts."""

from console.model import kinds
from tests.builders import HOME, obj


def workload(name, namespace=HOME, labels=None):
    """Scaled to nothing, so that no controller adds pods behind the test's back."""
    own = {"name": name}
    template = {"metadata": {"labels": own}, "spec": {"containers": [{"name": "c", "image": "registry.example/c"}]}}
    spec = {"replicas": 0, "selector": {"matchLabels": own}, "template": template}
    return obj(kinds.DEPLOYMENT, name, namespace, labels=labels, spec=spec)


def account(name, namespace=HOME):
    return obj(kinds.SERVICE_ACCOUNT, name, namespace)


def catalog(name="community", namespace="olm", state="READY"):
    return obj(kinds.CATALOG_SOURCE, name, namespace, status={"connectionState": {"lastObservedState": state}})


def package(name):
    status = {"packageName": name, "catalogSource": "community", "catalogSourceNamespace": "olm"}
    return obj(kinds.PACKAGE_MANIFEST, name, "olm", status=status)


def reading(*kind_names):
    return [
        {"verbs": ["get", "list", "watch"], "apiGroups": [kind.group], "resources": [kind.plural]}
        for kind in map(kinds.KINDS.get, kind_names)
    ]
