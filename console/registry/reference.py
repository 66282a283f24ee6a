"""The name of an image: `[host/]repository[:tag][@digest]`."""

import re
from dataclasses import dataclass, replace

from console.model.errors import CannotProceed
from console.model.masking import masked_text
from console.model.text import elided, one_line

DOCKER_HUB = "docker.io"
DOCKER_HUB_API = "registry-1.docker.io"
DIGEST = re.compile(r"sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128}")

_LABEL = r"[A-Za-z0-9](?:[A-Za-z0-9-]*[A-Za-z0-9])?"
_HOST = re.compile(rf"(?:{_LABEL}(?:\.{_LABEL})*|\[[0-9A-Fa-f:]+\])(?::[0-9]{{1,5}})?")
_COMPONENT = r"[a-z0-9]+(?:(?:\.|__?|-+)[a-z0-9]+)*"
_PATH = re.compile(
    rf"(?P<repository>{_COMPONENT}(?:/{_COMPONENT})*)(?::(?P<tag>\w[\w.-]{{0,127}}))?(?:@(?P<digest>{DIGEST.pattern}))?",
    re.ASCII,
)
_LONGEST = 800


@dataclass(frozen=True, slots=True)
class ImageReference:
    host: str
    """With its port. Empty for a short name, which each machine completes from its own search list."""
    repository: str
    tag: str
    """Empty when there is a digest, because a pull then ignores the tag."""
    digest: str

    @classmethod
    def parse(cls, text: str) -> "ImageReference":
        name = text.removeprefix("docker://")
        host, slash, path = name.partition("/")
        if not slash or not ("." in host or ":" in host or host == "localhost"):
            host, path = "", name
        match = _PATH.fullmatch(path) if len(name) <= _LONGEST else None
        if not match or (host and not _HOST.fullmatch(host)):
            raise CannotProceed(
                f'"{elided(one_line(masked_text(text)), 200)}" is not a valid image name.',
                "Use HOST/REPOSITORY:TAG or HOST/REPOSITORY@sha256:DIGEST, with the repository in lower case.",
            )
        digest = match["digest"] or ""
        reference = cls("", match["repository"], "" if digest else match["tag"] or "latest", digest)
        return reference.on(host) if host else reference

    def on(self, host: str) -> "ImageReference":
        """Return the same repository on this host."""
        host = DOCKER_HUB if host == f"index.{DOCKER_HUB}" else host
        official = host == DOCKER_HUB and "/" not in self.repository
        return replace(self, host=host, repository=f"library/{self.repository}" if official else self.repository)

    @property
    def name(self) -> str:
        return f"{self.host}/{self.repository}" if self.host else self.repository

    def __str__(self) -> str:
        return f"{self.name}@{self.digest}" if self.digest else f"{self.name}:{self.tag}"
