import pytest

from tests.syntax.sketch import broken_prefixes, sketch

SHAPES = {
    "function F { [CmdletBinding()] param([int]$a = 1)\n$a }": (
        "function(name:F decorator:decorator(type(CmdletBinding)) parameter:parameter(type:type(int) target:a "
        "value:1) body:{return[implicit](value:a)})"
    ),
    "class A : B {\nhidden [int]$c\nA() { $this.c = 1 }\n}": (
        "class(name:A base:B body:{field[private](type:type(int) target:c) function[constructor](name:A "
        "body:{assign(target:member(object:self($this) name:label(c)) value:1)})})"
    ),
    "if ($a -EQ $null -and -not $b) { c } elseif ($d) { } else { throw 'e' }": (
        "if(condition:binary[&&](left:binary[==](left:a right:null($null)) right:unary[!](value:b)) "
        "body:{call(callee:c)} else:if(condition:d body:{} else:{raise(value:string('e'))}))"
    ),
    "foreach ($a in $b) { continue }": "loop(target:a value:b body:{continue(continue)})",
    "do { } until ($a)": "loop(body:{} condition:unary[!](value:a))",
    "switch ($a) {\n1 { b }\ndefault { c }\n}": (
        "switch(value:a case(pattern:1 body:{call(callee:b)}) case[default](pattern:string(default) "
        "body:{call(callee:c)}))"
    ),
    "try { } catch [A], [B] { } catch { } finally { }": (
        "try(body:{} handler(type:type(A) type:type(B) body:{}) handler(body:{}) finally:{})"
    ),
    "Get-A -Name b @c | Where-Object { $_.d }": (
        "binary[|](left:call(callee:Get-A argument:pair(key:label(Name) value:string(b)) argument:c) "
        "right:call(callee:Where-Object argument:function[implicit](body:{return[implicit](value:member(object:_ "
        "name:label(d)))})))"
    ),
    "[int]$a = [B]::C(${d})[0]": (
        "assign(type:type(int) target:a value:index(object:call(callee:member(object:type(B) name:label(C)) "
        "argument:d) key:0))"
    ),
    '$env:A = @{ b = "x$c" }': (
        "assign(target:member(object:label(env) name:label(A)) value:map(pair(key:label(b) value:string(c))))"
    ),
    "Import-Module A": "import(Import-Module string(A))",
    "Describe 'a' { It 'b' -Skip { c } }": (
        "call(callee:Describe argument:string('a') argument:function[implicit suite](body:{call(callee:It "
        "argument:string('b') argument:label(Skip) argument:function[implicit test](body:{call(callee:c)}))}))"
    ),
}


@pytest.mark.parametrize("code", SHAPES)
def test_shape(code):
    assert sketch("a.ps1", code) == SHAPES[code]


@pytest.mark.parametrize("code", SHAPES)
def test_unfinished_code_gives_a_sound_tree(code):
    assert broken_prefixes("a.ps1", code) == []
