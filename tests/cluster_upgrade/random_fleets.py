"""Random catalogs for three releases, and clusters that start from the first."""

from console.analysis.openshift import Minor
from console.cluster_upgrade.cluster import OpenShiftCluster, ResolvedTogether
from console.model.events import SourceInfo, Timing
from console.olm.validity import faults_of
from tests.catalog_files import entry, package_blobs
from tests.cluster_upgrade.clusters import kubernetes, up_to
from tests.olm.catalogs import Namespace, content, needs

RELEASES = (Minor(4, 16), Minor(4, 17), Minor(4, 18))
NAMES = ("alpha", "beta", "gamma", "delta", "epsilon")
_VERSIONS = 9


def random_package(random, name):
    """Return its blobs for each release. Later releases add versions, and drop old ones and perhaps a channel."""
    versions = [f"1.{n}.0" + random.choice(("", "", "", "", "-rc.1", "+build.2")) for n in range(_VERSIONS)]
    entries, properties = [], {}
    for n, version in enumerate(versions):
        skips_one = n > 1 and random.random() < 0.15 and not entries[-1].get("skips")
        replaces, skips = (versions[n - 2], [versions[n - 1]]) if skips_one else (versions[n - 1] if n else None, [])
        skip_range = f">=1.{random.randrange(n)}.0-0 <{version}" if n and random.random() < 0.3 else ""
        entries.append(entry(version, replaces, skips, skip_range, name))
        properties[version] = up_to(f"4.{16 + n // 3}") if random.random() < 0.7 else {}
        if n > 4 and random.random() < 0.1:
            properties[version] |= kubernetes("1.30.0")
        if (later := NAMES[NAMES.index(name) + 1 :]) and n > 2 and random.random() < 0.3:
            properties[version] |= needs(random.choice(later), f">=1.{random.randrange(n - 1)}.0")
    split = random.choice((None, 3, 5))
    for number in range(len(RELEASES)):
        first, last = random.randint(0, 2 * number), min(_VERSIONS, 6 + 2 * number)
        channels = {"stable": entries[first:last]}
        if split:
            channels = {"stable-2": entries[max(first, split) : last], "stable": entries[first : split + 1]}
        yield list(package_blobs({key: listed for key, listed in channels.items() if listed}, name, properties))


def random_catalogs(random):
    packages = []
    for name in NAMES:
        while True:
            blobs = list(random_package(random, name))
            if not any(any(faults_of(content(one).packages[name])) for one in blobs):
                break
        packages.append(blobs)
    return {release: content(*blobs) for release, blobs in zip(RELEASES, zip(*packages, strict=True), strict=True)}


def random_cluster(random, catalogs):
    first = catalogs[RELEASES[0]]
    namespace = Namespace(community=first)
    for name in random.sample(NAMES, random.randint(1, 4)):
        installed = random.choice(first.packages[name].channels["stable"][:3])
        namespace.subscribe(name, installed.name.partition(".v")[2])
    group = ResolvedTogether(namespace.state, automatic=random.random() < 0.25)
    return OpenShiftCluster(SourceInfo("dump", "random", Timing.SNAPSHOT), 0.0, "4.16.0", RELEASES, (group,))
