"""The languages that slopscan reads."""

from slopscan.syntax.language import Language
from slopscan.syntax.languages.go import GO
from slopscan.syntax.languages.java import JAVA
from slopscan.syntax.languages.javascript import JAVASCRIPT, TSX, TYPESCRIPT
from slopscan.syntax.languages.python import PYTHON
from slopscan.syntax.languages.rust import RUST

LANGUAGES = (PYTHON, JAVASCRIPT, TYPESCRIPT, TSX, GO, RUST, JAVA)
TEXT = Language(
    name="text",
    grammar="",
    suffixes=(
        *(".json", ".toml", ".yaml", ".yml", ".cfg", ".ini", ".xml", ".properties", ".gradle", ".md", ".mdx"),
        *(".rst", ".jinja", ".jinja2", ".j2", ".tmpl", ".tpl", ".hbs", ".ejs", ".erb", ".ipynb", ".html"),
    ),
)
"""Configuration, templates and prose. They are not judged, but a name that they mention counts as used."""

_BY_SUFFIX = {suffix: language for language in (TEXT, *LANGUAGES) for suffix in language.suffixes}


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(path[path.rfind(".") :])


def is_code(path: str) -> bool:
    return language_of(path) not in (None, TEXT)
