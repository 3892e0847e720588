import pytest

from tests.syntax.sketch import broken_prefixes, sketch

SHAPES = {
    "class A : public B { int a; public: A(); virtual void f() = 0; };": (
        "class(name:type(A) base:type(B) body:{field[declaration private](type:type(int) target:a) "
        "function[constructor](name:A) function[abstract](type:type(void) name:f)})"
    ),
    "A::A(int b) : c(b) {}": (
        "function[constructor](receiver:parameter(type:type(A)) name:A parameter:parameter(type:type(int) "
        "target:b) setup:other(other(label(c) b)) body:{})"
    ),
    "namespace { auto f() -> int; }": ("namespace(body:{function[private](name:f type:other(type:type(int)))})"),
    "void f() { Lock a(b); c::d::e<T>(static_cast<U>(g)); }": (
        "function(type:type(void) name:f body:{assign[declaration](type:type(Lock) target:a "
        "value:call(callee:type(Lock) argument:b)) call(callee:member(object:member(object:c name:label(d)) "
        "name:label(e) type:other(other(type:type(T)))) argument:cast(type:other(other(type:type(U))) value:g))})"
    ),
    "void f() { try { throw a; } catch (const E &e) {} catch (...) {} }": (
        "function(type:type(void) name:f body:{try(body:{raise(value:a)} handler(type:type(E) target:e body:{}) "
        "handler(body:{}))})"
    ),
    "void f() { for (auto &[a, b] : c) d([](int e) {}); }": (
        "function(type:type(void) name:f body:{loop(type:type(auto) target:list(a b) value:c body:{call(callee:d "
        "argument:function(other([]) parameter:parameter(type:type(int) target:e) body:{}))})})"
    ),
    "void f() { if (int a = 1; a) {} }": (
        "function(type:type(void) name:f body:{if(setup:assign[declaration](type:type(int) target:a value:1) "
        "condition:a body:{})})"
    ),
    "TEST(A, B) {}": ("function[test](name:B body:{})"),
    'TEST_CASE("a") { b(); }': (
        'call(callee:TEST_CASE argument:string("a") argument:function[test](body:{call(callee:b)}))'
    ),
}


@pytest.mark.parametrize("code", SHAPES)
def test_shape(code):
    assert sketch("a.cpp", code) == SHAPES[code]


@pytest.mark.parametrize("code", SHAPES)
def test_unfinished_code_gives_a_sound_tree(code):
    assert broken_prefixes("a.cpp", code) == []
