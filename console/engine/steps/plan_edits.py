"""Changes to an InstallPlan before it is approved. OLM runs the steps in its status, and skips one that is Present."""

from collections.abc import Collection, Iterator

from msgspec import Struct

from console.analysis.reruns import DONE
from console.engine import shell
from console.engine.documents import editors
from console.model import kinds
from console.model.cluster import Cluster
from console.model.errors import ApiError
from console.model.fields import Fields, Json
from console.model.kinds import KINDS, Key
from console.model.subscription import InstallPlan
from console.model.text import listing, one_line

PLAN = f'{KINDS[kinds.INSTALL_PLAN].resource} "$plan"'  # In a script.


def carried_by(plan: InstallPlan) -> set[str]:
    return {*plan.csv_names, *(lookup.csv for lookup in plan.lookups), *(step.resolving for step in plan.steps)} - {""}


def object_of(kind: str, name: str, namespace: str) -> Key:
    """What a plan's step writes."""
    kind = kinds.SECRET if kind == kinds.BUNDLE_SECRET else kind
    return Key(kind, namespace if kind not in KINDS or KINDS[kind].namespaced else "", name)


def without_csvs(plan: Json, csvs: Collection[str]) -> Json:
    """The fields of its status, without all that belongs to these CSVs."""
    status = Fields(plan).at("status")
    steps = [step.raw for step in status.each("plan") if step.text("resolving") not in csvs]
    lookups = [lookup.raw for lookup in status.each("bundleLookups") if lookup.text("identifier") not in csvs]
    return {"plan": steps, "bundleLookups": lookups or None}


class PlanEdits(Struct, frozen=True, omit_defaults=True):
    keep: tuple[str, ...] = ()  # The kinds of which an object that exists is left as it is.
    keep_edited: tuple[str, ...] = ()  # Likewise, but only one that someone other than OLM has written to.
    keep_crds: tuple[str, ...] = ()
    leave_out: tuple[str, ...] = ()  # The neighbours' upgrades, which wait in plans of their own.
    hold_back: tuple[str, ...] = ()  # The Subscriptions whose next upgrade is left out, whatever OLM finds that to be.

    def status_changes(self, plan: Json, cluster: Cluster) -> Json | None:
        """None once there is nothing left to change."""
        namespace, status = Fields(plan).at("metadata").text("namespace"), without_csvs(plan, self.leave_out)
        status["plan"] = [
            step | {"status": "Present"} if self._keeps(Fields(step), namespace, cluster) else step
            for step in status["plan"]
        ]
        return None if status["plan"] == Fields(plan).at("status").raw.get("plan", []) else {"status": status}

    def _keeps(self, step: Fields, namespace: str, cluster: Cluster) -> bool:
        key = object_of(step.at("resource").text("kind"), step.at("resource").text("name"), namespace)
        wanted = key.name in self.keep_crds if key.kind == kinds.CRD else key.kind in (*self.keep, *self.keep_edited)
        if step.text("status") in DONE or not wanted:
            return False
        try:
            present = cluster.get(key)
        except ApiError as error:
            if error.status != 403:
                raise
            return True  # What may not be read is not overwritten either.
        return present is not None and (key.kind not in self.keep_edited or bool(editors(present)))

    def diff(self) -> Iterator[str]:
        kept = (
            *(f"each existing {kind}" for kind in self.keep),
            *(f"each {kind} that was edited" for kind in self.keep_edited),
            *(f"CRD {name}" for name in self.keep_crds),
        )
        yield from (one_line(f"+status.plan: skip {what} (marked as Present)") for what in kept)
        if self.leave_out:
            yield one_line(f"-status.plan: the steps of {listing(self.leave_out)}")
        if self.hold_back:
            yield one_line(
                f"-status.plan: any upgrade of {listing(self.hold_back)} (OLM creates a new InstallPlan for it)"
            )

    def kubectl(self, namespace: str, csvs: list[str]) -> Iterator[str]:
        """A script cannot tell who edited what, so it keeps all of those kinds."""
        if self == PlanEdits():
            return
        where = f"-n {shell.word(namespace)}"
        step_kinds = (kinds.BUNDLE_SECRET if kind == kinds.SECRET else kind for kind in (*self.keep, *self.keep_edited))
        kept = [
            *(f"*/{kind}/*" for kind in step_kinds),
            *(f"*/{kinds.CRD}/{shell.word(crd)}" for crd in self.keep_crds),
        ]
        listed = "jsonpath={range .status.plan[*]}{.resolving}/{.resource.kind}/{.resource.name} {end}"
        patch = f"kubectl patch {PLAN} {where} --subresource=status --type=json -p"
        path = '"path":"/status/plan/\'$n\''
        yield f"n=0; for step in $(kubectl get {PLAN} {where} -o '{listed}'); do case \"$step\" in"
        if self.leave_out or self.hold_back:
            ours = "|".join(f"{shell.word(csv)}/*" for csv in csvs)
            yield f"""  {ours}) ;;\n  *) {patch} '[{{"op":"remove",{path}"}}]'; continue;;\nesac; case "$step" in"""
        if kept:
            found = f'kind=${{step#*/}}; found=$(kubectl get "${{kind#Bundle}}" {where} --ignore-not-found -o name)'
            mark = f"""{patch} '[{{"op":"replace",{path}/status","value":"Present"}}]'"""
            yield f'  {"|".join(kept)}) {found}\n    if [ -n "$found" ]; then {mark}; fi;;'
        yield "esac; n=$((n + 1)); done"
        if self.leave_out or self.hold_back:
            changes = shell.word(shell.as_json({"spec": {"clusterServiceVersionNames": csvs}}))
            yield f"kubectl patch {PLAN} {where} --type=merge -p {changes}"
