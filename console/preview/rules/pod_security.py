"""The Pod Security Standards, for where no dry run can ask the server."""

from collections.abc import Iterator

from console.model.fields import Fields
from console.preview.workloads import containers

_BASELINE_CAPABILITIES = frozenset({
    "AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD", "NET_BIND_SERVICE", "SETFCAP",
    "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT",
})  # fmt: skip
_RESTRICTED_VOLUMES = frozenset({
    "name", "configMap", "csi", "downwardAPI", "emptyDir", "ephemeral", "image", "persistentVolumeClaim", "projected",
    "secret",
})  # fmt: skip
_SECCOMP_SINCE, _CAPABILITIES_SINCE = 19, 22


def violations(pod: Fields, level: str, version: str) -> list[str]:
    """`version` is the label's: `latest`, or such as `v1.24`."""
    minor = version.removeprefix("v1.")
    found = [
        *(_baseline(pod) if level in ("baseline", "restricted") else ()),
        *(_restricted(pod, int(minor) if minor.isdecimal() else _CAPABILITIES_SINCE) if level == "restricted" else ()),
    ]
    return list(dict.fromkeys(found))


def _baseline(pod: Fields) -> Iterator[str]:
    yield from (f"{name} is set" for name in ("hostNetwork", "hostPID", "hostIPC") if pod.flag(name))
    if any(volume.at("hostPath") for volume in pod.each("volumes")):
        yield "the pod has a hostPath volume"
    if any(port.number("hostPort") for container in containers(pod) for port in container.each("ports")):
        yield "a container uses a hostPort"
    for context in (holder.at("securityContext") for holder in (pod, *containers(pod))):
        if context.flag("privileged"):
            yield "a container is privileged"
        for capability in sorted(set(context.at("capabilities").texts("add")) - _BASELINE_CAPABILITIES):
            yield f"a container adds the capability {capability}"
        if "Unconfined" in (context.at(profile).text("type") for profile in ("seccompProfile", "appArmorProfile")):
            yield "a seccomp or AppArmor profile is Unconfined"
        if context.at("seLinuxOptions").text("user") or context.at("seLinuxOptions").text("role"):
            yield "an SELinux user or role is set"


def _restricted(pod: Fields, minor: int) -> Iterator[str]:
    for volume in pod.each("volumes"):
        yield from (f"the pod has a {source} volume" for source in volume.raw if source not in _RESTRICTED_VOLUMES)
    inherited = pod.at("securityContext").raw
    for container in containers(pod):
        own = container.at("securityContext")
        context, capabilities = Fields(inherited | own.raw), own.at("capabilities")
        if own.raw.get("allowPrivilegeEscalation") is not False:
            yield "allowPrivilegeEscalation is not false"
        if not context.flag("runAsNonRoot"):
            yield "runAsNonRoot is not true"
        if context.raw.get("runAsUser") == 0:
            yield "runAsUser is 0"
        if minor >= _SECCOMP_SINCE and not context.at("seccompProfile").text("type"):
            yield "seccompProfile is not set"
        if minor >= _CAPABILITIES_SINCE and "ALL" not in capabilities.texts("drop"):
            yield "a container does not drop ALL capabilities"
        if minor >= _CAPABILITIES_SINCE and set(capabilities.texts("add")) - {"NET_BIND_SERVICE"}:
            yield "a container adds a capability other than NET_BIND_SERVICE"
