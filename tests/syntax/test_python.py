import pytest

from tests.syntax.sketch import broken_prefixes, sketch

SHAPES = {
    'class _A(B):\n    """Doc."""\n    c: int = 1\n    def __init__(self): ...': (
        "class[private](name:_A base:B body:{field(target:c type:int value:1) function[constructor](name:__init__ "
        "receiver:parameter(target:self(self)) body:{noop(...)})})"
    ),
    "@d\nasync def f(a, b=1, *c, e, **g): await h(i=a)": (
        "function[async](decorator:decorator(d) name:f parameter:parameter(target:a) parameter:parameter(target:b "
        "value:1) parameter:parameter[variadic](target:c) parameter:parameter[keyword](target:e) "
        "parameter:parameter[keyword variadic](target:g) body:{await(value:call(callee:h argument:pair(key:label(i) "
        "value:a)))})"
    ),
    "if a and not b: pass\nelif c: d()\nelse: raise E": (
        "if(condition:binary[&&](left:a right:unary[!](value:b)) body:{noop(pass)} else:if(condition:c "
        "body:{call(callee:d)} else:{raise(value:E)}))"
    ),
    "try: a()\nexcept (B, C) as e: pass\nfinally: d()": (
        "try(body:{call(callee:a)} handler(type:B type:C target:e body:{noop(pass)}) finally:{call(callee:d)})"
    ),
    "with a() as b: c = [d for d in b if d]": (
        "with(value:call(callee:a) target:b body:{assign(target:c value:comprehension(value:d clause(target:d "
        "value:b) clause(condition:d)))})"
    ),
    "match a:\n    case 1 if b: pass\n    case _: pass": (
        "switch(value:a case(pattern:other(1) condition:b body:{noop(pass)}) case[default](pattern:other(_) "
        "body:{noop(pass)}))"
    ),
    'f = lambda a: "b" f"{a}" if a else None': (
        "assign(target:f value:function[implicit](parameter:parameter(target:a) "
        "body:{return[implicit](value:ternary(body:string(a) condition:a else:null(None)))}))"
    ),
    "def f():\n    global a\n    a += b[0]": (
        "function(name:f body:{other(label(a)) assign(target:a value:index(object:b key:0))})"
    ),
}


@pytest.mark.parametrize("code", SHAPES)
def test_shape(code):
    assert sketch("a.py", code) == SHAPES[code]


@pytest.mark.parametrize("code", SHAPES)
def test_unfinished_code_gives_a_sound_tree(code):
    assert broken_prefixes("a.py", code) == []
