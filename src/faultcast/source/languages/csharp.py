import tree_sitter_c_sharp
from tree_sitter import Node

from faultcast.source.language import Language, Name, name_field, text_of
from faultcast.source.languages.preprocessor import without_conditionals

_BODY = "block|arrow_expression_clause"
_TYPE = "identifier|qualified_name|generic_name"


def _name(node: Node) -> Name | None:
    name = name_field(node)
    if node.type == "accessor_declaration" and name and node.parent and node.parent.parent:
        member = _name(node.parent.parent)
        return name._replace(text=f"{member.text}.{name.text}") if member else name
    if node.type == "destructor_declaration" and name:
        return name._replace(text=f"~{name.text}")
    if node.type == "indexer_declaration":
        return Name("this[]", node.start_byte)
    if node.type.endswith("operator_declaration"):
        symbol = node.child_by_field_name("operator") or node.child_by_field_name("type")
        return Name(f"operator {text_of(symbol)}", symbol.start_byte) if symbol else None
    return name


CSHARP = Language(
    name="C#",
    grammar=tree_sitter_c_sharp.language,
    prepare=without_conditionals,
    literals="""string_literal|verbatim_string_literal|raw_string_literal|character_literal,
        interpolated_string_expression""",
    interpolations="interpolation",
    functions=f"""method_declaration|local_function_statement|accessor_declaration[{_BODY}],
        constructor_declaration|destructor_declaration[{_BODY}],
        operator_declaration|conversion_operator_declaration[{_BODY}],
        property_declaration|indexer_declaration[arrow_expression_clause]""",
    lambdas="lambda_expression|anonymous_method_expression",
    name_of=_name,
    bindings={"variable_declarator": "name"},
    parameter_lists="parameter_list|bracketed_parameter_list|implicit_parameter",
    parameters="parameter|implicit_parameter, parameter_list|bracketed_parameter_list > 'params'",
    classes="class_declaration|struct_declaration|record_declaration",
    interfaces="interface_declaration",
    signatures=f"method_declaration[!{_BODY}] > name:identifier",
    fields="""field_declaration > variable_declaration > variable_declarator > first:identifier,
        property_declaration[accessor_list/accessor_declaration/';'] > name:identifier""",
    field_uses="identifier",
    implicit_receiver=True,
    callees=f"""invocation_expression > identifier|generic_name,
        invocation_expression > member_access_expression|member_binding_expression,
        object_creation_expression > {_TYPE}""",
    bases=f"base_list|primary_constructor_base_type > {_TYPE}",
    types=f"""base_list|type_argument_list|nullable_type|array_type|typeof_expression > {_TYPE},
        variable_declaration|object_creation_expression|primary_constructor_base_type > {_TYPE},
        parameter|property_declaration|cast_expression|declaration_pattern > type:{_TYPE},
        catch_declaration|foreach_statement > type:{_TYPE}, method_declaration > returns:{_TYPE}""",
    type_arguments="type_argument_list",
    ifs="if_statement|conditional_expression|when_clause|catch_filter_clause",
    else_ifs="'else' + if_statement",
    elses="if_statement > 'else'",
    loops="for_statement|foreach_statement|while_statement|do_statement",
    switches="switch_statement|switch_expression",
    cases="switch_section['case'], switch_expression_arm[!discard]",
    catches="catch_clause",
    logical_operators="binary_expression > '&&'|'||'",
    fallbacks="'??'|'??='",
    exits="return_statement|throw_statement|throw_expression",
    gotos="goto_statement",
)
