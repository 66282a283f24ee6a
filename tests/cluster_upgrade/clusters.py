"""OpenShift clusters as dumps, with a catalog file for each release."""

import json

import yaml

from console.model import kinds
from tests import builders as b
from tests.catalog_files import entry, package_blobs, rendered
from tests.command import as_dump, run
from tests.files import saved

INDEX = "registry.example/index"
RELEASES = ("4.16", "4.17", "4.18")


def up_to(release):
    return {"olm.maxOpenShiftVersion": release}


def kubernetes(version):
    return {"olm.csv.metadata": {"minKubeVersion": version}}


def chain(name, *versions, after=None):
    return [entry(new, old, package=name) for old, new in zip((after, *versions), versions, strict=False)]


def package(name, channels, properties=None):
    """A channel is a list of entries, or a string of versions that each replace the one before."""
    listed = {key: chain(name, *value.split()) if isinstance(value, str) else value for key, value in channels.items()}
    return list(package_blobs(listed, name, properties))


def operator(name, version, properties=None, *, channel="stable", approval="Manual", namespace=b.HOME, **subscription):
    values = {"olm.package": {"packageName": name, "version": version}} | (properties or {})
    listed = json.dumps({"properties": [{"type": type, "value": value} for type, value in values.items()]})
    spec = {"channel": channel, "installPlanApproval": approval}
    return (
        b.subscription(name, namespace, installed=f"{name}.v{version}", spec=spec, **subscription),
        b.csv(f"{name}.v{version}", namespace, annotations={"operatorframework.io/properties": listed}),
    )


def platform(version="4.16.3", image=f"{INDEX}:v4.16"):
    return (
        b.obj(kinds.CLUSTER_VERSION, "version", status={"desired": {"version": version}}),
        b.obj(kinds.CATALOG_SOURCE, "community", "olm", spec={"sourceType": "grpc", "image": image}),
        b.operator_group(),
    )


class Upgrade:
    def __init__(self, folder):
        self.folder, self.dumps = folder, []

    def catalogs(self, *packages, **by_release):
        """`packages` are in every release's catalog. `v4_17=[...]` adds some to one release."""
        for release in RELEASES:
            own = by_release.get(f"v{release}".replace(".", "_"), ())
            filler = package("filler", {"stable": "1.0.0"})
            saved(self.folder / f"{release}.json", rendered(blob for one in (*packages, *own, filler) for blob in one))
        return self

    def cluster(self, *operators, **settings):
        documents = (*platform(**settings), *(document for group in operators for document in group))
        self.dumps.append(saved(self.folder / f"cluster-{len(self.dumps)}.json", as_dump(*documents)))
        return self

    def run(self, *arguments, command="plan", target="4.18", catalog="{release}.json", offline=True):
        sources = [word for dump in self.dumps for word in ("--from", dump)]
        given = ("--catalog", self.folder / catalog) if catalog else ()
        wanted = ("--openshift", target) if target else ()
        return run(command, *wanted, *sources, *given, *(["--offline"] if offline else []), *arguments)

    def plan(self, status=0, **settings):
        result = self.run("-o", "json", **settings)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout)

    def image_set(self, *arguments, status=0, **settings):
        """Return the bounds of each channel, by the catalog's tag and then the package."""
        result = self.run("-o", "imageset", *arguments, **settings)
        assert result.exit_code == status, result.output
        return {
            catalog["catalog"].removeprefix(f"{INDEX}:v"): {
                found["name"]: {one["name"]: (one["minVersion"], one["maxVersion"]) for one in found["channels"]}
                for found in catalog["packages"]
            }
            for catalog in yaml.safe_load(result.stdout)["mirror"]["operators"]
        }


def moves(plan, listed="operators"):
    """Return the release, package, channel and hops of each."""
    return [
        (stage["release"], move["package"], move["channel"], " ".join(hop["to"]["version"] for hop in move["hops"]))
        for stage in plan["stages"]
        for move in stage[listed]
        if move["action"] != "blocked"
    ]


def causes(plan):
    return [move["cause"] for stage in plan["stages"] for move in stage["operators"]]


def problems(plan):
    return [(problem["name"], problem["release"], problem["type"]) for problem in plan["problems"]]
