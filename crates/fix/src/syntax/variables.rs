//! The variables of a program, and a guess at their types. A wrong guess only wastes or loses an
//! edit.

use std::collections::HashMap;

use sharkfuzz_engine::regex;

use super::role::NodeRole::*;
use super::tree::{Node, Tree};

/// The type name of every number. Where no type is written, all but collections get it.
pub(crate) const NUMBER: &str = "number";
/// The type name of a collection whose type is not written, as in Python or after `auto`.
const COLLECTION: &str = "collection";

pub(crate) struct SourceVariable<'a> {
    pub(crate) name: Node<'a>,
    /// The declaration, parameter, loop or assignment that introduces the variable.
    pub(crate) owner: Node<'a>,
    scope: Node<'a>,
    /// The declared type, but with one name for all numbers, and `[]` for each level of array or
    /// vector.
    pub(crate) type_name: String,
}

pub(crate) struct Variables<'a> {
    all: Vec<SourceVariable<'a>>,
    /// For each name, the indices in `all` of the variables that have it.
    by_name: HashMap<&'a str, Vec<usize>>,
    /// Every place where a name stands.
    mentions: HashMap<&'a str, Vec<Node<'a>>>,
}

impl<'a> Variables<'a> {
    pub(crate) fn new(tree: &'a Tree) -> Self {
        let mut mentions: HashMap<_, Vec<_>> = HashMap::new();
        let is_name = |it: &Node<'_>| it.kind().ends_with("identifier") && it.parts().count() == 0;
        for node in tree.nodes().filter(is_name) {
            mentions.entry(node.text()).or_default().push(node);
        }
        let mut all: Vec<SourceVariable<'a>> = Vec::new();
        let mut by_name: HashMap<_, Vec<usize>> = HashMap::new();
        for name in tree.nodes().filter(|it| it.is(Name)) {
            let Some(owner) = owner(name).filter(|_| name.text() != "_") else {
                continue;
            };
            let scope = scope(owner);
            let namesakes = by_name.entry(name.text()).or_default();
            if namesakes.iter().all(|&it| all[it].scope != scope) {
                namesakes.push(all.len());
                let type_name = declared_type(name, owner).unwrap_or_else(|| {
                    let mut uses = mentions[name.text()].iter();
                    let is_collection =
                        uses.any(|&it| scope.holds(it) && is_used_as_collection(it));
                    if is_collection { COLLECTION } else { NUMBER }.to_owned()
                });
                all.push(SourceVariable {
                    name,
                    owner,
                    scope,
                    type_name,
                });
            }
        }
        Self {
            all,
            by_name,
            mentions,
        }
    }

    pub(crate) fn mentions(&self, name: &str) -> &[Node<'a>] {
        self.mentions.get(name).map_or(&[], |it| it)
    }

    pub(crate) fn is_mentioned_in(&self, name: &str, node: Node<'a>) -> bool {
        self.mentions(name).iter().any(|&it| node.holds(it))
    }

    /// Whether a node is the name that introduces its variable.
    pub(crate) fn is_declared_at(&self, name: Node<'a>) -> bool {
        self.named(name).is_some_and(|it| it.name == name)
    }

