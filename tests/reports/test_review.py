"""What the review of a plan shows at once, and what it folds."""

import pytest

from console.engine.plan import Plan
from console.engine.proposal import Proposal, Result, Verdict
from console.engine.steps import Delete, Patch
from console.model.events import SourceInfo, Timing
from console.model.kinds import Key
from console.preview.result import (
    Blocker,
    BlockerKind,
    Difference,
    HopPreview,
    OperatorPreview,
    Preview,
    Risk,
    Section,
    Unchecked,
)
from console.reports.folding import fold
from console.reports.lines import Line
from console.reports.preview_review import preview_review
from console.reports.preview_text import run_verdict
from console.reports.review import review
from tests.builders import csv, subscription

SOURCE = SourceInfo("cluster", "prod", Timing.LIVE)
KEY = Key("Subscription", "operators", "etcd")


def proposal(*results, steps=(), preview=None, **plan):
    made = Plan(summary="Reinstall etcd.", steps=steps, **plan)
    return Proposal(title="dance", source=SOURCE, plan=made, results=results, preview=preview)


def operator(old="1", new="2", **fields):
    names = {"old_csv": f"etcd.v{old}", "old_version": old, "new_csv": f"etcd.v{new}", "new_version": new}
    return OperatorPreview(subscription=KEY, **names, **({"bundle_read": True} | fields))


def text(lines):
    return "\n".join(line.plain for line in lines)


def test_it_opens_with_changes_then_risks_and_only_counts_what_passed():
    passed = [Result(Verdict.PASSED, f"Check {number} holds.") for number in range(9)]
    planned = proposal(
        *passed, Result(Verdict.WARNING, "Pods restart."), Result(Verdict.QUESTION, "Go on?"), irreversible=("UIDs.",)
    )
    assert text(review(planned)).splitlines() == [
        "What changes",
        "  Reinstall etcd.",
        "What is at risk",
        "  ? Go on?",
        "  ▲ Pods restart.",
        "  ! Irreversible: UIDs.",
        "✔ 9 pre-flight checks passed.",
    ]
    assert "Check 8 holds." in text(review(planned, verbose=True))


def test_a_refusal_comes_first_with_its_next_step():
    lines = review(proposal(Result(Verdict.PASSED, "Fine."), Result(Verdict.FAILED, "No access.", "Ask for it.")))
    assert [line.text for line in lines[:3]] == ["Why this is refused", "No access.", "Ask for it."]


def test_a_long_plan_lists_every_deletion_and_counts_its_other_steps():
    patches = [Patch.of(subscription(), {"spec": {"channel": str(number)}}, "Because.") for number in range(6)]
    deletions = [Delete(csv(f"etcd.v{number}"), why="Because.") for number in range(7)]
    shown = text(review(proposal(steps=(*patches, *deletions))))
    assert (shown.count("Delete CSV"), "and 6 other steps" in shown, "{" in shown) == (7, True, False)


def test_repeated_warnings_are_folded_and_every_name_stays():
    warnings = [
        Result(Verdict.WARNING, f"CRD k{n}.example stays. Run: kubectl delete crd k{n}.example") for n in range(17)
    ]
    brief, verbose = (text(review(proposal(*warnings), verbose=verbose)) for verbose in (False, True))
    assert (brief.count("▲"), verbose.count("▲")) == (1, 17)
    assert all(f"k{number}.example" in brief for number in range(17))


@pytest.mark.parametrize(
    "sentences",
    [
        ["CRD a.example is kept.", "CRD b.example is deleted.", "CRD c.example is replaced."],
        ["CRD a.example stays.", "CRD b.example stays."],
        ["Keep a.example now.", "Delete b.example now.", "Restart c.example now."],
    ],
)
def test_sentences_that_say_different_things_or_are_few_are_not_folded(sentences):
    assert list(map(str, fold(sentences))) == sentences


def test_routine_changes_are_counted_and_those_that_can_do_harm_are_shown():
    differences = (
        *(Difference(Section.CRDS, "+", f".spec.new{number}", crd_field=True) for number in range(200)),
        *(Difference(Section.CRDS, "-", f".spec.old{number}", crd_field=True) for number in range(30)),
        Difference(Section.CRDS, "-", "clusters.example v1beta1: served"),
        Difference(Section.PERMISSIONS, "+", "get on secrets"),
        *(Difference(Section.OBJECTS, "!", f"ConfigMap c{number}: reset") for number in range(6)),
    )
    preview = Preview(None, (operator(differences=differences),))
    brief = text(preview_review(preview, SOURCE))
    for words in ("200 added, 30 removed", ".spec.old0", "27 more removed", "v1beta1", "on secrets", "ConfigMap c5"):
        assert words in brief
    assert ".spec.new" not in brief and len(brief.splitlines()) < 24
    verbose = text(preview_review(preview, SOURCE, verbose=True))
    assert all(difference.text in verbose for difference in differences)


def test_a_run_shows_the_risks_and_blockers_of_later_hops_once():
    blocker = Blocker(BlockerKind.QUOTA, KEY, "The quota is full.", "Raise it.")
    later = operator("2", "3", risks=(Risk("It is shared."),), blockers=(blocker,))
    preview = Preview(None, (operator(risks=(Risk("It is shared."),)),), later_hops=(HopPreview((later,)),))
    shown = text(review(proposal(preview=preview)))
    assert "Hops 1 and 2: It is shared." in shown and "Hop 2 of 2: The quota is full." in shown

    refused = proposal(Result(Verdict.FAILED, "Hop 2 would fail. The quota is full.", "Raise it."), preview=preview)
    assert text(review(refused)).count("The quota is full.") == 1
    assert run_verdict(refused) == "The run would be refused: Hop 2 would fail."


def test_the_reason_for_an_unread_bundle_is_never_folded():
    unread = operator(bundle_read=False, unchecked=(Unchecked("Everything", "The registry refused."),))
    assert "The registry refused." in text(preview_review(Preview(None, (unread,)), SOURCE))


def test_a_terminal_gets_whole_words_with_a_hanging_indent_and_whole_commands():
    assert Line("one two-part three", mark="▲", indent=1).wrapped(14) == "  ▲ one\n    two-part\n    three"
    command = Line("To delete it, run: kubectl delete crd clusters.example")
    assert command.wrapped(20) == command.plain
