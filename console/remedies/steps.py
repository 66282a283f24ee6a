"""The steps that plans are made of. Each is safe to run twice, which is what lets a run resume.

A target without a UID is the object that an earlier step of the same run created.
"""

from collections.abc import Iterable, Iterator
from typing import Self

from msgspec import Struct, field

from console.model.fields import Fields, Json
from console.model.parsing import key_of
from console.model.record import Ref
from console.model.workloads import Deployment
from console.remedies.conditions import Condition
from console.remedies.documents import project, ref_of

PIN: Json = {"spec": {"startingCSV": None, "installPlanApproval": None}}


class _Step(Struct, frozen=True, kw_only=True, tag_field="do", tag=str.lower, omit_defaults=True):
    why: str
    title: str = ""  # Where the verb and the object would not say what the step is for.
    unless: tuple[Condition, ...] = ()  # A fallback: it is skipped if all of these hold when its turn comes.


class Create(_Step, frozen=True):
    """Each owner reference gets the live owner's UID as it is written, or is dropped if there is none."""

    document: Json
    if_absent: bool = False  # Otherwise an object of that name stops the run.

    @property
    def target(self) -> Ref:
        return Ref(key_of(self.document))


class Patch(_Step, frozen=True):
    """A JSON merge patch. It is sent only while the fields that it sets are as they were `before`."""

    target: Ref
    changes: Json
    before: Json | None  # None: whatever they are by then.
    status: bool = False
    if_present: bool = False  # Otherwise an object that is gone or replaced stops the run.

    @classmethod
    def of(cls, document: Json, changes: Json, why: str, *, if_present: bool = False) -> Self:
        """A patch with `status` at its top goes to that subresource."""
        before = project(document, changes)
        return cls(ref_of(document), changes, before, "status" in changes, if_present, why=why)


class SetEnv(_Step, frozen=True):
    """Set a variable in every container of a Deployment, whatever another writer has just made of it."""

    target: Ref
    name: str
    values: dict[str, str | None]  # By container. None removes the variable.
    before: dict[str, str | None]

    @classmethod
    def of(cls, deployment: Json, name: str, value: str, why: str) -> Self:
        before = env_values(deployment, name)
        return cls(ref_of(deployment), name, dict.fromkeys(before, value), before, why=why)


class Delete(_Step, frozen=True):
    """It returns once the object is gone. Its spec must be as planned, since undo restores that."""

    document: Json
    orphan: bool = False
    if_present: bool = False  # Otherwise a successor under the same name stops the run.
    restorable: bool = True  # False for what undo should leave to OLM, such as a Job or a failed plan.
    wait: bool = True

    @property
    def target(self) -> Ref:
        return ref_of(self.document)


class Restart(_Step, frozen=True):
    """Delete the pods that match, and wait until they are gone and as many are ready as were before."""

    owner: Ref  # Their Deployment or CatalogSource.
    selector: str
    wait_ready: bool = True
    timeout: float = 300

    @classmethod
    def of(cls, deployment: Deployment, why: str, *, wait_ready: bool = True) -> Self:
        # Operators in one namespace often share a selector, so take all the labels there are.
        labels = {**deployment.pod_labels, **deployment.selector.labels}
        selector = ",".join(f"{label}={value}" for label, value in labels.items())
        return cls(deployment.ref, selector, wait_ready, why=why)


class Wait(_Step, frozen=True):
    """`why` completes "Waiting for"."""

    until: tuple[Condition, ...]
    timeout: float = 120
    optional: bool = False  # Go on after the timeout, to a fallback.
    hold: float = 0  # The conditions must stay true for this long.


class Adopt(_Step, frozen=True):
    """Add an owner reference, with the UID that the owner has by then. A target that is gone is skipped.

    Here a target without a UID is whichever object has the name, as for a CSV that OLM has just reinstalled.
    """

    target: Ref
    owner: Json  # The reference, but for its UID.


class Subscribe(_Step, frozen=True):
    """Create a pinned Subscription or, if whoever manages it was quicker, pin theirs."""

    document: Json
    wait_for_manager: float = field(default=0, name="patience")  # How long to leave it to its manager.
    theirs_only: bool = False  # Create nothing.

    @property
    def target(self) -> Ref:
        return Ref(key_of(self.document))

    @property
    def pin(self) -> Json:
        return project(self.document, PIN)


class Approve(_Step, frozen=True):
    """Approve the new InstallPlan that installs these CSVs and nothing else, and wait until they exist."""

    namespace: str
    csvs: dict[str, str]  # By the name of the Subscription that is pinned to each.
    old_plans: tuple[str, ...]  # Their UIDs.
    timeout: float = 660  # OLM gives a bundle ten minutes to unpack.


Single = Create | Patch | SetEnv | Delete | Restart | Wait | Adopt | Subscribe | Approve


class Bulk(_Step, frozen=True):
    """Many steps shown as one, with progress and at a limited rate."""

    steps: tuple[Single, ...]
    per_second: float = 10


Step = Single | Bulk


def singles(steps: Iterable[Step]) -> Iterator[tuple[str, Single]]:
    """Each with its number as the journal has it: "3", or "3.17" within a bulk step."""
    for number, step in enumerate(steps, 1):
        if isinstance(step, Bulk):
            yield from ((f"{number}.{inner}", each) for inner, each in enumerate(step.steps, 1))
        else:
            yield str(number), step


def subject(step: Single) -> Ref | None:
    """The one object that the step writes to, if the plan can name it."""
    if isinstance(step, Wait | Approve):
        return None
    return step.owner if isinstance(step, Restart) else step.target


def env_values(deployment: Json, name: str) -> dict[str, str | None]:
    """By container. A `valueFrom` shows as the empty string."""
    return {
        container.text("name"): {each.text("name"): each.text("value") for each in container.each("env")}.get(name)
        for container in Fields(deployment).at("spec", "template", "spec").each("containers")
    }
