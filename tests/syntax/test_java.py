import pytest

from tests.syntax.sketch import broken_prefixes, sketch

SHAPES = {
    "class A extends B { private int c = 1, d; @E A(int... f) {} }": (
        "class(name:A base:type(B) body:{field[declaration private](type:type(int) target:c value:1) "
        "field[declaration private](type:type(int) target:d) function[constructor](decorator:decorator(name:E) name:A"
        " parameter:parameter[variadic](type:type(int) target:f) body:{})})"
    ),
    "record A(int b) { static C d; }": (
        "class(name:A body:{field(type:type(int) target:b) field[declaration static](type:type(C) target:d)})"
    ),
    "for (A a : b) if (a instanceof C) break; else d++;": (
        "loop(type:type(A) target:a value:b body:{if(condition:binary[instanceof](left:a right:type(C)) "
        "body:{break(break;)} else:{assign(target:d)})})"
    ),
    "try (A a = b()) {} catch (C | D e) { throw e; } finally {}": (
        "try(setup:assign[declaration](type:type(A) target:a value:call(callee:b)) body:{} handler(type:type(C) "
        "type:type(D) target:e body:{raise(value:e)}) finally:{})"
    ),
    "switch (a) { case 1: b(); break; default: c(); }": (
        "switch(value:a case(pattern:1 body:{call(callee:b) break(break;)}) case[default](body:{call(callee:c)}))"
    ),
    "A a = new B<C>(d) { void e() {} };": (
        "assign[declaration](type:type(A) target:a value:call(callee:type(B) argument:d class(base:type(B) "
        "body:{function(type:type(void) name:e body:{})})))"
    ),
    "a.b(c -> c, D::e);": (
        "call(callee:member(object:a name:label(b)) argument:function[implicit](parameter:parameter(target:c) "
        "body:{return[implicit](value:c)}) argument:member(object:D name:label(e)))"
    ),
}


@pytest.mark.parametrize("code", SHAPES)
def test_shape(code):
    assert sketch("a.java", code) == SHAPES[code]


@pytest.mark.parametrize("code", SHAPES)
def test_unfinished_code_gives_a_sound_tree(code):
    assert broken_prefixes("a.java", code) == []
