import pytest

from msd_publisher.plan.folders.reports import Report
from msd_publisher.plan.text.front_matter import read_front_matter
from msd_publisher.plan.text.lines import scan


def read(text):
    front = read_front_matter(f"---\n{text}\n---")
    return {key: front.value(key) for key in front}, front.bad_lines()


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("A: 5.10\nb: 'x'\nc: \"y\"\nd:", {"a": "5.10", "b": "x", "c": "y", "d": ""}),
        ("# note\na: x", {"a": "x"}),
        ("  a: x\n  b: y", {"a": "x", "b": "y"}),
        ("a:\n  B: x\n  c:\n    d: y", {"a": {"b": "x", "c": {"d": "y"}}}),
        ("a: {b: x, c: [y], d: {e: z}, F: w}", {"a": {"b": "x", "c": ["y"], "d": {"e": "z"}, "f": "w"}}),
        ("a: {b: *x, c: y}", {"a": {"b": "", "c": "y"}}),
        ("a:\n- b: x\nc: y", {"a": [{"b": "x"}], "c": "y"}),
        ("a: 'it''s\n  here'", {"a": "it's here"}),
        ("a: x: y", {"a": "x: y"}),
    ],
)
def test_values_stay_text(text, values):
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
    assert list(scan(text).front_matter) == []


def test_front_matter_may_follow_blank_lines_and_end_with_dots():
    document = scan("\n---\na: x\n...\nb: y")
    assert (document.front_matter.line("a"), [line.text for line in document.lines]) == (3, ["b: y"])


@pytest.mark.parametrize(
    "entry",
    ["status: >-\n  gaps_found", "status: |\n  gaps_found", "status:\n  gaps_found", "status: gaps_found # two"],
)
def test_a_reports_status_is_yaml(entry):
    assert Report(f"---\n{entry}\n---").says("gaps found")


def test_endless_nesting_is_a_bad_entry():
    assert read("a: " + "[" * 100_000 + "\nb: x")[1] == [2]


@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("```yaml\n---\nwave: 2\n---\n```\n# Plan\n", 5),
        ("---\n```yaml\nwave: 2\n```\n---\n# Plan\n", 5),
        ("```markdown\n---\nwave: 2\n---\n# Plan\n```\n", 4),
        ("---\nwave: 2\n---\n```\nan example\n```\n", 3),
    ],
)
def test_a_code_fence_from_a_chat_does_not_hide_it(text, end):
    front = read_front_matter(text)
    assert (front.text("wave"), front.end, front.bad_lines()) == ("2", end, [])
