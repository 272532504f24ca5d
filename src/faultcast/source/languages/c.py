import tree_sitter_c
from tree_sitter import Node

from faultcast.source.language import Language, Name, text_of
from faultcast.source.languages.preprocessor import without_preprocessing

_NOT_DECLARATORS = ("comment", "attribute_declaration", "ms_call_modifier")


def declared_name(node: Node) -> Node | None:
    """The name at the core of a declarator such as ``*(*name(void))[2]``."""
    found = node.child_by_field_name("declarator")
    while found and found.type.endswith("declarator"):
        inner = (child for child in found.named_children if child.type not in _NOT_DECLARATORS)
        found = found.child_by_field_name("declarator") or next(inner, None)
    return found


def _name(node: Node) -> Name | None:
    name = declared_name(node)
    return Name(text_of(name), name.start_byte) if name else None


C = Language(
    name="C",
    grammar=tree_sitter_c.language,
    prepare=without_preprocessing,
    literals="string_literal|char_literal",
    functions="function_definition",
    name_of=_name,
    parameter_lists="parameter_list",
    parameters="""parameter_declaration[!last:primitive_type=void], variadic_parameter,
        parameter_list > identifier""",
    callees="call_expression > identifier|field_expression",
    ifs="if_statement|conditional_expression",
    else_ifs="else_clause > if_statement",
    elses="else_clause",
    loops="for_statement|while_statement|do_statement",
    switches="switch_statement",
    cases="case_statement['case']",
    logical_operators="binary_expression > '&&'|'||'",
    exits="return_statement",
    gotos="goto_statement",
)
