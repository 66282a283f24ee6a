import json

from hypothesis import given
from hypothesis import strategies as st

from console.kube import pages

OPENING = {"apiVersion": "operators.coreos.com/v1alpha1"}
# Strings and nested lists that look like the place between two items.
DECOYS = [[OPENING, OPENING], '},{"apiVersion":"operators.coreos.com', {"items": [OPENING, OPENING]}, "]}"]


def pieces_of(document, size):
    encoded = json.dumps(document, separators=(",", ":")).encode()
    usual, pages._PIECE = pages._PIECE, 64
    try:
        return list(pages.pieces(encoded[start : start + size] for start in range(0, len(encoded), size)))
    finally:
        pages._PIECE = usual


@given(st.lists(st.sampled_from(DECOYS) | st.text(), max_size=30), st.integers(1, 300), st.booleans())
def test_the_pieces_make_up_the_list_wherever_it_is_cut(values, size, metadata_first):
    items = [OPENING | {"value": value} for value in values]
    parts = [("metadata", {"resourceVersion": "7", "continue": "next"}), ("items", items)]
    pieces = pieces_of(dict(parts if metadata_first else reversed(parts)), size)

    assert [item for piece in pieces for item in piece.items] == items
    assert pieces[-1].metadata == pages.ListMeta("7", "next")


def test_a_long_list_is_never_held_whole():
    pieces = pieces_of({"items": [OPENING | {"number": number} for number in range(500)]}, 100)
    assert max(len(piece.items) for piece in pieces) < 5
