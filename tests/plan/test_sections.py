from msd_publisher.plan.text.lines import scan
from msd_publisher.plan.text.sections import outside, sections, tables, under

LINES = scan("- a\n## Gaps\n- b\n### Gaps again\n- c\n## Tests\n- d\n").lines


def heads_gaps(line):
    return line.text.startswith("Gaps")


def texts(lines):
    return [line.text for line in lines]


def test_a_heading_has_its_subsections_under_it_once():
    assert texts(under(LINES, heads_gaps)) == ["b", "Gaps again", "c"]
    assert texts(outside(LINES, heads_gaps)) == ["a", "Tests", "d"]


def test_each_section_has_only_its_own_lines():
    found = [(section.heading.text, texts(section.lines)) for section in sections(LINES)]
    assert found == [("", ["a"]), ("Gaps", ["b"]), ("Gaps again", ["c"]), ("Tests", ["d"])]


def test_a_table_lasts_until_the_next_header_even_one_without_a_rule():
    first, second = tables(scan("## A\n| **No.** | B |\n|-|-|\n| 1 | *x* |\n\n| 2 |\n| Phase |\n| 3 |").lines)
    assert (first.heading, list(map(first.cells_of, first.rows))) == ("A", [[("no", "1"), ("b", "x")], [("no", "2")]])
    assert list(map(second.cells_of, second.rows)) == [[("phase", "3")]]
