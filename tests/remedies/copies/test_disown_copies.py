from console.model import kinds
from console.model.kinds import Key
from console.model.names import component_labels
from tests.remedies.fixture import in_memory, versions

ORIGINAL = Key(kinds.CSV, "gitops", "argocd-operator.v0.10.1")


def labelled(repair):
    listed = (each["metadata"] for each in repair.admin.cluster.list(kinds.CSV))
    return [each["namespace"] for each in listed if each["name"] == ORIGINAL.name and component_labels(each["labels"])]


def test_the_copies_lose_the_label_and_the_original_is_not_written_to():
    repair = in_memory("copied-csv-adopted")
    original = versions(repair, kinds.CSV, "gitops")["gitops", ORIGINAL.name]
    assert len(labelled(repair)) > 3

    repair.fix("copied-csv-adopted")

    assert labelled(repair) == ["gitops"]
    assert versions(repair, kinds.CSV, "gitops")["gitops", ORIGINAL.name] == original


def test_the_writes_are_spread_over_time_and_counted():
    repair = in_memory("copied-csv-adopted")
    copies, clock, seen = len(labelled(repair)) - 1, repair.admin.clock, []

    repair.repairs.run(repair.propose("copied-csv-adopted")).execute(lambda told: seen.append((clock.now(), told)))

    bulk = [(time, told) for time, told in seen if told.total]
    assert (bulk[-1][1].done, bulk[-1][1].total) == (copies, copies)
    assert bulk[-1][0] - bulk[0][0] >= (copies - 1) / 10 - 0.01


def test_a_copy_that_goes_meanwhile_does_not_stop_the_rest():
    repair = in_memory("copied-csv-adopted")
    proposal = repair.propose("copied-csv-adopted")
    repair.admin.delete(Key(kinds.NAMESPACE, "", "preview-412"))
    assert repair.execute(proposal).ok
