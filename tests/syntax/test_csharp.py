import pytest

from tests.syntax.sketch import broken_prefixes, sketch

SHAPES = {
    "class A : B { int C => 1; public int D { get; set; } }": (
        "class(name:A base:B body:{function[implicit private](type:type(int) name:C "
        "body:{return[implicit](value:1)}) field(type:type(int) target:D)})"
    ),
    "record A(int B);": ("class(name:A body:{field(type:type(int) target:B)})"),
    "class A { [Fact] public async void F(int a = 1, params T b) => G(); }": (
        "class(name:A body:{function[async](decorator:decorator(name:Fact) type:type(void) name:F "
        "parameter:parameter(type:type(int) target:a value:1) parameter:parameter[variadic](type:type(T) "
        "target:b) body:{call(callee:G)})})"
    ),
    "a?.B.C<T>(this, d: 1);": (
        "call(callee:member(object:member(object:a name:label(B)) name:label(C) type:other(type:type(T))) "
        "argument:self(this) argument:pair(key:label(d) value:1))"
    ),
    "var a = new B { C = this };": (
        "assign[declaration](type:type(var) target:a value:call(callee:B argument:map(pair(key:label(C) "
        "value:self(this)))))"
    ),
    "if (a is not null && b is not C) {}": (
        "if(condition:binary[&&](left:binary[!=](left:a right:null(null)) "
        "right:unary[!](value:binary[instanceof](left:b right:C))) body:{})"
    ),
    "try {} catch (E e) when (a) {} catch {} finally {}": (
        "try(body:{} handler(type:type(E) target:e condition:a body:{}) handler(body:{}) finally:{})"
    ),
    "a = b switch { 1 when c => 2, _ => throw d };": (
        "assign(target:a value:switch(value:b case(pattern:1 condition:c body:{2}) case[default](pattern:label(_)"
        " body:{raise(value:d)})))"
    ),
    "using (var a = b) foreach (var c in a) c++;": (
        "with(setup:assign[declaration](type:type(var) target:a value:b) body:{loop(type:type(var) target:c "
        "value:a body:{assign(target:c)})})"
    ),
    "void F() {\n#if A\nreturn;\n#else\nG();\n#endif\n}": (
        "function(type:type(void) name:F body:{other({return(return;)} {call(callee:G)})})"
    ),
    "#if A\nint F(int a) {\n#else\nint F() {\n#endif\n}": (
        "function(type:type(int) name:F parameter:parameter(type:type(int) target:a) body:{})"
    ),
}


@pytest.mark.parametrize("code", SHAPES)
def test_shape(code):
    assert sketch("a.cs", code) == SHAPES[code]


@pytest.mark.parametrize("code", SHAPES)
def test_unfinished_code_gives_a_sound_tree(code):
    assert broken_prefixes("a.cs", code) == []
