import pytest

from tests.syntax.sketch import broken_prefixes, sketch

SHAPES = {
    "local function f(a, ...) return a end": (
        "function[private](name:f parameter:parameter(target:a) parameter:parameter[variadic](target:...) "
        "body:{return(value:a)})"
    ),
    "function M.f() end": "function(object:M name:f body:{})",
    "function M:f() self.a = 1 end": (
        "function(receiver:parameter(type:M) name:f body:{assign(target:member(object:self(self) name:label(a)) "
        "value:1)})"
    ),
    'local a, b = require("a"), nil': (
        'assign[declaration](target:a target:b value:import(string("a")) value:null(nil))'
    ),
    "if not a then b() elseif c ~= 1 then else d() end": (
        "if(condition:unary[!](value:a) body:{call(callee:b)} else:if(condition:binary[!=](left:c right:1) body:{} "
        "else:{call(callee:d)}))"
    ),
    "for k, v in pairs(t) do break end": (
        "loop(target:k target:v value:call(callee:pairs argument:t) body:{break(break)})"
    ),
    "for i = 1, n do end": "loop(target:i value:other(1 n) body:{})",
    "repeat until a": "loop(condition:unary[!](value:a) body:{})",
    "t = { a = 1, [b] = { 2 } }": "assign(target:t value:map(pair(key:label(a) value:1) pair(key:b value:list(2))))",
    'error("a", level)': 'raise(value:string("a") argument:level)',
    'a:b "c"': 'call(callee:member(object:a name:label(b)) argument:string("c"))',
    'describe("a", function() it("b", function() end) end)': (
        'call(callee:describe argument:string("a") argument:function[suite](body:{call(callee:it argument:string("b")'
        " argument:function[test](body:{}))}))"
    ),
}


@pytest.mark.parametrize("code", SHAPES)
def test_shape(code):
    assert sketch("a.lua", code) == SHAPES[code]


@pytest.mark.parametrize("code", SHAPES)
def test_unfinished_code_gives_a_sound_tree(code):
    assert broken_prefixes("a.lua", code) == []
