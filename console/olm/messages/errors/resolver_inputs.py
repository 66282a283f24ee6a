"""Errors that stop the resolver before it has compared anything."""

from console.model import codes
from console.olm.messages.known_error import KnownError, Origin, Rank, Retry

ERRORS = (
    KnownError(
        "resolver-cache-behind",
        ("lister caches incoherent for CSV {namespace}/{csv}",),
        "OLM's cache had not yet caught up with the Subscription of {csv}. This is normal during an install.",
        "Wait a minute. If the message stays, restart the catalog-operator pod.",
        origin=Origin.RESOLVER,
        retry=Retry.NOW,
    ),
    KnownError(
        "csv-properties-invalid",
        ('failed to retrieve properties of csv "{csv}"', "failed to unmarshal properties annotation"),
        "The annotation operatorframework.io/properties of an installed CSV[, {csv},] is not valid JSON, so OLM "
        "resolves nothing in the namespace.",
        "Correct or remove that annotation on the CSV.",
        origin=Origin.RESOLVER,
        culprit="[CSV {csv}]",
    ),
    KnownError(
        "bundle-properties-invalid",
        (
            "parse olm.constraint: {detail*}",
            "convert olm.constraint to resolver predicate: {detail*}",
            "failed to translate legacy dependencies to properties: {detail*}",
            'failed to load bundle properties for "{bundle}": {detail*}',
        ),
        "A bundle in the catalog has a dependency or property that OLM cannot read: {detail}.",
        "Correct the bundle and rebuild the catalog, or use an earlier catalog image.",
        origin=Origin.RESOLVER,
        retry=Retry.NEVER,
    ),
    KnownError(
        "bundle-listed-twice",
        ('duplicate identifier "{bundle}" in input',),
        "The resolver was given {bundle} twice.",
        "Check the catalog for a duplicate entry with `opm validate`, and the namespace for two Subscriptions to "
        "that package.",
        origin=Origin.RESOLVER,
    ),
    KnownError(
        "installed-csv-ambiguous",
        ("multiple name matches for status.installedCSV of subscription {namespace}/{subscription}: {csv}",),
        "The resolver finds more than one installed operator named {csv} for Subscription {subscription}.",
        "Restart the catalog-operator pod, so that it reads the namespace's CSVs again.",
        origin=Origin.RESOLVER,
        culprit="Subscription {subscription}",
    ),
    KnownError(
        "fail-forward-chain",
        ("csv {namespace}/{csv} in phase {phase} instead of {expected}",),
        "The OperatorGroup allows upgrading past a failed version, but {csv} is {phase} where OLM expects {expected}.",
        "Wait for the CSVs of this operator to settle. If they do not, fix {csv} first.",
        origin=Origin.RESOLVER,
        culprit="CSV {csv}",
        code=codes.UPGRADE_STUCK,
    ),
    KnownError(
        "replaces-cycle",
        ("csv {namespace}/{csv} has already been seen",),
        "The spec.replaces fields of the installed CSVs form a cycle through {csv}.",
        "Remove spec.replaces from {csv}, and report the cycle to the operator's author.",
        origin=Origin.RESOLVER,
        culprit="CSV {csv}",
        code=codes.REPLACES_CYCLE,
    ),
    KnownError(
        "solver-failed",
        ("cancelled before a solution could be found", "internal solver failure"),
        "The resolver stopped before it found an answer.",
        "OLM tries again by itself. If the message stays, restart the catalog-operator pod and read its log.",
        origin=Origin.RESOLVER,
        retry=Retry.NOW,
        rank=Rank.GENERAL,
    ),
)
