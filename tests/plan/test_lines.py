import pytest

from msd_publisher.plan.text.lines import Line, scan


def kinds(text):
    return [(line.number, line.kind, line.text or line.cells) for line in scan(text).lines]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## A ##", Line("heading", 1, "A", level=2)),
        ("##A", Line("heading", 1, "A", level=2)),
        ("###### A", Line("heading", 1, "A", level=6)),
        ("A: b\n===", Line("heading", 1, "A: b", level=1)),
        ("> # A", Line("heading", 1, "A", level=1)),
        ("  12) [x] a", Line("bullet", 1, "a", level=2, box="x")),
        ("- [x](link)", Line("bullet", 1, "[x](link)")),
        ("\u200b-\xa0a", Line("bullet", 1, "a")),
        ("**a**", Line("field", 1, "**a**")),
        ("\r\r\nKey: a", Line("field", 2, "Key: a")),
        (r"| a \| b | c |", Line("row", 1, cells=("a | b", "c"))),
        ("| a | b |\n|:-|-:|", Line("header", 1, cells=("a", "b"))),
        ("<b>A</b>\n- b -> c", Line("bullet", 2, "b -> c")),
        ("<summary>\nA\nprose</b>", Line("summary", 2, "A")),
    ],
)
def test_each_kind_of_line(text, expected):
    assert scan(text).lines == [expected]


@pytest.mark.parametrize(
    "text", ["#12 is fixed", "####### A", "##", "A\n\n===", "A\n=b", "a | b", "a\n|-|-|", "a</summary>"]
)
def test_prose_gives_no_line(text):
    assert kinds(text) == []


def test_a_table_without_outer_bars_ends_at_a_gap_or_a_bullet():
    table = "a | b\n-|-\nc | d\ne | f\n"
    rows = [(1, "header", ("a", "b")), (3, "row", ("c", "d")), (4, "row", ("e", "f"))]
    assert kinds(table + "\ng | h") == rows
    assert kinds(table + "- g | h") == [*rows, (5, "bullet", "g | h")]


def test_tags_may_share_a_line():
    assert kinds("<DETAILS open><summary>A</summary>b</details>") == [
        (1, "open", ()),
        (1, "summary", "A"),
        (1, "close", ()),
    ]


@pytest.mark.parametrize(
    ("text", "visible"),
    [
        ("- a <!-- b --> c <!-- d --> e", [(1, "a  c  e")]),
        ("- a <!--> b", [(1, "a  b")]),
        ("- a <!-- b\n- c\nd --> - e\n- f", [(1, "a"), (3, "e"), (4, "f")]),
        ("- a `<!--` b\n- c -->", [(1, "a `<!--` b"), (2, "c -->")]),
        ("```\n- a\n``` b\n~~~\n```\n- c", [(6, "c")]),
        ("`a`\n~~b~~\n- c\n```\n~~~", [(3, "c")]),
        ("````md\n```\n- a\n````\n- b", [(5, "b")]),
        ("- a -->\n- b `c` <!-- d\n- e\n-->", [(1, "a -->"), (2, "b `c`")]),
        ("```a```\n- b\n```\n- c\n```", [(2, "b")]),
        ("~~~\n- a\n```\n- b\n```", [(2, "a")]),
    ],
)
def test_comments_and_fences_hide_only_themselves(text, visible):
    assert [(line.number, line.text) for line in scan(text).lines] == visible


@pytest.mark.parametrize(
    ("text", "conflict", "visible"),
    [
        ("- a\n<<<<<<< x\n- b\n||||||| y\n- c\n=======\n- d\n>>>>>>> z\n- e", 2, ["a", "b", "e"]),
        ("<<<<<<<\n- a\n=======\n- b\n>>>>>>>\n- c\n<<<<<<<\n- d\n=======\n- e\n>>>>>>>", 1, ["a", "c", "d"]),
        ("<<<<<<< x\n- a\n\n=======\n- b", 1, ["a", "b"]),
        ("<<<<<<< x\n- a\n>>>>>>> y", None, ["a"]),
    ],
)
def test_our_side_of_a_conflict_is_read(text, conflict, visible):
    document = scan(text)
    assert (document.conflict, [line.text for line in document.lines]) == (conflict, visible)


def test_only_the_start_of_a_long_line_counts():
    long = "a" * 5000
    heading, bullet, field, row = scan(f"# {long}\n- {long}\nKey: {long}\n|{long}" + "|b" * 100).lines
    assert max(len(heading.text), len(bullet.text), len(field.text), len(row.cells[0])) == 1000
    assert len(row.cells) == 41
