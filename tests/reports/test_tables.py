import pytest

from console.reports.lines import Line
from console.reports.tables import folded_rows, table_lines

ROWS = [
    ["OPERATOR", "NOW", "ON 4.16", "ON 4.17", "ON 4.18"],
    ["shop/deployment-validation-operator-alpha-releases-olm", "not installed", "", "→ 0.7.12", "–"],
    ["queues/debezium-operator", "2.6.1-final", "→ 2.6.2", "→ 2.7.0-final (debezium-2.7.x)", "→ 3.1.16 (automatic)"],
]


@pytest.mark.parametrize("width", [60, 80, 100])
def test_a_folded_table_fits_and_loses_nothing(width):
    headings, *rows = folded = folded_rows(ROWS, width)
    lines = [line.plain for line in table_lines(headings, ((row, "") for row in rows))]
    assert max(map(len, lines)) <= width and "".join(lines).count("–") == 2
    assert [Line(line).plain for line in lines] == lines
    for before, after in zip(zip(*ROWS, strict=True), zip(*folded, strict=True), strict=True):
        assert "".join(after).replace(" ", "").replace("⋮", "") == "".join(cell or "–" for cell in before).replace(
            " ", ""
        )


def test_a_table_that_fits_keeps_one_row_for_each():
    assert len(folded_rows(ROWS, 200)) == len(ROWS)
