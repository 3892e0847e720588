import pytest

from tests.syntax.sketch import broken_prefixes, sketch

SHAPES = {
    "struct A: B { fileprivate var c: Int { 1 }\n init(_ d: Int, e f: Int = 2) {} }": (
        "class(name:type(A) base:type(B) body:{function[private](name:c type:type(Int) "
        "body:{return[implicit](value:1)}) function[constructor](name:init parameter:parameter(target:d "
        "type:type(Int)) parameter:parameter[keyword](key:label(e) target:f type:type(Int) value:2) body:{})})"
    ),
    "guard let a = b, c else { return }": (
        "if(condition:unary[!](value:binary[&&](left:assign[declaration](target:a value:b) right:c)) "
        "body:{return(return)})"
    ),
    "let a = b + c.d(e: .f) * 2": (
        "assign[declaration](target:a value:binary[+](left:b right:binary[*](left:call(callee:member(object:c "
        "name:label(d)) argument:pair(key:label(e) value:label(f))) right:2)))"
    ),
    "let a = b && !c.d() || (e || f) && g": (
        "assign[declaration](target:a value:binary[||](left:binary[&&](left:b "
        "right:unary[!](value:call(callee:member(object:c name:label(d))))) "
        "right:binary[&&](left:binary[||](left:e right:f) right:g)))"
    ),
    "do { try a() } catch let e as E {} catch { throw b }": (
        "try(body:{call(callee:a)} handler(target:e type:type(E) body:{}) handler(body:{raise(value:b)}))"
    ),
    "switch a { case .b(let c) where c: d[c] = nil\n default: fatalError() }": (
        "switch(value:a case(pattern:other(label(b) c) condition:c body:{assign(target:index(object:d key:c) "
        "value:null(nil))}) case[default](body:{raise(fatalError())}))"
    ),
    "if let a: B = c {} else { d() }": (
        "if(condition:assign[declaration](target:a type:type(B) value:c) body:{} else:{call(callee:d)})"
    ),
    "func f() { defer { a() } }": ("function(name:f body:{defer(body:{call(callee:a)})})"),
    'it("a") { b in b! }': (
        'call(callee:it argument:string("a") argument:function[implicit test](parameter:parameter(target:b) '
        "body:{return[implicit](value:unary[!!](value:b))}))"
    ),
}


@pytest.mark.parametrize("code", SHAPES)
def test_shape(code):
    assert sketch("a.swift", code) == SHAPES[code]


@pytest.mark.parametrize("code", SHAPES)
def test_unfinished_code_gives_a_sound_tree(code):
    assert broken_prefixes("a.swift", code) == []
