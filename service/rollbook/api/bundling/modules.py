"""One ES module, read for joining: what it imports and exports, and its code without either.

Only named and namespace imports, and exported constants, functions and classes, keep their meaning when
modules are joined. Anything else is refused.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser, Query, QueryCursor

JAVASCRIPT = Language(tree_sitter_javascript.language())
PARTS = Query(
    JAVASCRIPT,
    """
    (comment) @comment
    [(string) (string_fragment) (escape_sequence) (regex)] @literal
    (import_statement) @import
    (export_statement) @export
    (meta_property "import") @meta
    (call_expression function: (import)) @dynamic
    (variable_declaration) @var
    """,
)
SPACE_BY_PUNCTUATION = re.compile(r" *([{}()\[\],;:=]) *")
LINE_BREAK = re.compile(r"\s*\n\s*")
LITERAL = "\0"


class Unsupported(Exception):
    """The error for a source that would mean something else in a bundle."""

    def __init__(self, name: str, line: int, advice: str) -> None:
        super().__init__(f"web/{name}, line {line}, cannot be bundled. {advice}")


@dataclass(frozen=True)
class Import:
    """An import statement. `names` pairs each export, or `*`, with its local name."""

    module: str
    line: int
    names: list[tuple[str, str]]


@dataclass
class Module:
    """A module's parts. Its `code` has no comments or indentation."""

    name: str
    imports: list[Import] = field(default_factory=list)
    exports: list[str] = field(default_factory=list)
    code: str = ""


def read_module(name: str, source: bytes) -> Module:
    """Take apart the module at this path under web/, for a bundle in a folder beside web/."""
    root = Parser(JAVASCRIPT).parse(source).root_node
    if root.has_error:
        faulty = next((node for node in root.children if node.has_error), root)
        raise _refusal(name, faulty, "This statement does not parse.")
    module, pieces, literals, done = Module(name), [], [], 0
    found = [(node, kind) for kind, nodes in QueryCursor(PARTS).captures(root).items() for node in nodes]
    for node, kind in sorted(found, key=lambda part: (part[0].start_byte, -part[0].end_byte)):
        if node.start_byte < done:
            continue
        pieces.append(source[done : node.start_byte].decode())
        done = node.end_byte
        match kind:
            case "comment":
                pieces.append("\n" if "\n" in _text(node) else " ")
            case "literal":
                pieces.append(LITERAL)
                literals.append(_text(node))
            case "import":
                module.imports.append(_import(name, node))
            case "export":
                module.exports += _exports(name, node)
                done = node.start_byte + len("export")
            case "meta":
                if not source.startswith(b".url", done):
                    raise _refusal(name, node, "Of `import.meta`, use only `url`.")
                pieces.append(f'new URL("../web/{name}", import.meta.url).href')
                done += len(".url")
            case "var":
                raise _refusal(name, node, "A `var` could reach other modules. Use `const` or `let`.")
            case "dynamic":
                raise _refusal(name, node, "`import()` would load a second copy of each module.")
    pieces.append(source[done:].decode())
    # Line breaks stay, since one may end a statement.
    code = SPACE_BY_PUNCTUATION.sub(r"\1", LINE_BREAK.sub("\n", "".join(pieces)))
    module.code = "".join(map("".join, zip(code.strip().split(LITERAL), [*literals, ""], strict=True)))
    return module


def _import(name: str, statement: Node) -> Import:
    address = _text(statement.child_by_field_name("source"))[1:-1]
    if not address.startswith(".") or not address.endswith(".js"):
        raise _refusal(name, statement, "Import a `.js` file by a relative address.")
    names = []
    for clause in _children(statement, "import_clause"):
        if any(_children(clause, "identifier")):
            raise _refusal(name, statement, "Import by name.")
        names += [("*", _text(whole.children[-1])) for whole in _children(clause, "namespace_import")]
        for listed in _children(clause, "named_imports"):
            names += map(_name_and_alias, _children(listed, "import_specifier"))
    target = posixpath.normpath(posixpath.join(posixpath.dirname(name), address))
    return Import(target, statement.start_point.row + 1, names)


def _exports(name: str, statement: Node) -> list[str]:
    declaration = statement.child_by_field_name("declaration")
    if declaration is None or any(_children(statement, "default")):
        raise _refusal(name, statement, "Put `export` before a `const`, a function or a class.")
    if declaration.children[0].type == "let":
        raise _refusal(name, statement, "Importers would not see it change. Export a `const`.")
    declared = list(_children(declaration, "variable_declarator")) or [declaration]
    names = [each.child_by_field_name("name") for each in declared]
    if not all(each and each.type == "identifier" for each in names):
        raise _refusal(name, statement, "Export each name by itself, without destructuring.")
    return [_text(each) for each in names]


def _name_and_alias(specifier: Node) -> tuple[str, str]:
    name = specifier.child_by_field_name("name")
    return _text(name), _text(specifier.child_by_field_name("alias") or name)


def _children(node: Node, kind: str) -> Iterator[Node]:
    return (child for child in node.children if child.type == kind)


def _text(node: Node | None) -> str:
    assert node and node.text is not None
    return node.text.decode()


def _refusal(name: str, node: Node, advice: str) -> Unsupported:
    return Unsupported(name, node.start_point.row + 1, advice)
