"""A list's JSON, decoded piece by piece: one from the server's cache is unpaged, and can be 100 MB."""

from collections.abc import Iterable, Iterator

import msgspec

from console.model.fields import Json

_PIECE = 1 << 18
_ITEMS = b'"items":['
_OPENING = 20  # The items of one list all begin with the same bytes, at least this far.


class ListMeta(msgspec.Struct, rename={"version": "resourceVersion", "more": "continue"}):
    version: str = ""
    more: str = ""


class Piece(msgspec.Struct):
    items: list[Json] | None
    metadata: ListMeta = msgspec.field(default_factory=ListMeta)


_decode = msgspec.json.Decoder(Piece).decode


def pieces(chunks: Iterable[bytes]) -> Iterator[Piece]:
    """Yield the decoded pieces. The last one has the list's metadata. Raises msgspec.DecodeError."""
    buffer, enough = bytearray(), _PIECE
    for chunk in chunks:
        buffer += chunk
        if len(buffer) >= enough:
            piece = _take_items(buffer)
            enough = len(buffer) + (_PIECE if piece else len(buffer) // 2)
            if piece:
                yield piece
    yield _decode(buffer)


def _take_items(buffer: bytearray) -> Piece | None:
    """Cut where the last item seems to begin. Only after a true cut do two brackets make valid JSON."""
    first = buffer.find(_ITEMS) + len(_ITEMS)
    cut = buffer.rfind(b"," + buffer[first : first + _OPENING], first)
    if first < len(_ITEMS) or cut < 0:
        return None
    try:
        piece = _decode(buffer[:cut] + b"]}")
    except msgspec.DecodeError:
        return None
    del buffer[first : cut + 1]
    return piece
