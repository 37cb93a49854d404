import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from msd_publisher.system import jsonc


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('{"a": "//", /* , */ "b": "/* */", // "c": 1\n}', {"a": "//", "b": "/* */"}),
        ('{"a": "\\",]", "b": [1, /* last */ ],}', {"a": '",]', "b": [1]}),
        ('// first\r{"a":\xa01}\r\x1a', {"a": 1}),
        ('{"a": "\xa0"}', {"a": "\xa0"}),
        ("/* nothing yet */\n", {}),
        ("{,}", {}),
    ],
)
def test_comments_last_commas_and_odd_blanks_are_read_only_outside_strings(text, value):
    assert jsonc.load(text) == value


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("fault", ['"a": }', '"a" 1}', '"a": "open', "/* open", '"a": 1,,}', "} {}"])
def test_a_fault_is_named_by_its_line(fault, line_end):
    with pytest.raises(ValueError, match=r"on line 3$"):
        jsonc.load(f"{{ /* one{line_end}two */{line_end}{fault}")


@pytest.mark.parametrize("piece", ["/* ", '\\"', "[", ", "])
def test_a_megabyte_of_openings_is_refused(piece):
    """A reader that scans again from each of them needs hours."""
    with pytest.raises(ValueError, match=r"on line 1|too deeply"):
        jsonc.load(piece * 500_000)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{}", '{\n  "new": 1\n}'),
        ('{"a":0}', '{"a":0, "new": 1}'),
        ('{\r\n\t"a": 0 // why\r\n}', '{\r\n\t"a": 0, // why\r\n\t"new": 1\r\n}'),
        ('{\n    "a": 0,\n}', '{\n    "a": 0,\n    "new": 1,\n}'),
        ("// why", '// why\n{\n  "new": 1\n}\n'),
    ],
)
def test_a_new_member_is_written_like_the_others(before, after):
    assert jsonc.append(before, [], 1, key="new") == after


def test_a_comment_does_not_swallow_what_followed_a_cut():
    assert jsonc.load(jsonc.cut("[1, // one\n2]", [1])) == [1]


def test_a_replaced_value_keeps_its_surroundings():
    assert jsonc.replace('{"a": [0, /* x */ 1 ]}', ["a", 1], "b") == '{"a": [0, /* x */ "b" ]}'


VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=4), lambda inner: st.lists(inner, max_size=3), max_leaves=5
)


@given(st.dictionaries(st.text(max_size=2), VALUES, max_size=4), VALUES, st.sampled_from([None, 2, "\t"]), st.data())
def test_appending_and_cutting_change_only_one_member(original, value, indent, data):
    text = jsonc.append(json.dumps({"top": original}, indent=indent), ["top"], value, key="added")
    expected = original | {"added": value}
    assert list(json.loads(text)["top"].items()) == list(expected.items())
    key = data.draw(st.sampled_from(list(expected)))
    del expected[key]
    assert json.loads(jsonc.cut(text, ["top", key])) == {"top": expected}
