import re

import tree_sitter_kotlin
from tree_sitter import Node

from faultcast.source.language import Language, Name, name_field, text_of

_FIXED_NAMES = {"secondary_constructor": "constructor", "anonymous_initializer": "init"}
_CONTEXT_PARAMETERS = re.compile(rb"(\n[ \t]*)(context\(\w+: [^()\n]*\))")
_SOFT_KEYWORD = re.compile(
    rb"([\n{][ \t]*)((?:[gs]et|open|data|value|inner|operator|annotation|override|final|suspend"
    rb"|actual|expect|external|internal)(?= [-+]?= |[.\[])|(?:open|data|value|actual|expect)(?=\())"
)


def _prepare(source: bytes) -> bytes:
    """The grammar lacks context parameters, and takes some names for keywords."""
    source = _CONTEXT_PARAMETERS.sub(lambda found: found[1] + b" " * len(found[2]), source)
    return _SOFT_KEYWORD.sub(lambda found: found[1] + found[2].upper(), source)


def _name(node: Node) -> Name | None:
    if node.type in _FIXED_NAMES:
        return Name(_FIXED_NAMES[node.type], node.start_byte)
    if node.type in ("getter", "setter") and node.parent:
        variables = (
            child for child in node.parent.children if child.type == "variable_declaration"
        )
        prefix = "".join(f"{text_of(variable.children[0])}." for variable in variables)
        return Name(prefix + node.type.removesuffix("ter"), node.start_byte)
    return name_field(node)


KOTLIN = Language(
    name="Kotlin",
    grammar=tree_sitter_kotlin.language,
    prepare=_prepare,
    comments="line_comment|block_comment",
    literals="string_literal|multiline_string_literal|character_literal",
    interpolations="interpolation",
    functions="""function_declaration|getter|setter[function_body],
        secondary_constructor|anonymous_initializer""",
    lambdas="lambda_literal|anonymous_function",
    name_of=_name,
    bindings={"property_declaration": "variable_declaration"},
    parameter_lists="function_value_parameters|lambda_parameters",
    parameters="function_value_parameters > parameter, lambda_parameters > variable_declaration",
    classes="class_declaration|object_declaration|object_literal",
    interfaces="class_declaration['interface']",
    signatures="function_declaration[!function_body] > name:identifier",
    fields="""class_body|enum_class_body > property_declaration > variable_declaration > identifier,
        class_parameter['val'|'var'] > identifier""",
    field_uses="identifier",
    implicit_receiver=True,
    callees="call_expression > identifier|navigation_expression",
    bases="""delegation_specifier|explicit_delegation > user_type,
        delegation_specifier > constructor_invocation > user_type""",
    types="user_type, call_expression|navigation_expression > first:identifier",
    type_names=rb"(?!(?:Int|Long|Short|Byte|Char|Float|Double|Boolean|Unit|Any)$)[A-Z]\w*[a-z]\w*",
    type_arguments="type_arguments",
    ifs="if_expression",
    else_ifs="'else' + if_expression",
    elses="if_expression > 'else'",
    loops="for_statement|while_statement|do_while_statement",
    switches="when_expression",
    cases="when_entry[!'else']",
    catches="catch_block",
    logical_operators="'&&'|'||'",
    fallbacks="'?:'",
    exits="return_expression|throw_expression",
    # The grammar reads these keywords as names.
    breaks="block|if_expression|when_entry > identifier=break",
    continues="block|if_expression|when_entry > identifier=continue",
    break_ends_switch=False,
)
