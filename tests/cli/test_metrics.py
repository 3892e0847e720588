import inspect
import json
import math
import tarfile

import pytest

from corpus.radon_check import both_complexities
from slopscan.density.complexity import complexities
from slopscan.syntax.languages import language_of
from slopscan.syntax.unit import Unit
from tests.samples import parser

SAME_FUNCTION = {
    "a.py": """def f(a):
    for x in a:
        if x and a:
            g()
        elif x:
            while a: g()
        else:
            g()
""",
    "a.ts": "function f(a) { for (const x of a) { if (x && a) g(); else if (x) { while (a) g() } else g() } }",
    "a.go": "package p\n"
    "func f(a T) { for x := range a { if x && a { g() } else if x { for a { g() } } else { g() } } }\n",
    "a.rs": "fn f(a: T) { for x in a { if x && a { g() } else if x { while a { g() } } else { g() } } }",
    "a.java": "class A { void f(T a) { for (T x : a) { if (x && a) g(); else if (x) { while (a) g(); } else g(); } } }",
}


@pytest.mark.parametrize("path", SAME_FUNCTION)
def test_one_function_measures_the_same_in_every_language(path):
    (measured,) = complexities(Unit(path, SAME_FUNCTION[path], language_of(path)))
    assert (measured.cyclomatic, measured.cognitive, measured.nesting) == (6, 9, 3)


@pytest.mark.parametrize("module", [tarfile, inspect])
def test_cyclomatic_complexity_agrees_with_radon(module):
    figures = both_complexities(Unit("a.py", inspect.getsource(module), language_of("a.py")))
    assert len(figures) > 100
    assert {line: pair for line, pair in figures.items() if pair[0] != pair[1]} == {}


def test_erosion_and_verbosity(repo, cli):
    branchy = "def f(a):\n" + "".join(f"    if a == {n}: go{n}()\n" for n in range(15))
    repo.write({"a.py": "# A note.\n\n" + branchy, "b.py": parser(), "c.py": parser("cents")})
    report = json.loads(cli("metrics", "--format", "json").out)
    eroded, rest = 16 * math.sqrt(16), 2 * 2 * math.sqrt(9)
    assert report["erosion"] == round(eroded / (eroded + rest), 4)
    assert report["verbosity"] == report["duplication"] == round(18 / 34, 4)
    assert report["files"][0]["functions"][0]["halstead_volume"] > 0
    assert 0 < report["files"][0]["maintainability"] < 100


def test_tables_name_files_and_functions(repo, cli):
    repo.write({"[red].py": parser()})
    assert "[red].py:1 parse_amount" in cli("metrics").out
