"""Asks the API server what it will say to each write of OLM's. Nothing is stored."""

import re
from collections.abc import Iterable, Iterator, Set

from console.model import kinds
from console.model.dynamic import ApiResource
from console.model.errors import ApiError, CannotProceed
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.parsing import key_of
from console.olm.webhooks import WEBHOOK_FIELDS, WEBHOOK_KINDS
from console.preview.install import Install, checking
from console.preview.result import Blocker, BlockerKind, Outcome, Unchecked
from console.preview.rules.validity import TYPED_KINDS
from console.preview.workloads import planned_deployment

_SUBJECT = "Server-side dry runs"
_SECRETS = ApiResource("v1", "Secret", "secrets")
# Refusals of us, or of a dry run, which say nothing of what OLM will be told.
_OF_THE_USER = re.compile(r'User ".*" cannot |attempting to grant RBAC')
_INCONCLUSIVE = re.compile(f"{_OF_THE_USER.pattern}|does not support dry run|must have cluster-admin")
# OLM passes a CSV through Go's types, which fills in required fields and drops nulls. These faults survive that.
_CSV_FAULT = re.compile(
    "Unsupported value|Duplicate value|Too long|metadata\\.(name|labels|annotations)|denied the req"
)


def server_refusals(install: Install, blocked: Set[Key]) -> Iterator[Outcome]:
    deployments = [planned_deployment(install, name).raw for name in install.bundle.csv.deployments]
    documents = (install.bundle.csv.document, *install.bundle.objects, *deployments, *_webhooks(install))
    return refusals_of(install, documents, blocked)


def refusals_of(install: Install, documents: Iterable[Json], blocked: Set[Key]) -> Iterator[Outcome]:
    """An object that a rule has found fault with is not asked about again."""
    if not install.view.live:
        yield Unchecked(_SUBJECT, "A dry run needs a cluster, and the input is a file.")
        return
    for document in documents:
        yield from checking(_SUBJECT, _dry_run, install, document, blocked)


def refusal_of(install: Install, resource: ApiResource, document: Json) -> str:
    """Return why the server rejects the object, or an empty string.

    Raises CannotProceed if the answer is not about the object.
    """
    if not install.view.live:
        raise CannotProceed("A dry run needs a cluster, and the input is a file.")
    try:
        install.client.dry_run(resource, document)
    except ApiError as error:
        if error.status not in (400, 403, 413, 422) or _INCONCLUSIVE.search(error.message):
            raise
        return error.message
    return ""


def _dry_run(install: Install, document: Json, blocked: Set[Key]) -> Iterator[Outcome]:
    resource = resource_of(install, Fields(document))
    if resource is None:
        return
    given = Fields(document).at("metadata")
    metadata: Json = {
        name: given.raw[name] for name in ("name", "generateName", "labels", "annotations") if name in given.raw
    }
    metadata |= {"namespace": install.namespace} if resource.namespaced else {}
    sent = {name: part for name, part in document.items() if name != "status"}
    sent |= {"apiVersion": resource.api_version, "metadata": metadata}
    key = key_of(sent)._replace(name=given.text("name") or given.text("generateName"))
    if key in blocked:
        return
    try:
        refusal = _create_or_update(install, resource, sent)
    except ApiError as error:
        if error.status == 403 and _OF_THE_USER.search(error.message):  # One line for all the objects.
            raise CannotProceed(
                "A dry run needs permission to write every object in the bundle, which you do not have."
            ) from None
        raise
    if refusal and (key.kind != kinds.CSV or _CSV_FAULT.search(refusal)):
        yield Blocker(
            BlockerKind.REFUSED_BY_SERVER,
            key,
            f"The API server rejects {key}: {refusal}",
            "If the error names a policy on this cluster, change that policy. If the bundle is invalid, choose "
            "another version.",
        )


def resource_of(install: Install, manifest: Fields) -> ApiResource | None:
    kind = manifest.text("kind")
    if kind == _SECRETS.kind:
        return _SECRETS
    if kind in TYPED_KINDS or (kind in kinds.KINDS and manifest.text("apiVersion") == kinds.KINDS[kind].api_version):
        return ApiResource.of(kind)
    return install.client.resource(manifest.text("apiVersion"), kind)


def _create_or_update(install: Install, resource: ApiResource, document: Json) -> str:
    name = Fields(document).at("metadata").text("name")
    # OLM tries to create first, but for a Deployment. Of a CSV that exists it makes nothing, and we read no Secret.
    if resource.kind != kinds.DEPLOYMENT:
        try:
            return refusal_of(install, resource, document)
        except ApiError as error:
            if error.status != 409:
                raise
        if resource.kind in (kinds.CSV, _SECRETS.kind):
            return ""
    version = Fields(install.client.get(resource, install.namespace, name)).at("metadata").text("resourceVersion")
    return refusal_of(install, resource, document | {"metadata": document["metadata"] | {"resourceVersion": version}})


def _webhooks(install: Install) -> Iterator[Json]:
    for declared in install.bundle.csv.webhooks:
        if kind := WEBHOOK_KINDS.get(declared.text("type")):
            name = declared.text("generateName")
            service = {
                "namespace": install.namespace,
                "name": f"{declared.text('deploymentName').replace('.', '-')}-service",
                "path": declared.text("webhookPath") or None,
            }
            webhook = {field: declared.raw[field] for field in WEBHOOK_FIELDS if field in declared.raw}
            yield {
                "apiVersion": kinds.KINDS[kind].api_version,
                "kind": kind,
                "metadata": {"generateName": f"{name}-"},
                "webhooks": [webhook | {"name": name, "clientConfig": {"service": service}}],
            }
