import pytest

from tests.syntax.sketch import broken_prefixes, sketch

SHAPES = {
    "case class A(b: Int*) extends C { private val d = 1 }": (
        "class(name:A base:type(C) body:{field[variadic](target:b type:other(type:type(Int))) field[declaration "
        "private](target:d value:1)})"
    ),
    "trait A { def f(b: Int = 1): Int = ??? }": (
        "class[interface](name:A body:{function(name:f parameter:parameter(target:b type:type(Int) value:1) "
        "type:type(Int) body:{raise(???)})})"
    ),
    'def f = if (a) 1 else throw new E(s"$b")': (
        "function(name:f body:{if(condition:a body:{return[implicit](value:1)} "
        "else:{raise(value:call(callee:type(E) argument:string(b)))})})"
    ),
    "a.b[T](c = 1) { d => d }": (
        "call(callee:member(object:a name:label(b)) type:other(type(T)) argument:pair(key:label(c) value:1) "
        "argument:function[implicit](parameter:parameter(target:d) body:{return[implicit](value:d)}))"
    ),
    "try a catch { case NonFatal(e) => b\n case _: E => } finally c": (
        "try(body:{a} handler(target:e body:{b}) handler(type:type(E) body:{}) finally:{c})"
    ),
    "a match { case B(c) if c => d += 1\n case _ => }": (
        "switch(value:a case(pattern:other(type:type(B) c) condition:c body:{assign(target:d value:1)}) "
        "case[default](pattern:label(_) body:{}))"
    ),
    "for (a <- b; if a) yield a": ("comprehension(clause(target:a value:b) clause(condition:a) value:a)"),
    '"a" should "b" in { assert(c == d) }': (
        'call(callee:member(object:call(callee:member(object:string("a") name:label(should)) '
        'argument:string("b")) name:label(in)) argument:string("b") argument:function[implicit '
        "test](body:{return[implicit](value:assert(condition:binary[==](left:c right:d)))}))"
    ),
}


@pytest.mark.parametrize("code", SHAPES)
def test_shape(code):
    assert sketch("a.scala", code) == SHAPES[code]


@pytest.mark.parametrize("code", SHAPES)
def test_unfinished_code_gives_a_sound_tree(code):
    assert broken_prefixes("a.scala", code) == []
