"""The documents of a made-up global operator, with a CSV of some 30 kB shaped like a real one."""

import base64
import json
import random

from console.model import kinds, names
from tests import builders as b

_VOCABULARY = (
    "the operator manages cluster storage backup restore replica volume policy namespace secret network metrics "
    "enables configures optional default value for each when is of to and with resource instance version upgrade"
)


def home_of(number):
    return f"operator-{number:02}"


def csv_name(number):
    return f"product-{number:02}.v1.0.0"


def _prose(seeded, words):
    return " ".join(seeded.choices(_VOCABULARY.split(), k=words))


def original(number):
    seeded, home = random.Random(number), home_of(number)
    apis = [f"Thing{each}" for each in range(6)]
    examples = [{"kind": api, "spec": {f"field{n}": _prose(seeded, 4) for n in range(12)}} for api in apis]
    owned = [
        {
            "name": f"{api.lower()}s.product{number}.example",
            "kind": api,
            "version": "v1",
            "specDescriptors": [{"path": f"field{n}", "description": _prose(seeded, 20)} for n in range(9)],
        }
        for api in apis
    ]
    annotations = {
        "alm-examples": json.dumps(examples, indent=2),
        "description": _prose(seeded, 30),
        "containerImage": f"registry.example/product@sha256:{seeded.randbytes(32).hex()}",
        names.OPERATOR_NAMESPACE: home,
        names.OPERATOR_GROUP: "group",
        names.TARGET_NAMESPACES: "",
    }
    spec = {
        "description": _prose(seeded, 700),
        "icon": [{"base64data": base64.b64encode(seeded.randbytes(3500)).decode(), "mediatype": "image/png"}],
        "customresourcedefinitions": {"owned": owned},
    }
    past = [{"phase": "Succeeded", "message": _prose(seeded, 8), "lastTransitionTime": b.ago(3600)}] * 5
    return b.csv(
        csv_name(number),
        home,
        deployments=["operator"],
        rules=[b.READ_PODS],
        labels={component_label(number): ""},
        annotations=annotations,
        spec=spec,
        status={"conditions": past},
    )


def component_label(number):
    return f"{names.COMPONENT_PREFIX}product-{number:02}.{home_of(number)}"


def copy(csv, namespace, labels=None):
    metadata = {
        "namespace": namespace,
        "labels": {**dict.fromkeys(csv["metadata"]["labels"]), names.COPIED_FROM: csv["metadata"]["namespace"]},
        "annotations": {names.TARGET_NAMESPACES: None},
    }
    copied = b.merged(csv, {"metadata": metadata, "status": {"reason": "Copied"}})
    return b.merged(copied, {"metadata": {"labels": labels or {}}})


def deployment(name, namespace, csv=None):
    labels = {"app": name}
    template = b.pod_template(csv and csv["metadata"]["name"], targets="" if csv else None)
    spec = {"selector": {"matchLabels": labels}, "template": b.merged(template, {"metadata": {"labels": labels}})}
    return b.obj(kinds.DEPLOYMENT, name, namespace, labels=labels, owners=[csv] if csv else [], spec=spec)


def around(number, csv):
    """All else that a healthy install has. `csv` is the original as the server holds it."""
    home, package = home_of(number), f"product-{number:02}"
    offer = {"packageName": package, "catalogSource": "community", "catalogSourceNamespace": "olm"}
    return [
        b.operator_group(namespace=home),
        b.subscription(package, home, installed=csv_name(number)),
        b.obj(
            kinds.INSTALL_PLAN,
            "install",
            home,
            spec={"clusterServiceVersionNames": [csv_name(number)], "approved": True},
            status={"phase": "Complete"},
        ),
        b.operator_condition(csv, ["operator"]),
        b.obj(kinds.SERVICE_ACCOUNT, "operator", home),
        deployment("operator", home, csv),
        *b.grant(name=package, subject={"kind": "ServiceAccount", "name": "operator", "namespace": home}),
        b.obj(kinds.PACKAGE_MANIFEST, package, "olm", status=offer),
    ]
