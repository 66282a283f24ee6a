"""Namespaces on two made-up catalogs, with what OLM 992bb0977 did in each: the CSVs of its plan, or a failure."""

import json
from pathlib import Path

import msgspec

from console.olm.catalog import CatalogContent
from console.olm.v0.resolver import Resolved, Unresolvable
from console.sources.files.catalogs import read_catalog
from tests.olm.catalogs import Namespace

SAMPLE = Path(__file__).parents[1] / "samples" / "resolver"


def predicted(case, catalogs):
    namespace = Namespace({"orchard": 5}, **catalogs)
    for spec in case["subscriptions"]:
        version = spec["installed"].partition(".v")[2] if "installed" in spec else None
        channel, first = spec.get("channel", ""), spec.get("startingCSV", "")
        namespace.subscribe(spec["name"], version, channel, spec["source"], starting_csv=first)
    for name in sorted(set(case["csvs"]) - {spec.get("installed") for spec in case["subscriptions"]}):
        namespace.with_csv(*name.split(".v"))
    answer = namespace.resolve()
    return (
        namespace.planned() if isinstance(answer, Resolved) else "fails" if isinstance(answer, Unresolvable) else None
    )


def test_the_prediction_is_what_olm_did_or_else_unknown():
    catalogs = {name: read_catalog(str(SAMPLE / f"{name}.json")) for name in ("forest", "orchard")}
    cases = [json.loads(line) for line in (SAMPLE / "namespaces.jsonl").read_text().splitlines()]
    answers = [predicted(case, catalogs) for case in cases]
    assert [case for case, answer in zip(cases, answers, strict=True) if answer not in (None, case["olm"])] == []
    assert (len(answers), answers.count(None)) == (60, 4)


def test_every_kind_of_requirement_comes_back_from_the_cache():
    catalog = read_catalog(str(SAMPLE / "forest.json"))
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(catalog), type=CatalogContent) == catalog
