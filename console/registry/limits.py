"""The limits on an image and on waiting for a registry."""

from console.model.errors import CannotProceed

MIB, GIB = 2**20, 2**30

MANIFEST_BYTES = 4 * MIB  # Also for an image's configuration and a token.
LAYERS = 128
DOWNLOAD_BYTES = 4 * GIB  # All the layers of an image, compressed.
EXPANDED_BYTES = 16 * GIB  # All the layers, with the files that are passed over.
TAR_MEMBERS = 1_000_000
TAR_HEADER_BYTES = MIB
CATALOG_BYTES = 2 * GIB
BUNDLE_BYTES = 256 * MIB
FILES = 100_000
PATH_DEPTH = 32
REDIRECTS = 5
REFUSED_LOGINS = 3

CONNECT_SECONDS = 4.0
READ_SECONDS = 15.0


def size(limit: int) -> str:
    if limit % MIB:
        return f"{limit:,} bytes"
    return f"{limit // MIB} MiB" if limit % GIB else f"{limit // GIB} GiB"


class UnusableImage(CannotProceed):
    """The image itself is the problem, so no other mirror is tried. The caller adds the image's name."""