    /// The places where a variable stands, without those of others that have its name.
    pub(crate) fn uses(&self, variable: &SourceVariable<'a>) -> Vec<Node<'a>> {
        let is_same = |it: &Node<'a>| self.named(*it).is_some_and(|it| it.name == variable.name);
        let mentions = self.mentions(variable.name.text()).iter().copied();
        mentions.filter(is_same).collect()
    }

    /// The variables that can be named at a node.
    pub(crate) fn visible(&self, at: Node<'a>) -> impl Iterator<Item = &SourceVariable<'a>> {
        let function = at.enclosing(Function);
        let in_scope = self.all.iter().filter(move |it| it.scope.holds(at));
        in_scope.filter(move |it| {
            let may_follow = it.scope.kind().contains("comprehension")
                || it.scope.kind() == "generator_expression"
                || (!at.tree.language.is_c_or_cpp() && it.name.enclosing(Function) != function);
            may_follow || it.name.end() <= at.start()
        })
    }

    /// The variable that a name stands for.
    pub(crate) fn named(&self, name: Node<'a>) -> Option<&SourceVariable<'a>> {
        let namesakes = self.by_name.get(name.text())?.iter();
        let candidates = (namesakes.map(|&it| &self.all[it])).filter(|it| it.scope.holds(name));
        candidates.min_by_key(|it| it.scope.range().len())
    }

    /// The type of a variable or of one of its elements, or `None` for any other expression.
    pub(crate) fn type_of(&self, node: Node<'a>) -> Option<&str> {
        let (mut node, mut depth) = (node.bare(), 0);
        while node.is(Index) {
            (node, depth) = (node.first_part()?, depth + 1);
        }
        let declared = &*self.named(node.only(Name)?)?.type_name;
        (0..depth).try_fold(declared, |name, _| name.strip_suffix("[]"))
    }

    /// Whether an expression may be a number.
    pub(crate) fn is_number(&self, node: Node<'a>) -> bool {
        let node = node.bare();
        match node.role() {
            Number | Cast => true,
            Name => self.type_of(node) == Some(NUMBER),
            Index => {
                let is_slice = node.parts().any(|it| it.kind() == "slice");
                !is_slice && self.type_of(node).is_none_or(|it| it == NUMBER)
            }
            Member => true,
            Unary => node.text().starts_with('-'),
            Call => !returns_no_number(node.callee()),
            Binary => {
                regex!(r"^([-+*/%&|^]|//|\*\*|<<|>>)$").is_match(node.operator())
                    && !node.parts().any(|it| matches!(it.role(), Text | List))
                    && !is_stream(node)
            }
            _ => false,
        }
    }
}

/// Whether a function with this name is known to return something other than a number.
fn returns_no_number(function: &str) -> bool {
    let names = regex!(concat!(
        "^(range|input|print.*|map|list|set|tuple|dict|str|sorted|reversed|split|.?strip|join|",
        "zip|enumerate|deque|defaultdict|Counter|read[lL]ine|next|nextLine|equals|contains.*|",
        "is.*|empty|begin|end|toString|substring|substr|toCharArray|format|append|items|keys|",
        "values)$"
    ));
    names.is_match(function)
}

/// Whether a node is a chain of `<<` or `>>` that prints or reads.
pub(crate) fn is_stream(node: Node<'_>) -> bool {
    matches!(node.operator(), "<<" | ">>")
        && regex!(r"^(std::)?(cin|cout|cerr|[io]s|ss)\b").is_match(node.text())
}

/// The declaration, parameter, loop or assignment in which this name introduces a variable, if any.
fn owner(name: Node<'_>) -> Option<Node<'_>> {
    for node in name.outward() {
        let parent = node.parent();
        let binds = match (parent.kind(), node.field()) {
            (_, "declarator" | "pattern") => true,
            ("assignment" | "for_statement" | "for_in_clause" | "for_in_statement", "left") => true,
            (kind, "name") => {
                regex!("declarator|parameter|enhanced_for|preproc_def|(const|static)_item")
                    .is_match(kind)
            }
            // The first argument of a macro such as `rep(i, n)` is the loop's variable.
            ("comma_expression", "left") if parent.grandparent().is(For) => {
                return Some(parent.grandparent()).filter(|it| it.kind() == "if_statement");
            }
            (kind, "") => regex!("pattern|parameters?$|declarator").is_match(kind),
            _ => false,
        };
        let is_function =
            parent.kind() == "function_declarator" && parent.enclosing(Block).is_none();
        if !binds || is_function {
            return None;
        }
        if !regex!("declarator|pattern").is_match(parent.kind()) {
            return Some(parent);
        }
    }
    None
}

fn scope(owner: Node<'_>) -> Node<'_> {
    let is_scope = |it: &Node<'_>| match owner.is_python() {
        true => it.is(Function) || regex!("comprehension|generator").is_match(it.kind()),
        false => {
            matches!(it.role(), Block | For | Function)
                || matches!(it.kind(), "class_body" | "field_declaration_list")
        }
    };
    owner.outward().find(is_scope).unwrap_or(owner.tree.root())
}

fn declared_type(name: Node<'_>, owner: Node<'_>) -> Option<String> {
    let written = owner.child("type")?.text();
    if !name.tree.language.has_types() || matches!(written, "auto" | "var") {
        return None;
    }
    let declarators = name.outward().take_while(|&it| it != owner);
    let levels = |it: Node<'_>| match it.kind() {
        "array_declarator" | "pointer_declarator" => 1,
        _ => (it.child("dimensions")).map_or(0, |it| it.text().matches('[').count()),
    };
    let level = regex!(r"(std::)?(vector|Vec)\s*<|\[\s*\]");
    let depth = declarators.map(levels).sum::<usize>() + level.find_iter(written).count();
    let element = level.replace_all(written, "");
    let element = element.trim_end_matches(['>', ' ']).trim_start_matches('&');
    let number = regex!(concat!(
        r"^((unsigned|signed|long|short|int|double|float)\s*)+$|^(u?ll|LL|ld|lint|size_t|__int128|",
        r"u?int\d+_t|[iuf](\d+|size)|Integer|Long|Double)$"
    ));
    let element = number.replace(element, NUMBER);
    Some(format!("{element}{}", "[]".repeat(depth)))
}

/// Whether the code around a name shows that it stands for a collection.
fn is_used_as_collection(name: Node<'_>) -> bool {
    let parent = name.parent();
    let given = parent.given_value().filter(|&it| it != name);
    let creation = regex!(r"^(\[|\{|(list|set|sorted|deque|dict|defaultdict|Counter)\(|vec!|new )");
    let is_created = given.is_some_and(|it| creation.is_match(it.text()));
    (matches!(parent.role(), Index | Member) && name.is_first_part())
        || name.field() == "object"
        || (name.field() == "right" && parent.kind().starts_with("for_"))
        || parent.parent().callee() == "len"
        || (is_created && !matches!(parent.role(), Binary | For))
}
