"""The vocabulary of the neutral tree. Each kind's note lists the slots that its children fill."""

from enum import auto

from slopscan.syntax.vocabulary import Vocabulary


class Kind(Vocabulary):
    MODULE = auto()
    """The root. Its children are statements."""
    BLOCK = auto()
    """Its children are statements; an expression used as a statement has no wrapper."""
    FUNCTION = auto()
    """NAME?, DECORATOR*, RECEIVER?, PARAMETER*, TYPE? (the result), BODY? (a BLOCK). Lambdas too."""
    PARAMETER = auto()
    """TARGET?, TYPE?, VALUE? (the default)."""
    CLASS = auto()
    """NAME, DECORATOR*, BASE*, BODY (a BLOCK). Also a struct, interface, trait, enum or impl."""
    FIELD = auto()
    """TARGET, TYPE?, VALUE?: a data member, directly in the body of a CLASS."""
    NAMESPACE = auto()
    """NAME?, BODY (a BLOCK)."""
    DECORATOR = auto()
    """Also an annotation or attribute."""
    IMPORT = auto()
    IF = auto()
    """SETUP?, CONDITION, BODY (a BLOCK), ELSE? (a BLOCK, or an IF for `else if`)."""
    TERNARY = auto()
    """CONDITION, BODY, ELSE: all expressions."""
    LOOP = auto()
    """TARGET and VALUE for a loop over items, else SETUP?, CONDITION?; then BODY (a BLOCK), ELSE?."""
    SWITCH = auto()
    """VALUE?, and CASE nodes as its other children."""
    CASE = auto()
    """PATTERN*, CONDITION? (a guard), BODY (a BLOCK). The catch-all has `Trait.DEFAULT`."""
    TRY = auto()
    """BODY (a BLOCK), HANDLER nodes, ELSE?, FINALLY?."""
    HANDLER = auto()
    """TYPE* (one for each error type caught), TARGET?, BODY (a BLOCK)."""
    WITH = auto()
    """VALUE and TARGET? for each resource, or SETUP; then BODY (a BLOCK)."""
    DEFER = auto()
    RETURN = auto()
    """VALUE*. The value of an expression body or of a tail expression gets one, with `Trait.IMPLICIT`."""
    RAISE = auto()
    """VALUE?. Also `throw` and `panic`."""
    BREAK = auto()
    CONTINUE = auto()
    NOOP = auto()
    """`pass`, or `...` as a statement."""
    ASSERT = auto()
    """CONDITION, VALUE? (the message)."""
    ASSIGN = auto()
    """TARGET+, TYPE?, VALUE*. Declarations (`Trait.DECLARATION`), `+=` and `++` too; see `operator`."""
    CALL = auto()
    """CALLEE, ARGUMENT*. A named argument is a PAIR. Also `new` and macro calls."""
    MEMBER = auto()
    """OBJECT, NAME (a LABEL)."""
    INDEX = auto()
    """OBJECT, KEY*."""
    BINARY = auto()
    """LEFT, RIGHT; see `operator`."""
    UNARY = auto()
    """VALUE; see `operator`."""
    AWAIT = auto()
    """VALUE."""
    YIELD = auto()
    SPREAD = auto()
    CAST = auto()
    """VALUE, TYPE."""
    COMPREHENSION = auto()
    """VALUE, then a CLAUSE for each `for` and `if`."""
    CLAUSE = auto()
    """TARGET and VALUE, or CONDITION."""
    LIST = auto()
    """A list, array, tuple or set literal."""
    MAP = auto()
    """A dictionary, object or struct literal, holding PAIR nodes."""
    PAIR = auto()
    """KEY, VALUE."""
    MARKUP = auto()
    """A JSX element."""
    NAME = auto()
    """An identifier that is looked up in scope, or bound."""
    LABEL = auto()
    """An identifier that is not looked up in scope: a member, key or named argument."""
    TYPE = auto()
    """The name of a type, where the grammar tells it from a NAME."""
    SELF = auto()
    STRING = auto()
    """Its children are the interpolated expressions."""
    NUMBER = auto()
    BOOLEAN = auto()
    NULL = auto()
    COMMENT = auto()
    """Never in the tree; see `Unit.comments`."""
    ERROR = auto()
    """A region that the grammar could not parse. The code in it may well be valid."""
    OTHER = auto()


class Slot(Vocabulary):
    """What a node is to its parent."""

    NAME = auto()
    DECORATOR = auto()
    RECEIVER = auto()
    PARAMETER = auto()
    BASE = auto()
    TYPE = auto()
    SETUP = auto()
    CONDITION = auto()
    PATTERN = auto()
    BODY = auto()
    ELSE = auto()
    FINALLY = auto()
    TARGET = auto()
    VALUE = auto()
    CALLEE = auto()
    ARGUMENT = auto()
    OBJECT = auto()
    KEY = auto()
    LEFT = auto()
    RIGHT = auto()


class Trait(Vocabulary):
    """Words with one meaning in every language. A keyword spelled the same way sets the trait by itself."""

    PRIVATE = auto()
    """Not visible outside its class, file or package."""
    ASYNC = auto()
    STATIC = auto()
    ABSTRACT = auto()
    OVERRIDE = auto()
    CONSTRUCTOR = auto()
    INTERFACE = auto()
    """A CLASS that is an interface, trait or protocol."""
    ENUM = auto()
    EXTENSION = auto()
    """A CLASS that adds methods to a type declared elsewhere, such as a Rust `impl`."""
    TEST = auto()
    SUITE = auto()
    """A callback that only groups tests, such as that of `describe`."""
    WRAPPED = auto()
    """A FUNCTION that is named by what its enclosing call is assigned to, as in `A = memo(() => …)`."""
    DECLARATION = auto()
    IMPLICIT = auto()
    DEFAULT = auto()
    VARIADIC = auto()
    KEYWORD = auto()
    """A PARAMETER that can only be passed by name."""


LITERALS = frozenset({Kind.STRING, Kind.NUMBER, Kind.BOOLEAN, Kind.NULL})
EXITS = frozenset({Kind.RETURN, Kind.RAISE, Kind.BREAK, Kind.CONTINUE})
DEFINITIONS = frozenset({Kind.FUNCTION, Kind.CLASS})
