"""The reason why one registry did not provide an image. The next mirror may still have it."""

from console.model.errors import CannotProceed


class PullFailed(CannotProceed):
    """The message is always our own text: a server or a library may quote a credential in theirs."""


class RegistryUnreachable(PullFailed):
    """No HTTP response came."""


class ManifestUnknown(PullFailed):
    """The registry said, in the words of its API, that it has no such manifest or repository."""
