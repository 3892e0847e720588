import pytest

from tests.syntax.sketch import broken_prefixes, sketch

SHAPES = {
    "static char *f(int a, ...);": (
        "function[private static](type:other(type(char)) name:f parameter:parameter(type:type(int) target:a) "
        "parameter:parameter[variadic](...))"
    ),
    "int a = 1, *b, (*c)(int);": (
        "assign[declaration](type:type(int) target:a value:1); assign[declaration](type:other(type(int)) "
        "target:b); assign[declaration](type:other(type(int) type(int)) target:c)"
    ),
    "typedef struct { int a; } T;": ("class(name:type(T) body:{field[declaration](type:type(int) target:a)})"),
    "struct P p = {.a = 1};": ("assign[declaration](type:type(P) target:p value:map(pair(key:label(a) value:1)))"),
    "#ifdef A\nint f(void) {}\n#endif\n": ("function(type:type(int) name:f body:{})"),
    "void f() {\n#if A\nreturn;\n#else\ng();\n#endif\n}": (
        "function(type:type(void) name:f body:{other({return(return;)} {call(callee:g)})})"
    ),
    "void f() { switch (a) { case 1: case 2: g(); break; default: goto b; } }": (
        "function(type:type(void) name:f body:{switch(value:a case(pattern:1 pattern:2 body:{call(callee:g) "
        "break(break;)}) case[default](body:{break(label(b))}))})"
    ),
    "void f() { assert(a->b); abort(); }": (
        "function(type:type(void) name:f body:{assert(condition:member(object:a name:label(b))) raise(abort())})"
    ),
    '#define A(b) c(b, "d")\n': ("other(name:A other(b) value:other(c b))"),
}


@pytest.mark.parametrize("code", SHAPES)
def test_shape(code):
    assert sketch("a.c", code) == SHAPES[code]


@pytest.mark.parametrize("code", SHAPES)
def test_unfinished_code_gives_a_sound_tree(code):
    assert broken_prefixes("a.c", code) == []


@pytest.mark.parametrize(
    ("path", "code"), [("a.cpp", "class A { void f() {} };"), ("a.m", "@interface A : B\n- (void)f;\n@end")]
)
def test_a_header_is_read_in_the_dialect_that_it_holds(path, code):
    assert sketch("a.h", code) == sketch(path, code)


def test_a_static_function_in_a_header_is_not_private():
    assert sketch("a.h", "static int f(void);") == "function[static](type:type(int) name:f)"
