import tree_sitter_php

from faultcast.source.language import Language

_CLASS = "name|qualified_name"

PHP = Language(
    name="PHP",
    grammar=tree_sitter_php.language_php,
    literals="string|encapsed_string|heredoc|nowdoc",
    closers="'$'",
    functions="function_definition, method_declaration[compound_statement]",
    lambdas="anonymous_function|arrow_function",
    bindings={"assignment_expression": "left"},
    parameter_lists="formal_parameters",
    parameters="simple_parameter|variadic_parameter|property_promotion_parameter",
    classes="class_declaration|trait_declaration|enum_declaration|anonymous_class",
    interfaces="interface_declaration",
    signatures="method_declaration[!compound_statement] > name",
    fields="property_element|property_promotion_parameter > variable_name",
    field_uses="""member_access_expression|nullsafe_member_access_expression > last:name,
        scoped_property_access_expression > last:variable_name,
        property_promotion_parameter > variable_name""",
    callees=f"""function_call_expression|object_creation_expression > {_CLASS},
        member_call_expression|nullsafe_member_call_expression > name,
        scoped_call_expression > name:name""",
    bases=f"base_clause|class_interface_clause > {_CLASS}",
    types=f"""named_type|base_clause|class_interface_clause|object_creation_expression > {_CLASS},
        scoped_call_expression|class_constant_access_expression > first:{_CLASS},
        'instanceof' + {_CLASS}""",
    type_names=rb"(?!(?:self|static|parent)$).+",
    ifs="if_statement|conditional_expression",
    else_ifs="else_if_clause, else_clause > if_statement",
    elses="else_clause|else_if_clause",
    loops="for_statement|foreach_statement|while_statement|do_statement",
    switches="switch_statement|match_expression",
    cases="case_statement|match_conditional_expression",
    catches="catch_clause",
    logical_operators="'&&'|'||'|'and'|'or'",
    fallbacks="'??'|'??='",
    exits="return_statement|throw_expression",
    gotos="goto_statement, break_statement|continue_statement[integer]",
)
