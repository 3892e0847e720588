import pytest

from tests.syntax.sketch import broken_prefixes, sketch

SHAPES = {
    "pub fn f(a: A) -> B { if a { b } else { c; } }": (
        "function(name:f parameter:parameter(target:a type:type(A)) type:type(B) body:{if(condition:a "
        "body:{return[implicit](value:b)} else:{c})})"
    ),
    "#[derive(B)]\nstruct A { pub b: C, d: E }": (
        "class[private](decorator:decorator(other(derive argument:other(type(B)))) name:type(A) "
        "body:{field(target:label(b) type:type(C)) field[private](target:label(d) type:type(E))})"
    ),
    "impl B for A<T> { fn f(&self) {} }": (
        "class[extension](base:type(B) name:type(A) body:{function[override](name:f "
        "receiver:parameter(target:self(self)) body:{})})"
    ),
    "fn f() { match a { B { c } if d => 1, _ => 2 }; }": (
        "function[private](name:f body:{switch(value:a case(pattern:other(type:type(B) pair(key:label(c) value:c)) "
        "condition:d body:{1}) case[default](pattern:_ body:{2}))})"
    ),
    "fn f() { let a = |b| C::d::<E>(b)?; }": (
        "function[private](name:f body:{assign[declaration](target:a "
        "value:function[implicit](parameter:parameter(target:b) "
        "body:{return[implicit](value:unary[?](value:call(callee:member(object:type(C) name:label(d)) "
        "argument:b)))}))})"
    ),
    'fn f() { g!(a.b + 1, c); panic!("d") }': (
        "function[private](name:f body:{call(callee:g argument:other(a label(b) 1) argument:c) "
        'raise(value:string("d"))})'
    ),
    "const A: B = B { c, d: None };": (
        "assign[declaration private](target:A type:type(B) value:map(type:type(B) pair(key:label(c) value:c) "
        "pair(key:label(d) value:null(None))))"
    ),
}


@pytest.mark.parametrize("code", SHAPES)
def test_shape(code):
    assert sketch("a.rs", code) == SHAPES[code]


@pytest.mark.parametrize("code", SHAPES)
def test_unfinished_code_gives_a_sound_tree(code):
    assert broken_prefixes("a.rs", code) == []
