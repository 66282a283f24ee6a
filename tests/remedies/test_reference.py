import ast
from pathlib import Path

from console import analysis, checks
from console.remedies.reference import reference_page
from console.remedies.registry import all_remedies

ROOT = Path(__file__).parents[2]


def literals():
    for path in (path for package in (checks, analysis) for path in Path(package.__file__).parent.rglob("*.py")):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        yield from (node.value for node in nodes if isinstance(node, ast.Constant))


def test_every_remedy_is_offered_by_a_check_and_its_page_says_by_which():
    assert set(all_remedies()) - set(literals()) == set()
    assert "**For:** \n" not in reference_page()


def test_the_page_is_current():
    assert (ROOT / "docs" / "remedies.md").read_text(encoding="utf-8") == reference_page()
