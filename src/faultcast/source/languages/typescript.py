from dataclasses import replace

import tree_sitter_typescript

from faultcast.source.languages.javascript import JAVASCRIPT

_MEMBER = "property_identifier|private_property_identifier"
_PARAMETER = "required_parameter|optional_parameter"
_TYPE = "type_identifier|nested_type_identifier|generic_type"

TYPESCRIPT = replace(
    JAVASCRIPT,
    name="TypeScript",
    grammar=tree_sitter_typescript.language_typescript,
    parameters="""required_parameter[!this], optional_parameter,
        arrow_function > parameter:identifier""",
    classes="class_declaration|abstract_class_declaration|class",
    interfaces="interface_declaration",
    signatures=f"""abstract_method_signature > {_MEMBER},
        interface_body > method_signature > {_MEMBER}""",
    fields=f"""public_field_definition[!arrow_function|function_expression] > {_MEMBER},
        interface_body > property_signature > {_MEMBER},
        {_PARAMETER}[accessibility_modifier|'readonly'] > pattern:identifier,
        assignment_expression > first:{JAVASCRIPT.field_uses}""",
    bases=f"""extends_clause > identifier|member_expression,
        implements_clause|extends_type_clause > {_TYPE}""",
    types="identifier|type_identifier",
    type_arguments="type_arguments",
)
TSX = replace(TYPESCRIPT, grammar=tree_sitter_typescript.language_tsx)
