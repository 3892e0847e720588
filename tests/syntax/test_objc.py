import pytest

from tests.syntax.sketch import broken_prefixes, sketch

SHAPES = {
    "@interface A : B <C>\n@property int d;\n+ (id)e:(id)f g:(id)h;\n@end": (
        "class(name:A base:type(B) base:type(C) body:{field[declaration](type:other(type(int)) target:d) "
        "function[static](type:other(type(id)) name:e parameter:parameter(type:other(type(id)) target:f) "
        "parameter:parameter[keyword](key:label(g) type:other(type(id)) target:h))})"
    ),
    "@implementation A\n- (id)init { return [self a:nil b:YES]; }\n@end": (
        "class[extension](name:A base:type(A) body:{function[constructor](type:other(type(id)) name:init "
        "body:{return(value:call(callee:member(object:self(self) name:label(a)) argument:null(nil) "
        "argument:pair(key:label(b) value:boolean(YES))))})})"
    ),
    "void f() { @try { [e raise]; } @catch (E *e) {} @catch (id e) {} @finally {} }": (
        "function(type:type(void) name:f body:{try(body:{raise(value:call(callee:member(object:e "
        "name:label(raise))))} handler(type:type(E) target:e body:{}) handler(body:{}) finally:{})})"
    ),
    'void f() { for (A *a in b) g(^(int c) {}, @{@"d": @1}); }': (
        "function(type:type(void) name:f body:{loop(type:type(A) target:a value:b body:{call(callee:g "
        "argument:function(parameter:parameter(type:type(int) target:c) body:{}) "
        'argument:map(pair(key:string(@"d") value:1)))})})'
    ),
    "void f() { @autoreleasepool { g(); } }": ("function(type:type(void) name:f body:{with(body:{call(callee:g)})})"),
}


@pytest.mark.parametrize("code", SHAPES)
def test_shape(code):
    assert sketch("a.m", code) == SHAPES[code]


@pytest.mark.parametrize("code", SHAPES)
def test_unfinished_code_gives_a_sound_tree(code):
    assert broken_prefixes("a.m", code) == []
