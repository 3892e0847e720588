import pytest

from slopscan.syntax.kinds import Kind
from slopscan.syntax.queries import same_code
from tests.syntax.sketch import broken_prefixes, parsed, sketch

SHAPES = {
    "def f(a, b = 1, *c, d:) = a": (
        "function[implicit](name:f parameter:parameter(target:a) parameter:parameter(target:b value:1) "
        "parameter:parameter[variadic](target:c) parameter:parameter[keyword](target:d) "
        "body:{return[implicit](value:a)})"
    ),
    "def initialize\nend": "function[constructor](name:initialize body:{})",
    "def f\n  a\nrescue A, B => e\n  raise\nrescue\n  1\nensure\n  b\nend": (
        "function(name:f body:{try(body:{return[implicit](value:a)} handler(type:A type:B target:e "
        "body:{raise(raise)}) handler(body:{return[implicit](value:1)}) finally:{b})})"
    ),
    "class A < B\n  X = 1\n  private\n  def f; end\nend": (
        "class(name:A base:B body:{field(target:X value:1) private function[private](name:f body:{})})"
    ),
    "class A\n  class << self\n    def f; end\n  end\nend": "class(name:A body:{function[static](name:f body:{})})",
    "module A\n  class B; end\nend": "namespace(name:A body:{class(name:B body:{})})",
    "if a then b elsif c then d else e end": "if(condition:a body:{b} else:if(condition:c body:{d} else:{e}))",
    "return unless a": "if(body:{return(return)} condition:unary[!](value:a))",
    "until a do next end": "loop(condition:unary[!](value:a) body:{continue(next)})",
    "case a\nwhen 1, 2 then b\nelse c\nend": (
        "switch(value:a case(pattern:1 pattern:2 body:{b}) case[default](body:{c}))"
    ),
    "a rescue nil": "try(body:{a} handler(body:{null(nil)}))",
    "a.b.c(k: 1) { |x| x }": (
        "call(callee:member(object:member(object:a name:label(b)) name:label(c)) argument:pair(key:label(k) value:1) "
        "argument:function[implicit](parameter:parameter(target:x) body:{return[implicit](value:x)}))"
    ),
    "@a = b.c": (
        "assign(target:member(object:self(@) name:label(a)) value:call(callee:member(object:b name:label(c))))"
    ),
    "a.b = c[1]": "assign(target:member(object:a name:label(b)) value:index(object:c key:1))",
    'raise A, "no #{b}"': "raise(value:call(callee:A argument:string(b)))",
    "f(<<~T, 1)\n  a #{b}\nT\ng": "call(callee:f argument:string(b) argument:1); g",
    'require "a"': 'import(string("a"))',
    'describe A do\n  it "b" do\n    c\n  end\nend': (
        'call(callee:describe argument:A argument:function[suite](body:{call(callee:it argument:string("b") '
        "argument:function[test](body:{c}))}))"
    ),
}


@pytest.mark.parametrize("code", SHAPES)
def test_shape(code):
    assert sketch("a.rb", code) == SHAPES[code]


@pytest.mark.parametrize("code", SHAPES)
def test_unfinished_code_gives_a_sound_tree(code):
    assert broken_prefixes("a.rb", code) == []


def test_a_handler_spans_the_comment_that_is_all_it_holds():
    unit = parsed("a.rb", "def f\n  a\nrescue\n  # why\nend")
    assert unit.comments[0].parent.kind is Kind.HANDLER


def test_heredocs_under_one_tag_differ_by_their_text():
    first, second = parsed("a.rb", "f(<<~T, <<~T)\n  a\nT\n  b\nT\n").nodes(Kind.STRING)
    assert not same_code(first, second)
