import pytest

from tests.syntax.sketch import broken_prefixes, parsed, sketch

SHAPES = {
    "defp f(a, b \\\\ 1) when a, do: b": (
        "function[private](name:f parameter:parameter(target:a) parameter:parameter(target:b value:1) condition:a "
        "body:{return[implicit](value:b)})"
    ),
    "def f do\n  a\nrescue\n  e in [A, B] -> raise C, e\n  _ -> 1\nafter\n  b\nend": (
        "function(name:f body:{try(body:{return[implicit](value:a)} handler(target:e type:type(A) type:type(B) "
        "body:{raise(value:call(callee:type(C) argument:e))}) handler(target:_ body:{return[implicit](value:1)}) "
        "finally:{b})})"
    ),
    'defmodule A do\n  @impl true\n  @doc "b"\n  @spec f :: c\n  def f, do: @d\nend': (
        "namespace(name:type(A) body:{other(@spec f :: c) function[override](decorator:decorator(impl boolean(true)) "
        "name:f body:{return[implicit](value:member(object:self(@) name:label(d)))})})"
    ),
    "defmodule A do\n  def f(1), do: 2\n  def f(_), do: 3\n  def f, do: 4\nend": (
        "namespace(name:type(A) body:{function[override](name:f parameter:parameter(target:1) "
        "body:{return[implicit](value:2)}) function[override](name:f parameter:parameter(target:_) "
        "body:{return[implicit](value:3)}) function(name:f body:{return[implicit](value:4)})})"
    ),
    "defprotocol A do\n  def f(a)\nend": (
        "class[interface](name:type(A) body:{function(name:f parameter:parameter(target:a))})"
    ),
    "unless a, do: b, else: c": "if(condition:unary[!](value:a) body:{b} else:{c})",
    "case a do\n  {:ok, b} when b -> 1\n  _ -> 2\nend": (
        "switch(value:a case(pattern:list(string(:ok) b) condition:b body:{1}) case[default](pattern:_ body:{2}))"
    ),
    "cond do\n  a -> 1\n  true -> 2\nend": (
        "switch(case(condition:a body:{1}) case[default](condition:boolean(true) body:{2}))"
    ),
    "for a <- b, c, do: a": "loop(target:a value:b setup:c body:{a})",
    "with a <- b do\n  a\nelse\n  _ -> 1\nend": (
        "with(setup:assign(target:a value:b) body:{a} else:{switch(case[default](pattern:_ body:{1}))})"
    ),
    'a = B.c(d.e, k: "#{f}")': (
        "assign(target:a value:call(callee:member(object:type(B) name:label(c)) argument:member(object:d "
        "name:label(e)) argument:pair(key:label(k) value:string(f))))"
    ),
    "fn a -> a[1] end": (
        "function[implicit](parameter:parameter(target:a) body:{return[implicit](value:index(object:a key:1))})"
    ),
    "alias A.B": "import(type(A.B))",
    'test "a", %{b: b} do\n  refute b\nend': (
        'call(callee:test argument:string("a") '
        "argument:function[test](parameter:parameter(target:map(pair(key:label(b) value:b))) "
        "body:{assert(condition:unary[!](value:b))}))"
    ),
}


@pytest.mark.parametrize("code", SHAPES)
def test_shape(code):
    assert sketch("a.ex", code) == SHAPES[code]


@pytest.mark.parametrize("code", SHAPES)
def test_unfinished_code_gives_a_sound_tree(code):
    assert broken_prefixes("a.ex", code) == []


def test_doc_attributes_are_docstrings():
    unit = parsed("a.ex", 'defmodule A do\n  @moduledoc "Of A."\n  @doc ~S"Of f."\n  def f, do: 1\nend')
    assert [comment.text for comment in unit.comments] == ["Of A.", "Of f."]
    assert unit.doc(unit.functions[0]).text == "Of f."
