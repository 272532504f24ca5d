import tree_sitter_javascript

from faultcast.source.language import CAMEL_CASE, Language

_LAMBDA = "arrow_function|function_expression|generator_function"
_OWN_MEMBER = "member_expression[this]"

JAVASCRIPT = Language(
    name="JavaScript",
    grammar=tree_sitter_javascript.language,
    comments="comment|html_comment|hash_bang_line",
    literals="string|template_string|regex",
    interpolations="template_substitution",
    # Giving a lambda a name is the usual way to define a function here.
    functions=f"""function_declaration|generator_function_declaration|method_definition,
        function_expression[identifier],
        variable_declarator|assignment_expression|pair > {_LAMBDA}""",
    lambdas=_LAMBDA,
    wrappers="variable_declarator|assignment_expression|pair",
    bindings={
        "variable_declarator": "name",
        "assignment_expression": "left",
        "pair": "key",
        "field_definition": "property",
        "public_field_definition": "name",
    },
    parameter_lists="formal_parameters, arrow_function > parameter:identifier",
    parameters="""formal_parameters > identifier|assignment_pattern|rest_pattern,
        formal_parameters > object_pattern|array_pattern, arrow_function > parameter:identifier""",
    classes="class_declaration|class",
    fields=f"""field_definition[!{_LAMBDA}] > property_identifier|private_property_identifier,
        assignment_expression > first:{_OWN_MEMBER}""",
    field_uses=_OWN_MEMBER,
    callees="call_expression|new_expression > identifier|member_expression",
    bases="class_heritage > identifier|member_expression",
    types="identifier",
    type_names=CAMEL_CASE,
    ifs="if_statement|ternary_expression",
    else_ifs="else_clause > if_statement",
    elses="else_clause",
    loops="for_statement|for_in_statement|while_statement|do_statement",
    switches="switch_statement",
    cases="switch_case",
    catches="catch_clause",
    logical_operators="'&&'|'||'",
    fallbacks="'??'|'??='|'||='|'&&='",
    exits="return_statement|throw_statement",
    gotos="break_statement|continue_statement[statement_identifier]",
)
