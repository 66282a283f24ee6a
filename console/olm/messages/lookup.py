"""Find the entry of the table that explains a message."""

from collections.abc import Iterator, Mapping

from console.model import codes
from console.olm.messages.known_error import OLM_V1, ORIGIN_CODES, KnownError, Origin, Rank, Reading
from console.olm.messages.patterns import Message
from console.olm.messages.table import error_with_id, known_errors
from console.olm.messages.templates import fill, fill_command
from console.olm.messages.text import flattened, is_routine, starts_log_entry
from console.olm.messages.values import values_in

_MIRROR_ERRORS = ("(Mirrors also failed: [{mirror}: ... ]): {source_error*}",)
_MOST_LOG_LINES = 80  # As many as the kubelet puts in a termination message.


def read_message(text: str, origin: Origin | None = None, **known: str) -> Reading | None:
    """Return the most specific cause that the message names, or None if the table has no entry for it.

    Give the `origin` if it is known, and any values that the message may lack, such as `namespace` or `image`.
    """
    message = Message(flattened(text))
    origin = origin or origin_of(message)
    # The runtime tries the mirrors first. Where there are mirrors, the source is often unreachable on purpose.
    if mirrors := message.match(_MIRROR_ERRORS):
        of_mirrors = Message(message.text.removesuffix(mirrors["source_error"]))
        reading = _read(of_mirrors, origin, {**known, "mirror": mirrors["mirror"]})
        if reading and reading.conclusive:
            return reading
    return _read(message, origin, known)


def read_pull_error(text: str, origin: Origin = Origin.POD, **known: str) -> Reading:
    """Return why an image was not pulled. If the message does not tell, the reading says how to find out."""
    reading = read_message(f"ErrImagePull: {text}", origin, **known)
    assert reading is not None  # The table has an entry for the reason alone.
    return reading


def read_log(text: str, origin: Origin | None = None, **known: str) -> Reading | None:
    """Return why a container ended, by its termination message or the end of its log.

    Only the last entry above the level info counts, because a program survives most errors that it logs.
    """
    last: list[str] = []
    for line in reversed(text.splitlines()[-_MOST_LOG_LINES:]):
        if not is_routine(line):
            last.insert(0, line)
        if starts_log_entry(line) and "".join(last).strip():
            break
    return read_message("\n".join(last), origin, **known)


def match_error(id: str, text: str) -> dict[str, str] | None:
    """Return what one entry's patterns capture in the text, or None. Another entry may explain the text better."""
    return Message(flattened(text)).match(error_with_id(id).patterns) if text else None


def origin_of(message: Message) -> Origin | None:
    wrappers = (error for error in known_errors() if error.rank is Rank.WRAPPER)
    return next((error.origin for error, _ in _matches(wrappers, message, None)), None)


def _matches(
    errors: Iterator[KnownError], message: Message, origin: Origin | None
) -> Iterator[tuple[KnownError, dict[str, str]]]:
    for error in errors:
        if error.only_in and origin not in error.only_in:
            continue
        captured = message.match(error.patterns)
        if captured is None:
            continue
        context = message.match(error.within) if error.within else {}
        if context is not None:
            yield error, context | captured


def _code(error: KnownError, origin: Origin, *, is_assumed: bool) -> str:
    """Return the code of the finding that `check` reports for this error."""
    # The codes that entries for OLM v0 name do not apply to the objects of OLM v1.
    is_of_v0_only = origin in OLM_V1 and error.origin not in OLM_V1
    # Any software's webhook can fail OLM's work. `check` then reports that work, which may need a retry.
    has_failed_work = error.code == codes.WEBHOOK_UNREACHABLE and not is_assumed
    return error.code if error.code and not is_of_v0_only and not has_failed_work else ORIGIN_CODES[origin]


def _read(message: Message, origin: Origin | None, known: Mapping[str, str]) -> Reading | None:
    found = next(_matches(iter(known_errors()), message, origin), None)
    if found is None:
        return None
    error, captured = found
    is_assumed, origin, values = origin is None, origin or error.origin, values_in(message, known, captured)
    next_step = (origin in OLM_V1 and error.next_step_in_v1) or fill(error.next_step, values)
    return Reading(
        id=error.id,
        code=_code(error, origin, is_assumed=is_assumed),
        origin=origin,
        origin_is_assumed=is_assumed,
        culprit=fill(error.culprit, values),
        explanation=fill(error.explanation, values),
        next_step=f"{next_step} {error.or_in_v1}".rstrip() if is_assumed else next_step,
        retry=error.can_retry,
        rank=error.rank,
        commands=(fill_command(error.command, values),) if error.command else (),
        values=values,
    )
