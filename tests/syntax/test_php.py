import pytest

from tests.syntax.sketch import broken_prefixes, sketch

SHAPES = {
    "function f(int $a = 1, ...$b): A {}": (
        "function(name:f parameter:parameter(type:type(int) target:$a value:1) "
        "parameter:parameter[variadic](target:$b) type:A body:{})"
    ),
    "class A extends B implements C { private static int $a = 1, $b; }": (
        "class(name:A base:B base:C body:{field[declaration private static](type:type(int) target:a value:1) "
        "field[declaration private static](type:type(int) target:b)})"
    ),
    "class A { #[B] function __construct() {} }": (
        "class(name:A body:{function[constructor](decorator:decorator(B) name:__construct body:{})})"
    ),
    "class A { /** @test */ function b() {} }": "class(name:A body:{function[test](name:b body:{})})",
    "interface A { function f(); }": "class[interface](name:A body:{function(name:f)})",
    "if ($a) b(); elseif ($c) {} else {}": (
        "if(condition:$a body:{call(callee:b)} else:if(condition:$c body:{} else:{}))"
    ),
    "foreach ($a as $k => $v) continue;": "loop(value:$a target:list($k $v) body:{continue(continue;)})",
    "switch ($a) { case 1: case 2: break; default: b(); }": (
        "switch(value:$a case(pattern:1 pattern:2 body:{break(break;)}) case[default](body:{call(callee:b)}))"
    ),
    "match ($a) { 1, 2 => 3, default => throw new E() };": (
        "switch(value:$a case(pattern:1 pattern:2 body:{3}) case[default](body:{raise(value:call(callee:E))}))"
    ),
    "try {} catch (A | B $e) {} finally {}": "try(body:{} handler(type:A type:B target:$e body:{}) finally:{})",
    "$this->a?->b(k: 1);": (
        "call(callee:member(object:member(object:self($this) name:label(a)) name:label(b)) argument:pair(key:label(k)"
        " value:1))"
    ),
    "$a->$b = A::$c;": "assign(target:index(object:$a key:$b) value:member(object:A name:label(c)))",
    '$a = (int) $b . "x$c";': (
        "assign(target:$a value:binary[.](left:cast(type:type(int) value:$b) right:string($c)))"
    ),
    "$f = fn ($a) => $a ?: 1;": (
        "assign(target:$f value:function[implicit](parameter:parameter(target:$a) "
        "body:{return[implicit](value:binary[?:](left:$a right:1))}))"
    ),
    "echo \\A\\b(), 1;": "call(callee:echo argument:call(callee:member(object:A name:label(b))) argument:1)",
    "it('a', function () {});": "call(callee:it argument:string('a') argument:function[test](body:{}))",
}


@pytest.mark.parametrize("code", SHAPES)
def test_shape(code):
    assert sketch("a.php", f"<?php {code}") == SHAPES[code]


@pytest.mark.parametrize("code", SHAPES)
def test_unfinished_code_gives_a_sound_tree(code):
    assert broken_prefixes("a.php", f"<?php {code}") == []
