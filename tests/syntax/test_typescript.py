import pytest

from tests.syntax.sketch import broken_prefixes, sketch

SHAPES = {
    "interface A extends B { c: string; d(): void }": (
        "class[interface](name:type(A) base:type(B) body:{field(target:label(c) type:type(string)) "
        "function(name:label(d) type:type(void))})"
    ),
    "type A = { b?: number }": "class[interface](name:type(A) body:{field(target:label(b) type:type(number))})",
    "abstract class A implements B { private c = 1; override d(e: E): void {} }": (
        "class[abstract](name:type(A) base:type(B) body:{field[private](target:label(c) value:1) "
        "function[override](name:label(d) parameter:parameter(target:e type:type(E)) type:type(void) body:{})})"
    ),
    "namespace A { enum B { C = 1 } }": (
        "namespace(name:A body:{class[enum](name:B body:{field(target:label(C) value:1)})})"
    ),
    "const a: A = b! as C": "assign[declaration](target:a type:type(A) value:cast(value:b type:type(C)))",
}


@pytest.mark.parametrize("code", SHAPES)
def test_shape(code):
    assert sketch("a.ts", code) == SHAPES[code]


@pytest.mark.parametrize("code", SHAPES)
def test_unfinished_code_gives_a_sound_tree(code):
    assert broken_prefixes("a.ts", code) == []
