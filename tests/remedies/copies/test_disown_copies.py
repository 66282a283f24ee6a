from console.model import kinds
from console.model.kinds import Key
from console.model.names import component_labels
from tests.remedies.clinic import in_memory, versions

ORIGINAL = Key(kinds.CSV, "gitops", "argocd-operator.v0.10.1")


def labelled(clinic):
    listed = (each["metadata"] for each in clinic.stage.cluster.list(kinds.CSV))
    return [each["namespace"] for each in listed if each["name"] == ORIGINAL.name and component_labels(each["labels"])]


def test_the_copies_lose_the_label_and_the_original_is_not_written_to():
    clinic = in_memory("copied-csv-adopted")
    original = versions(clinic, kinds.CSV, "gitops")["gitops", ORIGINAL.name]
    assert len(labelled(clinic)) > 3

    clinic.cure("copied-csv-adopted")

    assert labelled(clinic) == ["gitops"]
    assert versions(clinic, kinds.CSV, "gitops")["gitops", ORIGINAL.name] == original


def test_the_writes_are_spread_over_time_and_counted():
    clinic = in_memory("copied-csv-adopted")
    copies, clock, seen = len(labelled(clinic)) - 1, clinic.stage.clock, []

    clinic.repairs.run(clinic.propose("copied-csv-adopted")).execute(lambda told: seen.append((clock.now(), told)))

    bulk = [(time, told) for time, told in seen if told.total]
    assert (bulk[-1][1].done, bulk[-1][1].total) == (copies, copies)
    assert bulk[-1][0] - bulk[0][0] >= (copies - 1) / 10 - 0.01


def test_a_copy_that_goes_meanwhile_does_not_stop_the_rest():
    clinic = in_memory("copied-csv-adopted")
    proposal = clinic.propose("copied-csv-adopted")
    clinic.stage.delete(Key(kinds.NAMESPACE, "", "preview-412"))
    assert clinic.carry_out(proposal).ok
