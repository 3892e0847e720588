import pytest

from tests.syntax.sketch import broken_prefixes, sketch

SHAPES = {
    "func (a A) f(b, c int, d ...E) error { return nil }": (
        "function[private](receiver:parameter(target:a type:type(A)) name:label(f) parameter:parameter(target:b "
        "type:type(int)) parameter:parameter(target:c type:type(int)) parameter:parameter[variadic](target:d "
        "type:type(E)) type:type(error) body:{return(value:null(nil))})"
    ),
    "type A struct { B; c, D int }": (
        "class(name:type(A) base:type(B) body:{field(target:label(c) type:type(int)) field(target:label(D) "
        "type:type(int))})"
    ),
    "type a interface { B() }": "class[interface private](name:type(a) body:{function(name:label(B))})",
    "func F() { if a, e := b(); e != nil { panic(e) } else { defer a.c() } }": (
        "function(name:F body:{if(setup:assign[declaration](target:a target:e value:call(callee:b)) "
        "condition:binary[!=](left:e right:null(nil)) body:{raise(value:e)} else:{defer(call(callee:member(object:a "
        "name:label(c))))})})"
    ),
    "func F() { for k, v := range a { v++ }; for b {} }": (
        "function(name:F body:{loop(target:k target:v value:a body:{assign(target:v)}) loop(condition:b body:{})})"
    ),
    "func F() { switch a { case 1, 2: b(); default: } }": (
        "function(name:F body:{switch(value:a case(pattern:1 pattern:2 body:{call(callee:b)}) case[default](body:{}))})"
    ),
    "var a, B = C{d: 1}, []int{2}": (
        "assign[declaration private](target:a target:B value:map(type:type(C) pair(key:label(d) value:1)) "
        "value:list(type:other(type(int)) 2))"
    ),
}


@pytest.mark.parametrize("code", SHAPES)
def test_shape(code):
    assert sketch("a.go", code) == SHAPES[code]


@pytest.mark.parametrize("code", SHAPES)
def test_unfinished_code_gives_a_sound_tree(code):
    assert broken_prefixes("a.go", code) == []
