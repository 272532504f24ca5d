"""What the engine needs to be told about a language."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

# For languages whose syntax does not mark types: CamelCase, but not CAPITALS.
CAMEL_CASE = rb"_?[A-Z]\w*[a-z]\w*"


class Name(NamedTuple):
    """A definition's name, where it stands, and the class that it is written to belong to."""

    text: str
    start_byte: int
    extends: str = ""


def text_of(node: Node) -> str:
    return " ".join((node.text or b"").decode("utf-8", "replace").split())


def name_field(node: Node) -> Name | None:
    """The name that most grammars keep in a field called ``name``."""
    name = node.child_by_field_name("name")
    return Name(text_of(name), name.start_byte) if name else None


@dataclass(frozen=True, eq=False, kw_only=True)
class Language:
    """Which syntax nodes play which role. Roles are written as in ``engine.selectors``."""

    name: str
    grammar: Callable[[], object]
    # Rewrites the text for the parser, keeping every byte's position.
    prepare: Callable[[bytes], bytes] | None = None

    comments: str = "comment"
    # Each is one operand, whatever is inside, apart from its interpolations.
    literals: str
    interpolations: str = ""
    # Tokens that only complete another one, besides closing brackets.
    closers: str = ""

    # Only those with a body.
    functions: str
    # They count towards the function around them, and have a row only where there is none.
    lambdas: str = ""
    # Nodes around a definition that are part of its lines, such as decorators.
    wrappers: str = ""
    name_of: Callable[[Node], Name | None] = name_field
    # Nodes that name the definition inside them, each with the field or kind of that name.
    bindings: Mapping[str, str] = field(default_factory=dict)
    parameter_lists: str
    parameters: str

    classes: str = ""
    interfaces: str = ""
    # Nodes that add methods to the class which ``name_of`` says they extend, if any.
    extensions: str = ""
    # Methods without a body.
    signatures: str = ""
    fields: str = ""
    field_uses: str = ""
    type_names: bytes = rb"..+"
    # Whether a bare name inside a method can mean a method of the same class.
    implicit_receiver: bool = False

    # These three stand for the last name in them, outside any type arguments.
    callees: str
    bases: str = ""
    types: str = ""
    type_arguments: str = ""

    # Also ternaries, guards and filters: whatever chooses between two ways.
    ifs: str
    # Those that continue a chain. The ``else`` before each is among ``elses``.
    else_ifs: str = ""
    elses: str
    loops: str
    switches: str
    # Without the default case.
    cases: str
    catches: str = ""
    logical_operators: str
    # Operators that branch on a missing value or an error.
    fallbacks: str = ""
    parentheses: str = "parenthesized_expression"

    # Returning and throwing.
    exits: str
    breaks: str = "break_statement"
    continues: str = "continue_statement"
    # Also breaks to a label.
    gotos: str = ""
    break_ends_switch: bool = True
    # Blocks that nest like a lambda, but are never a function.
    blocks: str = ""
