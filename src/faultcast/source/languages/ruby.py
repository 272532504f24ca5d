import tree_sitter_ruby

from faultcast.source.language import CAMEL_CASE, Language

_LISTS = "method_parameters|lambda_parameters"

RUBY = Language(
    name="Ruby",
    grammar=tree_sitter_ruby.language,
    literals="string|regex|heredoc_body|subshell|delimited_symbol",
    interpolations="interpolation",
    closers="'end'",
    functions="method|singleton_method",
    lambdas="lambda",
    blocks="call > block|do_block",
    bindings={"assignment": "left"},
    parameter_lists=_LISTS,
    parameters=f"""{_LISTS} > identifier|optional_parameter|keyword_parameter|block_parameter,
        {_LISTS} > splat_parameter|hash_splat_parameter|destructured_parameter|forward_parameter""",
    # A module without methods is only a namespace.
    classes="class, module[body_statement/method|singleton_method|singleton_class]",
    fields="instance_variable",
    field_uses="instance_variable",
    implicit_receiver=True,
    callees="call > method:identifier",
    bases="superclass > constant|scope_resolution",
    types="constant",
    type_names=CAMEL_CASE,
    ifs="if|unless|if_modifier|unless_modifier|conditional|if_guard|unless_guard",
    else_ifs="elsif",
    elses="elsif, if|unless|elsif > else",
    loops="for|while|until|while_modifier|until_modifier",
    switches="case|case_match",
    cases="when|in_clause",
    catches="rescue|rescue_modifier",
    logical_operators="binary > '&&'|'||'|'and'|'or'",
    fallbacks="'||='|'&&='",
    parentheses="parenthesized_statements",
    exits="return, call > first:identifier=raise",
    breaks="break",
    continues="next",
    break_ends_switch=False,
)
