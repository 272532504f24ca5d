import re

import tree_sitter_rust
from tree_sitter import Node

from faultcast.source.language import Language, Name, name_field, text_of

_ITEM_MACRO = re.compile(
    rb"\n([ \t]*)(\w{4,}+!)(?= ?\{\s*+(?:(?://|#!?\[).*+\s*+){0,500}+"
    rb"(?:pub|fn|impl|use|mod|struct|enum|trait|async|unsafe|const|\w+! ?\{)(?!\w))"
)
_TEMPLATE = re.compile(rb"[$#]\w|\bstatic ref\b")
_LONGEST_MACRO_BYTES = 30_000


def _prepare(source: bytes) -> bytes:
    """Turn macros that wrap ordinary functions into modules, so that the inside is parsed."""
    text = bytearray(source)
    for macro in _ITEM_MACRO.finditer(source):
        start, stop = macro.span(2)
        end = source.find(b"\n%s}" % macro[1], stop, stop + _LONGEST_MACRO_BYTES)
        if b"fn " in source[stop : max(end, stop)] and not _TEMPLATE.search(source, stop, end):
            text[start:stop] = b"mod m".ljust(stop - start)
    return bytes(text)


def _name(node: Node) -> Name | None:
    if node.type == "impl_item" and (extended := node.child_by_field_name("type")):
        return Name("", extended.start_byte, text_of(extended))
    return name_field(node)


RUST = Language(
    name="Rust",
    grammar=tree_sitter_rust.language,
    prepare=_prepare,
    comments="line_comment|block_comment",
    literals="string_literal|raw_string_literal",
    functions="function_item",
    lambdas="closure_expression",
    name_of=_name,
    bindings={"static_item": "name", "const_item": "name"},
    parameter_lists="parameters|closure_parameters",
    parameters="""parameter[!self], variadic_parameter,
        closure_parameters > identifier|tuple_pattern|reference_pattern|'_'""",
    classes="struct_item|enum_item|union_item",
    interfaces="trait_item",
    extensions="impl_item",
    signatures="function_signature_item > identifier",
    fields="field_declaration > field_identifier",
    field_uses="field_expression > field_identifier, shorthand_field_initializer > identifier",
    callees="""call_expression > identifier|field_expression|scoped_identifier|generic_function,
        macro_invocation > identifier|scoped_identifier""",
    bases="trait_item > trait_bounds > type_identifier|scoped_type_identifier|generic_type",
    types="type_identifier, scoped_identifier > first:identifier",
    type_names=rb"(?!Self$)[A-Z].+",
    type_arguments="type_arguments",
    ifs="if_expression, let_declaration['else'], match_pattern['if']",
    else_ifs="else_clause > if_expression",
    elses="else_clause",
    loops="for_expression|while_expression|loop_expression",
    switches="match_expression",
    cases="match_arm[!match_pattern/'_']",
    logical_operators="binary_expression|let_chain > '&&'|'||'",
    fallbacks="try_expression",
    exits="return_expression",
    breaks="break_expression",
    continues="continue_expression",
    gotos="break_expression|continue_expression[label]",
    break_ends_switch=False,
)
