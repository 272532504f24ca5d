import tree_sitter_go
from tree_sitter import Node

from faultcast.source.language import Language, Name, name_field, text_of


def _name(node: Node) -> Name | None:
    name, receivers = name_field(node), node.child_by_field_name("receiver")
    if name and receivers and receivers.named_children:
        receiver = receivers.named_children[0].child_by_field_name("type")
        return name._replace(extends=text_of(receiver) if receiver else "")
    return name


GO = Language(
    name="Go",
    grammar=tree_sitter_go.language,
    literals="interpreted_string_literal|raw_string_literal",
    functions="function_declaration|method_declaration[block]",
    lambdas="func_literal",
    name_of=_name,
    bindings={"var_spec": "name", "keyed_element": "key"},
    parameter_lists="parameters:parameter_list",
    parameters="""parameter_declaration > identifier, parameter_declaration[!identifier],
        variadic_parameter_declaration""",
    classes="type_spec[struct_type]",
    interfaces="type_spec[interface_type]",
    extensions="method_declaration[block]",
    signatures="method_elem > field_identifier",
    fields="struct_type > field_declaration_list > field_declaration > field_identifier",
    field_uses="selector_expression > field_identifier",
    callees="call_expression > identifier|selector_expression",
    types="type_identifier",
    type_names=rb"(?!(?:any|bool|byte|error|rune|string|uintptr|(?:u?int|float|complex)\d*)$)..+",
    ifs="if_statement",
    else_ifs="'else' + if_statement",
    elses="'else'",
    loops="for_statement",
    switches="expression_switch_statement|type_switch_statement|select_statement",
    cases="expression_case|type_case|communication_case",
    logical_operators="'&&'|'||'",
    exits="return_statement",
    gotos="goto_statement, break_statement|continue_statement[label_name]",
)
