"""A string's `format`, as Kubernetes reads it. Each test returns None where it cannot tell."""

import calendar
import ipaddress
import re
from collections.abc import Callable

_LONGEST = 1000  # Bounds the time that Python's own patterns can take. Only base64 is ever longer.
_HEX = "[0-9a-fA-F]"
_OCTET = r"\s*(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)\s*"
_DNS_LABEL = "[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
_SHORT_UNITS = frozenset(("ns", "us", "µs", "ms", "s", "m", "h", "hr", "d", "w", "wk"))
_LONG_UNITS = ("nano", "micro", "milli", "sec", "min", "hour", "day", "week")


def is_known(name: str) -> bool | None:
    """Whether Kubernetes knows this format. It ignores any other. None if that depends on its version."""
    plain = name.replace("-", "")
    return plain in _TESTS and (None if plain.startswith("k8s") else True)


def has_format(name: str, text: str) -> bool | None:
    test = _TESTS.get(name.replace("-", ""))
    if test is None or name == "password":
        return True
    return test(text) if len(text) <= _LONGEST or test is _base64 else None


def _is(pattern: str, text: str) -> bool:
    return re.fullmatch(pattern, text, re.ASCII) is not None


def _base64(text: str) -> bool:
    return len(text) % 4 == 0 and _is("[A-Za-z0-9+/]+={0,2}", text)


def _date(text: str) -> bool:
    if not _is(r"\d{4}-\d\d-\d\d", text):
        return False
    year, month, day = map(int, text.split("-"))
    return 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year or 400, month)[1]


def _date_time(text: str) -> bool:
    """Any character may stand before the fraction, and what follows a second T is ignored."""
    day, time, *_ = (*text.lower().split("t"), "")
    return _date(day) and _is(r"(?:[01]\d|2[0-3])(?::[0-5]\d){2}(?:.\d+)?(?:z|[+-]\d\d:\d\d)", time)


def _duration(text: str) -> bool | None:
    """A duration of Go's, or any text that has a number with a unit somewhere in it."""
    if re.search("[0-9]{19}", text):
        return None
    units = (unit.lower() for unit in re.findall(r"[0-9][ \t\n\f\r]*([A-Za-zµ]+)", text))
    if any(unit in _SHORT_UNITS or unit.startswith(_LONG_UNITS) for unit in units) or _is("[+-]?0", text):
        return True
    return None if "μ" in text or re.search(r"[0-9]\.[a-zµ]", text) else False


def _address_bits(text: str) -> int:
    """32 for an IPv4 address, 128 for an IPv6 address, and 0 for anything else."""
    try:
        return 0 if "%" in text else ipaddress.ip_address(text).max_prefixlen
    except ValueError:
        return 0


def _unpadded(text: str) -> str:
    """Kubernetes allows leading zeros in `ipv4` and `cidr`, though not in `ipv6`."""
    return re.sub(f"(?<!{_HEX})0+(?=[0-9])", "", text)


def _cidr(text: str) -> bool:
    address, _, prefix = _unpadded(text).partition("/")
    bits = _address_bits(address)
    return bits > 0 and _is(r"\d+", prefix) and int(prefix) <= bits


def _mac(text: str) -> bool | None:
    if len(re.sub("[-:.]", "", text)) not in (12, 16, 40):
        return False
    if _is(f"{_HEX}+", text):  # Only recent versions of Go accept it without separators.
        return None
    return _is(rf"{_HEX}{{2}}([:-]){_HEX}{{2}}(?:\1{_HEX}{{2}})+|{_HEX}{{4}}(?:\.{_HEX}{{4}})+", text)


def _hostname(text: str) -> bool | None:
    if not text.isascii() or re.search("[$+<=>^`|~]", text):  # Letters and symbols of any script may be allowed.
        return None
    *labels, last = text.lower().split(".")
    if len(text) > 255 or any(len(label) > 63 for label in (*labels, last)):
        return False
    if not labels:  # A name without dots may have a hyphen in second place only.
        return _is("[a-z0-9]-?[a-z0-9]*", last)
    return all(_is(_DNS_LABEL, label) for label in labels) and _is("[a-z]{2,}", last)


def _uri(text: str) -> bool | None:
    if text != "*" and not re.match("/|[A-Za-z][A-Za-z0-9+.-]*:", text):
        return False
    path = r"/(?:[\w.~/:@=&+,;?#-]|%[0-9a-fA-F]{2})*"
    return _is(rf"[A-Za-z][A-Za-z0-9+.-]*://[\w.-]*(?::\d+)?(?:{path})?|{path}", text) or None


def _email(text: str) -> bool | None:
    words = r"[\w+-]+(?:\.[\w+-]+)*"
    return "@" in text and (_is(f"{words}@{words}", text) or None)


def _uuid(version: str = _HEX, variant: str = _HEX) -> Callable[[str], bool]:
    groups = (f"{_HEX}{{8}}", f"{_HEX}{{4}}", f"{version}{_HEX}{{3}}", f"{variant}{_HEX}{{3}}", f"{_HEX}{{12}}")
    return lambda text: _is("-?".join(groups), text)


_TESTS: dict[str, Callable[[str], bool | None]] = {
    "bsonobjectid": lambda text: _is(f"{_HEX}{{24}}", text),
    "byte": _base64,
    "cidr": _cidr,
    "date": _date,
    "datetime": _date_time,
    "duration": _duration,
    "email": _email,
    "hexcolor": lambda text: _is(f"#?(?:{_HEX}{{3}}){{1,2}}", text),
    "hostname": _hostname,
    "ipv4": lambda text: "." in text and _address_bits(_unpadded(text)) > 0,
    "ipv6": lambda text: _address_bits(text) == 128,
    "mac": _mac,
    "password": lambda _: True,
    "rgbcolor": lambda text: "\v" not in text and _is(rf"rgb\({_OCTET},{_OCTET},{_OCTET}\)", text),
    "ssn": lambda text: _is(r"\d{3}[- ]\d\d[- ]\d{4}", text),
    "uri": _uri,
    "uuid": _uuid(),
    "uuid3": _uuid("3"),
    "uuid4": _uuid("4", "[89abAB]"),
    "uuid5": _uuid("5", "[89abAB]"),
    # Older versions of the validator ignore these two, so a bad name may pass.
    "k8sshortname": lambda text: (len(text) <= 63 and _is(_DNS_LABEL, text)) or None,
    "k8slongname": lambda text: (len(text) <= 253 and all(_is(_DNS_LABEL, part) for part in text.split("."))) or None,
    **dict.fromkeys(("creditcard", "isbn", "isbn10", "isbn13"), lambda _: None),
}
