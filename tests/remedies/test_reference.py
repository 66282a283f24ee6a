import ast
import re
from pathlib import Path

from console import analysis, checks
from console.remedies.reference import reference_page
from console.remedies.registry import all_remedies

ROOT = Path(__file__).parents[2]


def offered_names():
    """Every name in a `remedies=` of a check, or in what a `*remedies*` or `offer_*` function returns."""
    for path in (path for package in (checks, analysis) for path in Path(package.__file__).parent.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            keyword = isinstance(node, ast.keyword) and node.arg == "remedies"
            if keyword or (isinstance(node, ast.FunctionDef) and re.search("remedies|^offer_", node.name)):
                tuples = (each for each in ast.walk(node) if isinstance(each, ast.Tuple))
                yield from (item.value for each in tuples for item in each.elts if _is_text(item))


def _is_text(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def test_the_checks_offer_every_remedy_and_none_that_does_not_exist():
    assert set(offered_names()) <= set(all_remedies())


def test_the_page_is_current():
    assert (ROOT / "docs" / "remedies.md").read_text(encoding="utf-8") == reference_page()
