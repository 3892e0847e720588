from slopscan.findings import Location
from slopscan.report.html.comparison import compare
from slopscan.report.html.excerpts import excerpt, listing


def compared(left, right):
    return compare(*(listing(Location("a.py", 1, len(side)), side, 150) for side in (left, right)))


def numbers(rows):
    return [tuple(line and line.number for line in row) for row in rows]


def marks(line):
    return [piece.text for piece in line.pieces if piece.style == "differs"]


def test_renamed_lines_are_paired_around_an_added_one():
    rows = compared(["a = f(b)", "log.note()", "return a + 1"], ["x = f(y)", "return x + 1"])
    assert numbers(rows) == [(1, 1), (2, None), (3, 2)]
    assert [marks(line) for line in rows[0]] == [["a", "b"], ["x", "y"]]


def test_an_edited_line_is_paired_with_the_one_most_like_it():
    rows = compared(["say('Pulled and merged it')"], ["# Tell the user", "say('Pushed it')"])
    assert numbers(rows) == [(None, 1), (1, 2)]
    assert [marks(line) for line in rows[1]] == [["Pulled and merged"], ["Pushed"]]


def test_swapped_lines_all_appear_once_and_in_order():
    rows = compared(["send(mail, now)", "total = price * 2"], ["total = price * 2 + tax", "send(mail, now, 3)"])
    assert [[number for number in side if number] for side in zip(*numbers(rows), strict=True)] == [[1, 2], [1, 2]]


def test_indentation_is_no_difference():
    rows = compared(["if a:", "  go()"], ["if a:", "\tgo()"])
    assert [line.style for row in rows for line in row] == [""] * 4


def test_an_excerpt_is_bounded_in_both_directions():
    lines = excerpt(Location("a.unknown", 5, 90), ["x" * 1000] * 100)
    assert [line.number for line in lines] == list(range(3, 17))
    assert {len(line.text) for line in lines} == {241}


def test_a_file_that_is_gone_has_no_excerpt():
    assert excerpt(Location("a.py", 5, 9), []) == []
