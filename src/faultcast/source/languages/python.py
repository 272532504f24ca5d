import tree_sitter_python

from faultcast.source.language import CAMEL_CASE, Language

_DOCSTRING = "expression_statement[!','] > string|concatenated_string"
_OWN_ATTRIBUTE = "attribute[first:identifier=self|cls]"

PYTHON = Language(
    name="Python",
    grammar=tree_sitter_python.language,
    comments=f"comment, {_DOCSTRING}",
    literals="string",
    interpolations="interpolation",
    functions="function_definition",
    lambdas="lambda",
    wrappers="decorated_definition",
    bindings={"assignment": "left"},
    parameter_lists="parameters|lambda_parameters",
    parameters="""parameters|lambda_parameters > identifier!=self|cls,
        default_parameter|typed_parameter|typed_default_parameter,
        parameters|lambda_parameters > list_splat_pattern|dictionary_splat_pattern""",
    classes="class_definition",
    fields=f"""assignment > first:{_OWN_ATTRIBUTE}, pattern_list > {_OWN_ATTRIBUTE},
        class_definition > block > expression_statement > assignment > first:identifier""",
    field_uses=_OWN_ATTRIBUTE,
    callees="call > identifier|attribute",
    bases="""class_definition > argument_list > identifier|attribute,
        class_definition > argument_list > subscript > first:*""",
    types="identifier",
    type_names=CAMEL_CASE,
    ifs="if_statement|conditional_expression|if_clause",
    else_ifs="elif_clause",
    elses="elif_clause, if_statement|for_statement|while_statement > else_clause",
    loops="for_statement|while_statement|for_in_clause",
    switches="match_statement",
    cases="case_clause[!case_pattern/'_']",
    catches="except_clause",
    logical_operators="boolean_operator > 'and'|'or'",
    exits="return_statement|raise_statement",
    break_ends_switch=False,
)
