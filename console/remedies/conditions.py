"""What a plan can wait for or insist on. These are data, so that a journal can hold them."""

from msgspec import Struct

from console.model.cluster import Access
from console.model.kinds import Key
from console.model.record import Ref


class _Condition(Struct, frozen=True, tag_field="is", tag=str.lower, omit_defaults=True):
    pass


class Exists(_Condition, frozen=True):
    """With a UID, that very object. One that is being deleted does not count."""

    target: Ref


class Gone(_Condition, frozen=True):
    """With a UID, a successor under the same name does not matter."""

    target: Ref


class Equals(_Condition, frozen=True):
    """The object exists, and the field at `path` has one of `values`. An absent field is the empty string."""

    target: Ref
    path: tuple[str, ...]
    values: tuple[str, ...]
    negated: bool = False


class Raised(_Condition, frozen=True):
    """The entry of this type in `status.conditions` is True or, if negated, is not."""

    target: Ref
    type: str
    negated: bool = False


class RolledOut(_Condition, frozen=True):
    deployment: Key


class Granted(_Condition, frozen=True):
    """The API server's authorizer lets the service account do all of this."""

    service_account: Key
    accesses: tuple[Access, ...]


class OwnersLive(_Condition, frozen=True):
    """The object exists, and each of its owner references has the live owner's UID."""

    key: Key


class Labelled(_Condition, frozen=True):
    """An object of this cluster-scoped kind matches the selector. For those whose name is random."""

    kind: str
    selector: str


Condition = Exists | Gone | Equals | Raised | RolledOut | Granted | OwnersLive | Labelled
