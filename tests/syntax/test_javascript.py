import pytest

from tests.syntax.sketch import broken_prefixes, sketch

SHAPES = {
    "export function f(a = 1, ...b) {}\nconst g = () => 1": (
        "function(name:f parameter:parameter(target:a value:1) parameter:parameter[variadic](target:b) body:{}); "
        "assign[declaration private](target:g value:function[implicit private](body:{return[implicit](value:1)}))"
    ),
    "class A extends B { #c = 1; constructor() { this.d++ } }": (
        "class(name:A base:B body:{field[private](target:label(#c) value:1) "
        "function[constructor](name:label(constructor) body:{assign(target:member(object:self(this) "
        "name:label(d)))})})"
    ),
    "const { a } = b, c = { d, e: `${f}` }": (
        "assign[declaration](target:map(pair(key:label(a) value:a)) value:b); assign[declaration](target:c "
        "value:map(pair(key:label(d) value:d) pair(key:label(e) value:string(f))))"
    ),
    "for (const a of b) if (a) break; else if (c) continue": (
        "loop(target:a value:b body:{if(condition:a body:{break(break;)} else:if(condition:c "
        "body:{continue(continue)}))})"
    ),
    "switch (a) { case 1: b(); default: throw new E() }": (
        "switch(value:a case(pattern:1 body:{call(callee:b)}) case[default](body:{raise(value:call(callee:E))}))"
    ),
    "try { await a?.b() } catch (e) {} finally { c() }": (
        "try(body:{await(value:call(callee:member(object:a name:label(b))))} handler(target:e body:{}) "
        "finally:{call(callee:c)})"
    ),
    'describe("a", () => { it.only("b", () => {}) })': (
        'call(callee:describe argument:string("a") argument:function[suite](body:{call(callee:member(object:it '
        'name:label(only)) argument:string("b") argument:function[test](body:{}))}))'
    ),
    "const A = memo(() => <b c={d}>{e}</b>)": (
        "assign[declaration](target:A value:call(callee:memo argument:function[implicit "
        "wrapped](body:{return[implicit](value:markup(name:b argument:pair(key:label(c) value:d) e))})))"
    ),
}


@pytest.mark.parametrize("code", SHAPES)
def test_shape(code):
    assert sketch("a.js", code) == SHAPES[code]


@pytest.mark.parametrize("code", SHAPES)
def test_unfinished_code_gives_a_sound_tree(code):
    assert broken_prefixes("a.js", code) == []
