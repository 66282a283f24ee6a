"""Removes possible credentials from a document before it leaves the machine."""

import re
from typing import Any

import msgspec

from console.model import names
from console.model.fields import Json

MASK = "(masked)"

_OURS = (names.CONDITION_NAME, names.WATCH_NAMESPACE)
_SECRET_WORD = r"[\w.-]{0,60}(?:password|passwd|token|secret|api-?key)"
_FLAG = re.compile(rf"--?{_SECRET_WORD}", re.IGNORECASE)
# In a URL, in a proxy's address without its scheme, and as the value of a flag or a URL's parameter.
_CREDENTIALS = re.compile(
    rf"(://|\A)[^\s/:\"']*:[^\s/\"]+(?=@(?!sha256:))|((?:(?<![\w-])--?|[?&;]){_SECRET_WORD}=)[^\s\"']+", re.IGNORECASE
)
# The API server quotes a whole pod template, as Go or as JSON, when it refuses one.
_QUOTED_VARIABLE = re.compile(
    rf'((?:\bName:|"[Nn]ame":)"(?!(?:{"|".join(_OURS)})")[^"]*", ?(?:Value:|"[Vv]alue":)")(?:[^"\\]|\\.)+'
)
_YAML_SECRET = re.compile(r"^kind: *[\"']?Secret\b", re.MULTILINE)
_YAML_ENV = re.compile(r"^[ -]*env:", re.MULTILINE)
_WORTH_A_LOOK = (b"env", b"secret", b"@", b"passw", b"token", b"key", b"value:")


def masked_body(body: bytes, *, show_env: bool = False) -> bytes:
    lowered = body.lower()
    if not any(word in lowered for word in _WORTH_A_LOOK):
        return body
    return msgspec.json.encode(masked(msgspec.json.decode(body), show_env=show_env))


def masked(document: Json, *, show_env: bool = False) -> Json:
    """Return a masked copy. A nested Secret, as in an InstallPlan's manifest, loses its data even with `show_env`."""
    result: Json = _masked(document, "", show_env)
    return result


def masked_text(text: str, *, show_env: bool = False) -> str:
    if "@" in text or "=" in text:
        text = _CREDENTIALS.sub(lambda match: (match[1] or match[2] or "") + MASK, text)
    return text if show_env or "alue" not in text else _QUOTED_VARIABLE.sub(rf"\1{MASK}", text)


def _masked(value: Any, field: str, show_env: bool) -> Any:
    if isinstance(value, str):
        return _masked_string(value, field, show_env)
    if isinstance(value, list):
        if field in ("args", "command"):
            flags = (isinstance(part, str) and _FLAG.fullmatch(part) for part in (None, *value))
            value = [MASK if flag else part for part, flag in zip(value, flags, strict=False)]
        return [_masked(item, field, show_env) for item in value]
    if not isinstance(value, dict) or field == "fieldsV1":
        return value
    if value.get("kind") == "Secret":
        value = {name: part for name, part in value.items() if name not in ("data", "stringData")}
    if field == "env" and not show_env and value.get("value") and value.get("name") not in _OURS:
        value = value | {"value": MASK}
    return {name: _masked(part, name, show_env) for name, part in value.items()}


def _masked_string(text: str, field: str, show_env: bool) -> str:
    """Manifests, examples and the last-applied annotation are documents inside a string."""
    if text.lstrip().startswith(("{", "[")):
        try:
            inner = msgspec.json.decode(text)
            safe = _masked(inner, "", show_env)
            return text if safe == inner else msgspec.json.encode(safe).decode()
        except (ValueError, RecursionError):
            if ('"env"' in text and not show_env) or '"Secret"' in text:
                return MASK
    if field in ("manifest", names.LAST_APPLIED) and (
        _YAML_SECRET.search(text) or (not show_env and _YAML_ENV.search(text))
    ):
        return MASK
    return masked_text(text, show_env=show_env)
