"""Our validator against the real API server's, on generated schemas and values."""

import os
import re
from collections import Counter
from random import Random

from console.kube.dynamic import KubeDynamicClient
from console.model.dynamic import ApiResource
from console.model.errors import ApiError
from console.model.fields import Fields
from console.preview.schema import patterns
from console.preview.schema.validator import Validator
from tests.preview.plans import crd, other
from tests.preview.schema_cases import schema_and_values

SEEDS = int(os.environ.get("OLMCONSOLE_TEST_SCHEMA_SEEDS", "2"))
SCHEMAS, VALUES = 400, 12
PER_REQUEST = 20  # The server's time to word a refusal grows with the square of the errors in it.


def judged_by_server(server, seed):
    """Each schema and value, with whether the server accepts it. One CRD holds a list field for each schema."""
    random, kind = Random(seed), f"Sample{seed}"
    cases = [(f"f{number}", *schema_and_values(random, VALUES)) for number in range(SCHEMAS)]
    fields = {name: {"type": "array", "items": schema} for name, schema, _ in cases}
    server.apply(crd(name=f"sample{seed}s.schemas.example", kind=kind, properties=fields))
    server.kubectl("wait", "--for=condition=Established", f"crd/sample{seed}s.schemas.example")
    client = KubeDynamicClient(server.cluster.transport)
    resource = ApiResource("schemas.example/v1", kind, f"sample{seed}s")
    refused = set()
    for start in range(0, SCHEMAS, PER_REQUEST):
        spec = {name: values for name, _, values in cases[start : start + PER_REQUEST]}
        try:
            client.dry_run(resource, other(resource.api_version, kind, "sample", "default", spec=spec))
        except ApiError as error:
            assert error.status == 422, error.message
            refused.update(re.findall(r"spec\.(f\d+)\[(\d+)\]", error.message))
    return [
        (schema, value, (name, str(index)) not in refused)
        for name, schema, values in cases
        for index, value in enumerate(values)
    ]


def our_verdict(schema, value):
    problems = Validator(Fields(schema)).problems(value)
    return False if any(problem.certain for problem in problems) else None if problems else True


def disagreements(cases):
    return [(schema, value, valid) for schema, value, valid in cases if our_verdict(schema, value) is (not valid)]


def test_the_validator_agrees_with_the_server_or_says_that_it_cannot_tell(clean_apiserver, monkeypatch):
    cases = [case for seed in range(SEEDS) for case in judged_by_server(clean_apiserver, seed)]
    verdicts = Counter(our_verdict(schema, value) for schema, value, _ in cases)
    wrong = disagreements(cases)
    print(f"{len(cases)} cases, {len(wrong)} disagreements, verdicts {dict(verdicts)}", *wrong[:20], sep="\n")
    assert not wrong
    assert min(verdicts[True], verdicts[False]) > len(cases) * 0.25
    assert verdicts[None] < len(cases) * 0.06

    # The cases must be sharp enough to catch a small fault: here, a `$` that matches before a last newline.
    matches = patterns.matches
    monkeypatch.setattr(patterns, "matches", lambda pattern, text: matches(pattern, text.removesuffix("\n")))
    assert disagreements(cases)
