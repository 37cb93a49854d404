import pytest

from msd_publisher.advice.model import Count
from msd_publisher.cli.state.views import words


@pytest.mark.parametrize(("done", "bar"), [(0, "░░░░"), (1, "█░░░"), (99, "███░"), (100, "████")])
def test_a_bar_is_full_or_empty_only_when_that_is_true(done, bar):
    assert words.bar(Count(done=done, total=100), 4).plain == bar


@pytest.mark.parametrize(
    ("moment", "age"),
    [
        ("2026-06-15T11:59:30Z", "<1m"),
        ("2026-06-15T11:01:00Z", "59m"),
        ("2026-06-14T11:00:00Z", "1d"),
        ("2026-01-01", "5mo"),
        ("2031-01-01", "<1d"),
        (None, ""),
    ],
)
def test_ages(moment, age):
    assert words.age(moment, now=1781524800) == age
