"""OLM updates a Deployment of the same name in place."""

from collections.abc import Iterator

from console.model import kinds
from console.model.record import Selector
from console.model.workloads import Deployment
from console.preview.install import Install
from console.preview.result import Blocker, BlockerKind, Outcome, ReplaceDeployment, Risk


def deployment_update(install: Install, name: str) -> Iterator[Outcome]:
    key, old_csv = install.key(kinds.DEPLOYMENT, name), install.key(kinds.CSV, install.csv.replaces)
    wanted = Selector.parse(install.bundle.csv.deployments[name].at("spec", "selector"))
    live = install.view.as_collected.get(Deployment, key)
    if live is not None:
        selector = live.selector
        owners = {live.labelled_csv, *(owner.key for owner in live.meta.owners)}
        is_ours = not owners.isdisjoint((old_csv, install.csv.key))
    elif not install.view.absent(key) and install.previous and name in install.previous.deployments:
        # A must-gather seldom has an operator's Deployment, but its CSV says what OLM made.
        selector, is_ours = Selector.parse(install.previous.deployments[name].at("spec", "selector")), True
    else:
        return
    stranger = "" if is_ours or live is None else f"{key} belongs to {live.labelled_csv or 'no CSV'}"
    if selector == wanted:
        if stranger:
            yield Risk(f"{stranger}. OLM will overwrite it with this operator's Deployment.")
        return
    message = (
        f"The new version changes the selector of {key} from {_written(selector)} to {_written(wanted)}. Kubernetes "
        "does not allow that."
    )
    if stranger:
        workaround = f"{stranger} and only happens to have the same name. Install this operator in another namespace."
        yield Blocker(BlockerKind.SELECTOR_CHANGED, key, message, workaround)
        return
    yield Blocker(
        BlockerKind.SELECTOR_CHANGED,
        key,
        message,
        f"The Deployment must be deleted once {old_csv.name} is in phase Replacing. The operator is down until "
        "the new Deployment is ready. olmconsole upgrade and olmconsole approve do this for you and keep the "
        "objects that the Deployment owns, which kubectl delete would remove.",
        (),
        ReplaceDeployment(key, old_csv),
    )


def _written(selector: Selector) -> str:
    labels = (f"{label}={value}" for label, value in sorted(selector.labels.items()))
    terms = (f"{label} {operator} ({','.join(values)})" for label, operator, values in selector.expressions)
    return ",".join((*labels, *terms)) or "empty"
