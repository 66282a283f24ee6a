import os
from pathlib import Path

import pytest

from console.model.errors import CannotProceed
from console.registry.mirrors import cluster_mirrors, mirrored
from console.registry.pull_sources import pull_sources
from console.registry.reference import ImageReference
from console.registry.registries_conf import load_registries_conf

DIGEST = "sha256:" + "a" * 64


def mirror_set(field, source, *mirrors, **entry):
    return {"spec": {field: [{"source": source, "mirrors": list(mirrors), **entry}]}}


def on_a_node(name, *documents):
    return [image.name for image in mirrored(ImageReference.parse(name), cluster_mirrors(documents))]


def sources(name):
    return pull_sources(ImageReference.parse(name), (), load_registries_conf())


@pytest.mark.parametrize(
    ("text", "host", "normal"),
    [
        ("docker://registry.example/a/b:v1", "registry.example", "registry.example/a/b:v1"),
        ("localhost/a", "localhost", "localhost/a:latest"),
        ("[::1]:5000/a", "[::1]:5000", "[::1]:5000/a:latest"),
        (f"registry.example:5000/a:v1@{DIGEST}", "registry.example:5000", f"registry.example:5000/a@{DIGEST}"),
        ("docker.io/etcd:3", "docker.io", "docker.io/library/etcd:3"),
        ("team/etcd:3", "", "team/etcd:3"),
    ],
)
def test_a_name_is_normalized(text, host, normal):
    image = ImageReference.parse(text)
    assert (image.host, str(image)) == (host, normal)


@pytest.mark.parametrize(
    "text", ["", "a.example/Upper", "a.example/a/../b", "a.example/a@sha256:12", "a:b\n", "me:hunter2@a.example/a"]
)
def test_a_bad_name_is_refused_without_its_password(text):
    with pytest.raises(CannotProceed, match="not a valid image name") as raised:
        ImageReference.parse(text)
    assert "hunter2" not in str(raised.value)


def test_each_kind_of_mirror_serves_its_own_kind_of_pull():
    documents = [
        mirror_set("imageDigestMirrors", "a.example/team", "digest.example/x"),
        mirror_set("repositoryDigestMirrors", "a.example/team", "policy.example", "digest.example/x"),
        mirror_set("imageTagMirrors", "a.example/team", "tag.example"),
    ]
    by_digest = ["digest.example/x/app", "policy.example/app", "a.example/team/app"]
    assert on_a_node(f"a.example/team/app@{DIGEST}", *documents) == by_digest
    assert on_a_node("a.example/team/app:v1", *documents) == ["tag.example/app", "a.example/team/app"]
    assert on_a_node("a.example/teammate/app:v1", *documents) == ["a.example/teammate/app"]


def test_only_the_longest_source_counts():
    wide = mirror_set("imageTagMirrors", "*.corp.example", "wide.example/all")
    narrow = mirror_set("imageDigestMirrors", "a.corp.example/team", "narrow.example")
    assert on_a_node("a.corp.example/other:v1", wide, narrow) == ["wide.example/all/other", "a.corp.example/other"]
    assert on_a_node("a.corp.example/team/app:v1", wide, narrow) == ["a.corp.example/team/app"]
    assert on_a_node("corp.example/app:v1", wide) == ["corp.example/app"]


def test_never_contact_source_blocks_tags_too():
    rule = mirror_set("imageDigestMirrors", "a.example", "m.example", mirrorSourcePolicy="NeverContactSource")
    assert on_a_node(f"a.example/app@{DIGEST}", rule) == ["m.example/app"]
    assert on_a_node("a.example/app:v1", rule) == []


def test_malformed_and_empty_mirror_sets_give_no_rule():
    assert cluster_mirrors([{}, {"spec": {"imageTagMirrors": 3}}, mirror_set("imageTagMirrors", "a.example")]) == ()


def test_registries_conf_orders_mirrors_before_the_location(configure):
    configure("""
        [[registry]]
        prefix = "a.example/team"
        location = "b.example/moved"
        mirror = [
            {location = "digests.example", pull-from-mirror = "digest-only", insecure = true},
            {location = "tags.example", pull-from-mirror = "tag-only"},
        ]
        [[registry]]
        location = "c.example"
        mirror-by-digest-only = true
        mirror = [{location = "digests.example"}]
    """)
    found = [(source.image.name, source.insecure) for source in sources(f"a.example/team/app@{DIGEST}")]
    assert found == [("digests.example/app", True), ("b.example/moved/app", False)]
    assert [source.image.host for source in sources("a.example/team/app")] == ["tags.example", "b.example"]
    assert [source.image.host for source in sources("c.example/app")] == ["c.example"]
    assert [source.image.host for source in sources(f"c.example/app@{DIGEST}")] == ["digests.example", "c.example"]


def test_short_names_use_an_alias_or_the_search_list(configure):
    assert [str(source.image) for source in sources("app")] == ["docker.io/library/app:latest"]
    configure('unqualified-search-registries = ["a.example", "b.example"]\naliases = {db = "c.example/team/db"}')
    assert [source.image.name for source in sources("app")] == ["a.example/app", "b.example/app"]
    assert [str(source.image) for source in sources("db:3")] == ["c.example/team/db:3"]


def test_drop_ins_override_in_order_and_a_users_file_hides_the_systems(monkeypatch, tmp_path):
    def write(path, location):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'[[registry]]\nprefix = "a.example"\nlocation = "{location}"')
        return sources("a.example/app")[0].image.host

    monkeypatch.delenv("CONTAINERS_REGISTRIES_CONF")
    user = Path(os.environ["XDG_CONFIG_HOME"], "containers")
    assert write(tmp_path / "etc/registries.conf", "system.example") == "system.example"
    assert write(tmp_path / "etc/registries.conf.d/2.conf", "second.example") == "second.example"
    assert write(tmp_path / "etc/registries.conf.d/1.conf", "first.example") == "second.example"
    assert write(user / "registries.conf", "user.example") == "user.example"
    assert write(user / "registries.conf.d/0.conf", "last.example") == "last.example"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[registry", "not valid TOML"),
        ('[registries.block]\nregistries = ["a.example"]', "version 1"),
        ('[[registry]]\nlocation = "https://a.example"', "must not be a URL"),
        ('[[registry]]\nlocation = "a.example"\nblocked = "true"', "true or false"),
        ("[[registry]]\nblocked = true", "neither a prefix nor a location"),
    ],
)
def test_a_bad_registries_conf_is_named(configure, text, message):
    configure(text)
    with pytest.raises(CannotProceed, match=message) as raised:
        load_registries_conf()
    assert "registries.conf" in str(raised.value)
