from hypothesis import given
from hypothesis import strategies as st

from console.model.clock import parse_time
from console.model.text import listing, one_line


def test_terminal_escapes_are_shown_and_not_obeyed():
    assert one_line("a\x1b]0;title\x07\u202eb\nc") == r"a\x1b]0;title\x07\u202eb c"


@given(st.text())
def test_one_line_is_one_line(text):
    assert len(one_line(text).splitlines()) <= 1


def test_a_listing_says_how_many_it_left_out():
    assert [listing(each, 2) for each in ("", "a", "ab", "abcd")] == ["", "a", "a and b", "a, b and 2 more"]


def test_gos_zero_time_is_no_time():
    assert parse_time("0001-01-01T00:00:00Z") is None
    assert parse_time("2026-03-01T10:00:00.123456789Z") == 1772359200.123456
