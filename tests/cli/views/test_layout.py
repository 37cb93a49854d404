import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from msd_publisher.cli.views import layout, words
from msd_publisher.cli.views.layout import text

LINES = st.lists(st.text("ab  船é\u0301\x1b", max_size=30), max_size=4).map(
    lambda pieces: [span for piece in pieces for span in text(piece)]
)


def plain(line):
    return "".join(span.text for span in line)


@given(LINES, st.integers(2, 40))
def test_wrapping_fits_and_loses_only_spaces(line, room):
    wrapped = [plain(part) for part in layout.wrap(line, room)]
    assert max(map(cell_len, wrapped)) <= room
    assert "".join(wrapped).replace(" ", "") == plain(line).replace(" ", "")


@given(LINES, st.integers(1, 40))
def test_a_filled_cell_has_exactly_its_width(line, room):
    assert cell_len(plain(layout.fill(line, room))) == room


@pytest.mark.parametrize(("done", "bar"), [(0, "░░░░"), (1, "█░░░"), (99, "███░"), (100, "████")])
def test_a_bar_is_full_or_empty_only_when_that_is_true(done, bar):
    assert plain(layout.bar(done, 100, 4)) == bar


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
