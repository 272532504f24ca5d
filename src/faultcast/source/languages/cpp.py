from dataclasses import replace

import tree_sitter_cpp
from tree_sitter import Node

from faultcast.source.language import Name, name_field, text_of
from faultcast.source.languages.c import C, declared_name

_DEFINITION = "function_definition[compound_statement|try_statement]"
# Within a block, a definition without a type is a macro that takes a block, such as a loop.
_FUNCTIONS = f"""{_DEFINITION}[!first:function_declarator],
    translation_unit|declaration_list|field_declaration_list|ERROR > {_DEFINITION},
    template_declaration > {_DEFINITION}"""
_METHOD_NAME = (
    "function_declarator > first:field_identifier|identifier|destructor_name|operator_name"
)
_INDIRECT = "pointer_declarator|reference_declarator"


def _name(node: Node) -> Name | None:
    if node.type != "function_definition":
        return name_field(node)
    name, scope = declared_name(node), None
    while name and name.type == "qualified_identifier":
        scope = name.child_by_field_name("scope")
        name = name.child_by_field_name("name")
    if not name:
        return None
    text = text_of(name)
    if name.type == "operator_cast":
        text = text.partition("(")[0].strip()
    return Name(text, name.start_byte, text_of(scope) if scope else "")


CPP = replace(
    C,
    name="C++",
    grammar=tree_sitter_cpp.language,
    literals="string_literal|raw_string_literal|char_literal",
    functions=_FUNCTIONS,
    lambdas="lambda_expression",
    wrappers="template_declaration",
    name_of=_name,
    bindings={"init_declarator": "declarator", "type_definition": "declarator"},
    parameters="""parameter_declaration[!last:primitive_type=void],
        optional_parameter_declaration|variadic_parameter_declaration, parameter_list > '...'""",
    classes="class_specifier|struct_specifier|union_specifier[field_declaration_list]",
    extensions=_FUNCTIONS,
    signatures=f"""field_declaration > {_METHOD_NAME},
        field_declaration > {_INDIRECT} > {_METHOD_NAME},
        field_declaration_list|template_declaration > declaration > {_METHOD_NAME}""",
    fields=f"field_declaration|array_declarator|{_INDIRECT} > field_identifier",
    field_uses="identifier|field_identifier",
    implicit_receiver=True,
    callees="""call_expression > identifier|field_expression|qualified_identifier|template_function,
        new_expression > type_identifier|qualified_identifier|template_type""",
    bases="base_class_clause > type_identifier|qualified_identifier|template_type",
    types="type_identifier",
    type_arguments="template_argument_list",
    loops=f"{C.loops}|for_range_loop",
    catches="catch_clause",
    logical_operators="binary_expression > '&&'|'||'|'and'|'or'",
    exits="return_statement|co_return_statement|throw_statement",
)
