import pytest

from tests.syntax.sketch import broken_prefixes, sketch

SHAPES = {
    "class A(private val b: Int) : C {\n  val d get() = b\n}": (
        "class(name:A base:type(C) body:{field[private](target:b type:type(Int)) function(name:d "
        "body:{return[implicit](value:b)})})"
    ),
    "suspend fun A.f(vararg b: Int, c: Int = 1) = TODO()": (
        "function[async](receiver:parameter(type:type(A)) name:f parameter:parameter[variadic](target:b "
        "type:type(Int)) parameter:parameter(target:c type:type(Int) value:1) body:{raise(TODO())})"
    ),
    'a.b(c = "$d ${e}") { f -> f }': (
        "call(callee:member(object:a name:label(b)) argument:pair(key:label(c) value:string(d e)) "
        "argument:function[implicit](parameter:parameter(target:f) body:{return[implicit](value:f)}))"
    ),
    "val a = !b.c() && d !is E": (
        "assign[declaration](target:a value:binary[&&](left:unary[!](value:call(callee:member(object:b "
        "name:label(c)))) right:unary[!](value:binary[instanceof](left:d right:type(E)))))"
    ),
    "fun f() = try { a } catch (e: E) { null }": (
        "function(name:f body:{try(body:{return[implicit](value:a)} handler(target:e type:type(E) "
        "body:{return[implicit](value:null(null))}))})"
    ),
    "val a = when (b) { 1, 2 -> true\n else -> false }": (
        "assign[declaration](target:a value:switch(value:b case(pattern:1 pattern:2 body:{boolean(true)}) "
        "case[default](body:{boolean(false)})))"
    ),
    "for ((a, b) in c) if (a) break else continue": (
        "loop(target:list(target:a target:b) value:c body:{if(condition:a body:{break(break)} "
        "else:{continue(continue)})})"
    ),
    'test("a") { b() }': (
        'call(callee:test argument:string("a") argument:function[implicit '
        "test](body:{return[implicit](value:call(callee:b))}))"
    ),
}


@pytest.mark.parametrize("code", SHAPES)
def test_shape(code):
    assert sketch("a.kt", code) == SHAPES[code]


@pytest.mark.parametrize("code", SHAPES)
def test_unfinished_code_gives_a_sound_tree(code):
    assert broken_prefixes("a.kt", code) == []
