import pytest

from msd_publisher.plan import front_matter
from msd_publisher.plan.lines import scan


def read(text):
    values, bad_lines = front_matter.read(scan(f"---\n{text}\n---").front_matter)
    return {key: value for key, (_, value) in values.items()}, bad_lines


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("A: 5.10\nb: 'x'\nc: \"y\"\nd:", {"a": "5.10", "b": "x", "c": "y", "d": ""}),
        ("# note\na: x", {"a": "x"}),
        ("  a: x\n  b: y", {"a": "x", "b": "y"}),
        ("a:\n  B: x\n  c:\n    d: y", {"a": "", "a.b": "x", "a.c": ""}),
        ("a: {b: x, c: [y], d: {e: z}, F: w}", {"a.b": "x", "a.f": "w"}),
        ("a: {b: *x, c: y}", {"a.c": "y"}),
        ("a:\n- b: x\nc: y", {"a": "", "c": "y"}),
        ("a: 'it''s\n  here'", {"a": "it's here"}),
        ("a: x: y", {"a": "x: y"}),
    ],
)
def test_values_are_text_two_levels_deep(text, values):
    assert read(text) == (values, [])


@pytest.mark.parametrize(
    ("entry", "values"),
    [('b: "x "y" z"', {"b": 'x "y" z'}), ("b: x\n  c: y", {"b": "x"}), ("just words", {})],
)
def test_a_bad_entry_costs_only_itself(entry, values):
    assert read(f"a: 1\n{entry}\nz: 2") == ({"a": "1", **values, "z": "2"}, [3])


@pytest.mark.parametrize(
    "text", ["---\nA rule, then prose\n---", "---\na: x\n## Heading\n---", "a: x\n---", "---\na: x"]
)
def test_what_is_no_front_matter(text):
    assert scan(text).front_matter == []


def test_front_matter_may_follow_blank_lines_and_end_with_dots():
    document = scan("\n---\na: x\n...\nb: y")
    assert (document.front_matter, [line.text for line in document.lines]) == ([(3, "a: x")], ["b: y"])
