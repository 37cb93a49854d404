"""A UAT's tests and gaps, as GSD and people write them."""

import pytest

from msd_publisher.plan.folders.uat import read_uat
from tests.advice.plans import uat


@pytest.mark.parametrize(
    "test",
    [
        "### 1. It rings\nresult: issue",
        "### Test 1: It rings\n- **Result:** ❌ FAIL",
        '#### 1) **It rings**\r\nexpected: |\r\n  a sound\r\nResult:\xa0"issue"\r\n',
        "### It rings\nresult: issue — is NOT FIXED",
    ],
)
def test_a_failed_test_is_a_gap_under_its_name(test):
    assert read_uat(f"## Tests\n\n{test}").open_gaps == ["It rings"]


@pytest.mark.parametrize(
    "gaps",
    [
        "",
        "[none yet]",
        "- None",
        "<!-- - truth: an example -->",
        "- truth: It is loud\n  status: resolved",
        "- ~~It is loud~~",
        "- [x] It is loud",
        "### It is loud (fixed)\n- far too loud",
    ],
)
def test_what_is_empty_or_marked_resolved_is_no_gap(gaps):
    assert read_uat(uat("complete", "pass", gaps=gaps)).open_gaps == []


def test_a_gap_speaks_for_the_test_that_it_names():
    gaps = (
        '- gap_id: G-1-1\n  truth: "It is loud"\n  status: failed\n  test: 1\n  artifacts:\n    - path: bell.py\n'
        "- truth: It is late\n  status: resolved\n  test: 2\n"
    )
    assert read_uat(uat("diagnosed", "issue", "issue", "issue", gaps=gaps)).open_gaps == ["It is loud", "Bell 3 rings"]


def test_the_tests_without_an_answer_are_named():
    found = read_uat(uat("partial", "pass", "[pending]", "blocked", "skipped"))
    assert (found.untried, found.is_answered) == (["Bell 2 rings", "Bell 3 rings"], False)


@pytest.mark.parametrize(
    ("gaps", "expected"),
    [
        ("| Gap | Status |\n|-|-|\n| It is loud | failed |\n| It is late | resolved |", ["It is loud"]),
        ("| Status | Gap | Description |\n|-|-|-|\n| open | GAP-01 | It is loud |", ["It is loud"]),
        (
            "| # | Issue | Severity |\n|-|-|-|\n| 1 | It is loud | major |\n| 2 | ~~It is late~~ | minor |",
            ["It is loud"],
        ),
        ("| Gap | Status |\n|-|-|\n| It is loud | ✅ |\n| None | - |\n| - | - |", []),
        ("| Severity | Count |\n|-|-|\n| major | 0 |", []),
        ("### It is loud (fixed)\n| Test | Result |\n|-|-|\n| Ring it twice | failed |", []),
    ],
)
def test_gaps_may_be_a_table(gaps, expected):
    assert read_uat(uat("complete", "pass", gaps=gaps)).open_gaps == expected
