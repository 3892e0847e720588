import pytest

from tests.syntax.sketch import broken_prefixes, sketch

SHAPES = {
    "const a = 1, _b = 2;": "assign[declaration](target:a value:1); assign[declaration private](target:_b value:2)",
    "Future<int> f(a, {int b = 1}) async => await a;": (
        "function[async implicit](type:other(type(Future) other(type(int))) name:f parameter:parameter(target:a) "
        "parameter:parameter[keyword](type:type(int) target:b value:1) body:{return[implicit](value:await(value:a))})"
    ),
    "abstract class A extends B with C { final int _a; @override void f(); }": (
        "class[abstract](name:A base:type(B) base:type(C) body:{field[declaration private](type:type(int) target:_a) "
        "function(decorator:decorator(name:override) type:type(void) name:f)})"
    ),
    "class A { A.b(this.c); }": (
        "class(name:A body:{function[constructor](A name:b parameter:parameter(target:member(object:self(this) "
        "name:label(c))))})"
    ),
    "f() { a.b(k: 1)[2]!.c += 3; }": (
        "function(name:f body:{assign(target:member(object:index(object:call(callee:member(object:a name:label(b)) "
        "argument:pair(key:label(k) value:1)) key:2) name:label(c)) value:3)})"
    ),
    "f() { if (a.b && !c) d(); else if (e) {} }": (
        "function(name:f body:{if(condition:binary[&&](left:member(object:a name:label(b)) right:unary[!](value:c)) "
        "body:{call(callee:d)} else:if(condition:e body:{}))})"
    ),
    "f() { for (final a in b.c) {} }": (
        "function(name:f body:{loop(target:a value:member(object:b name:label(c)) body:{})})"
    ),
    "f() { switch (a) { case 1 when b: c(); case 2: default: break; } }": (
        "function(name:f body:{switch(value:a case(pattern:1 condition:b body:{call(callee:c)}) "
        "case[default](pattern:2 body:{break(break;)}))})"
    ),
    "f() { try {} on A catch (e) { rethrow; } catch (_) {} finally {} }": (
        "function(name:f body:{try(body:{} handler(type:type(A) target:e body:{raise(rethrow)}) handler(target:_ "
        "body:{}) finally:{})})"
    ),
    "f() => a.b ? c as D : 'x$e';": (
        "function[implicit](name:f body:{return[implicit](value:ternary(condition:member(object:a name:label(b)) "
        "body:cast(value:c type:type(D)) else:string(e)))})"
    ),
    "f() { assert(a is B, 'c'); }": (
        "function(name:f body:{assert(condition:binary[instanceof](left:a right:type(B)) value:string('c'))})"
    ),
    "main() { group('a', () { test('b', () {}); }); }": (
        "function(name:main body:{call(callee:group argument:string('a') "
        "argument:function[suite](body:{call(callee:test argument:string('b') argument:function[test](body:{}))}))})"
    ),
}


@pytest.mark.parametrize("code", SHAPES)
def test_shape(code):
    assert sketch("a.dart", code) == SHAPES[code]


@pytest.mark.parametrize("code", SHAPES)
def test_unfinished_code_gives_a_sound_tree(code):
    assert broken_prefixes("a.dart", code) == []
