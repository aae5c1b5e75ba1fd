//! One set of names for the nodes of all six grammars.

use NodeRole::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NodeRole {
    Name,
    Number,
    /// A string or a character.
    Text,
    Boolean,
    Binary,
    Unary,
    Ternary,
    Assignment,
    /// An increment or a decrement, such as `i++`.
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
    /// A `break` or a `continue`.
    Jump,
    /// An expression that is used as a statement.
    Simple,
    Declaration,
    Function,
    Other,
}

impl NodeRole {
    /// The role of the nodes that tree-sitter calls `kind`.
    pub(super) fn of(kind: &str) -> Self {
        let has_kind = |row: &&(Self, &str)| row.1.split_whitespace().any(|it| it == kind);
        KINDS.iter().find(has_kind).map_or(Other, |row| row.0)
    }
}

#[rustfmt::skip]
const KINDS: &[(NodeRole, &str)] = &[
    (Name, "identifier field_identifier property_identifier"),
    (Number, "integer float number number_literal integer_literal float_literal
              decimal_integer_literal hex_integer_literal decimal_floating_point_literal"),
    (Text, "string string_literal char_literal character_literal"),
    (Boolean, "true false boolean_literal"),
    (Binary, "binary_expression binary_operator boolean_operator comparison_operator"),
    (Unary, "unary_expression unary_operator not_operator"),
    (Ternary, "conditional_expression ternary_expression"),
    (Assignment, "assignment augmented_assignment assignment_expression
                  augmented_assignment_expression compound_assignment_expr"),
    (Update, "update_expression"),
    (Call, "call call_expression method_invocation"),
    (Index, "subscript subscript_expression array_access index_expression"),
    (Member, "attribute field_expression field_access member_expression"),
    (Cast, "cast_expression type_cast_expression"),
    (Parentheses, "parenthesized_expression condition_clause"),
    (List, "argument_list arguments tuple list expression_list pattern_list tuple_pattern
            initializer_list array_initializer array array_expression tuple_expression"),
    (Block, "block module compound_statement statement_block constructor_body"),
    (If, "if_statement elif_clause if_expression"),
    (For, "for_statement for_range_loop enhanced_for_statement for_in_statement for_expression"),
    (While, "while_statement do_statement while_expression loop_expression"),
    (Return, "return_statement return_expression"),
    (Jump, "break_statement continue_statement break_expression continue_expression"),
    (Simple, "expression_statement"),
    (Declaration, "declaration field_declaration local_variable_declaration lexical_declaration
                   variable_declaration let_declaration const_item static_item"),
    (Function, "function_definition method_declaration constructor_declaration function_item
                function_declaration function_expression arrow_function method_definition
                lambda lambda_expression closure_expression"),
];
