from slopscan.syntax.kinds import Kind
from slopscan.syntax.language import Language

SQL = Language(
    name="sql",
    suffixes=(".sql",),
    grammar="tree_sitter_sql:language",
    has_functions=False,
    kinds={Kind.MODULE: "program", Kind.NAME: "identifier", Kind.COMMENT: "comment marginalia"},
)
