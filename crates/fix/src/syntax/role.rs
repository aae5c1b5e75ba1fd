//! One set of names for the nodes of six grammars.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Name,
    Number,
    /// A string or a character.
    Text,
    Boolean,
    Binary,
    Unary,
    Ternary,
    Assignment,
    /// `i++`.
    Update,
    Call,
    Index,
    Member,
    Cast,
    Parentheses,
    /// Expressions with commas between them, such as arguments.
    List,
    Block,
    If,
    For,
    While,
    Return,
    /// `break` or `continue`.
    Jump,
    /// An expression as a statement.
    Simple,
    Declaration,
    Function,
    Other,
}

impl Role {
    /// `kind` is tree-sitter's name for a node.
    pub(super) fn of(kind: &str) -> Self {
        let has_kind = |row: &&(Self, &str)| row.1.split_whitespace().any(|it| it == kind);
        KINDS.iter().find(has_kind).map_or(Self::Other, |row| row.0)
    }
}

#[rustfmt::skip]
const KINDS: &[(Role, &str)] = &[
    (Role::Name, "identifier field_identifier property_identifier"),
    (Role::Number, "integer float number number_literal integer_literal float_literal
                    decimal_integer_literal hex_integer_literal decimal_floating_point_literal"),
    (Role::Text, "string string_literal char_literal character_literal"),
    (Role::Boolean, "true false boolean_literal"),
    (Role::Binary, "binary_expression binary_operator boolean_operator comparison_operator"),
    (Role::Unary, "unary_expression unary_operator not_operator"),
    (Role::Ternary, "conditional_expression ternary_expression"),
    (Role::Assignment, "assignment augmented_assignment assignment_expression
                        augmented_assignment_expression compound_assignment_expr"),
    (Role::Update, "update_expression"),
    (Role::Call, "call call_expression method_invocation"),
    (Role::Index, "subscript subscript_expression array_access index_expression"),
    (Role::Member, "attribute field_expression field_access member_expression"),
    (Role::Cast, "cast_expression type_cast_expression"),
    (Role::Parentheses, "parenthesized_expression condition_clause"),
    (Role::List, "argument_list arguments tuple list expression_list pattern_list tuple_pattern
                  initializer_list array_initializer array array_expression tuple_expression"),
    (Role::Block, "block module compound_statement statement_block constructor_body"),
    (Role::If, "if_statement elif_clause if_expression"),
    (Role::For, "for_statement for_range_loop enhanced_for_statement for_in_statement for_expression"),
    (Role::While, "while_statement do_statement while_expression loop_expression"),
    (Role::Return, "return_statement return_expression"),
    (Role::Jump, "break_statement continue_statement break_expression continue_expression"),
    (Role::Simple, "expression_statement"),
    (Role::Declaration, "declaration field_declaration local_variable_declaration lexical_declaration
                         variable_declaration let_declaration const_item static_item"),
    (Role::Function, "function_definition method_declaration constructor_declaration function_item
                      function_declaration function_expression arrow_function method_definition
                      lambda lambda_expression closure_expression"),
];
