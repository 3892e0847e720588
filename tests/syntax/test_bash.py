import pytest

from tests.syntax.sketch import broken_prefixes, sketch

SHAPES = {
    'f() { local a="$1" b; c=2; return 1; }': (
        "function(name:f body:{assign[declaration](target:a value:string(1)) assign[declaration](target:b) "
        "assign(target:c value:2) return(value:1)})"
    ),
    "f() ( a )": "function(name:f body:{other(call(callee:a))})",
    "if [ $a -eq 1 ] && ! b; then c; elif d; then :; else e; fi": (
        "if(condition:binary[&&](left:binary[==](left:a right:1) right:unary[!](value:call(callee:b))) "
        "body:{call(callee:c)} else:if(condition:call(callee:d) body:{noop(:)} else:{call(callee:e)}))"
    ),
    '[[ $a = *"$b"* ]]': 'binary[==](left:a right:string(*"$b"*))',
    "for a in b c; do continue; done": "loop(target:a value:list(string(b) string(c)) body:{continue(continue)})",
    "for ((i = 0; i < n; i++)); do break; done": (
        "loop(setup:assign(target:i value:0) condition:binary[<](left:i right:n) assign(target:i) body:{break(break)})"
    ),
    "until read -r a; do b; done <c": (
        "loop(condition:unary[!](value:call(callee:read argument:string(-r) argument:a)) body:{call(callee:b)} "
        "other(string(c)))"
    ),
    "case $a in b | c) d ;; *) e ;; esac": (
        "switch(value:a case(pattern:string(b) pattern:string(c) body:{call(callee:d)}) "
        "case[default](pattern:string(*) body:{call(callee:e)}))"
    ),
    'a "x${b}" $c | d || true': (
        "binary[||](left:binary[|](left:call(callee:a argument:string(b) argument:c) right:call(callee:d)) "
        "right:boolean(true))"
    ),
    "((a += 1))": "assign(target:a value:1)",
    "source a.sh": "import(string(a.sh))",
}


@pytest.mark.parametrize("code", SHAPES)
def test_shape(code):
    assert sketch("a.sh", code) == SHAPES[code]


@pytest.mark.parametrize("code", SHAPES)
def test_unfinished_code_gives_a_sound_tree(code):
    assert broken_prefixes("a.sh", code) == []
