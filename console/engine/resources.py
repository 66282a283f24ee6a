"""Reading the objects that hold a user's data: volume claims and custom resources."""

from typing import NamedTuple

from console.model.dynamic import ApiResource
from console.model.errors import ApiError, CannotProceed
from console.model.fields import Fields
from console.model.kinds import Key
from console.session.fresh import FreshView

VOLUME_CLAIMS = ApiResource("v1", "PersistentVolumeClaim", "persistentvolumeclaims")


class Resource(NamedTuple):
    key: Key
    finalizers: tuple[str, ...]
    owners: tuple[Fields, ...]


class Unlisted(NamedTuple):
    """Resources that could not be listed, so there may be any number of them."""

    resource: ApiResource
    reason: str

    @property
    def name(self) -> str:
        return f"{self.resource.plural}.{self.resource.group}".rstrip(".")


def list_resources(resource: ApiResource, view: FreshView, namespace: str = "") -> list[Resource] | Unlisted:
    try:
        listed = [Fields(document).at("metadata") for document in view.dynamic.list(resource, namespace)]
    except CannotProceed as error:
        # A conversion webhook that is down answers 500, and is one of the reasons to uninstall.
        if isinstance(error, ApiError) and error.status not in (403, 404, 500):
            raise
        return Unlisted(resource, error.message)
    found = [
        Resource(
            Key(resource.kind, metadata.text("namespace"), metadata.text("name")),
            metadata.texts("finalizers"),
            tuple(metadata.each("ownerReferences")),
        )
        for metadata in listed
    ]
    return found if found or view.live else Unlisted(resource, "The input does not contain any.")
