//! The variables of a program, and a guess at their types. A wrong guess only wastes or loses an edit.

use std::collections::HashMap;

use sharkfuzz_engine::regex;

use super::role::Role;
use super::tree::{Node, Tree};

/// The type of every number. In a language without types, that of all that is no collection.
pub(crate) const NUMBER: &str = "number";
/// In a language without types, or after `auto`.
const COLLECTION: &str = "collection";

pub(crate) struct Variable<'a> {
    pub(crate) name: Node<'a>,
    /// The declaration, parameter, loop or assignment that brings it in.
    pub(crate) owner: Node<'a>,
    scope: Node<'a>,
    /// As declared, but with one name for all numbers, and `[]` for each level of array or vector.
    pub(crate) type_name: String,
}

pub(crate) struct Variables<'a> {
    all: Vec<Variable<'a>>,
    /// The places in `all` of those with each name.
    by_name: HashMap<&'a str, Vec<usize>>,
    /// Every place where a name stands.
    mentions: HashMap<&'a str, Vec<Node<'a>>>,
}

impl<'a> Variables<'a> {
    pub(crate) fn new(tree: &'a Tree) -> Self {
        let mut mentions: HashMap<_, Vec<_>> = HashMap::new();
        let is_name = |it: &Node<'_>| it.kind().ends_with("identifier") && it.parts().count() == 0;
        for node in tree.root().inward().filter(is_name) {
            mentions.entry(node.text()).or_default().push(node);
        }
        let mut all: Vec<Variable<'a>> = Vec::new();
        let mut by_name: HashMap<_, Vec<usize>> = HashMap::new();
        for name in tree.root().inward().filter(|it| it.is(Role::Name)) {
            let Some(owner) = owner(name).filter(|_| name.text() != "_") else {
                continue;
            };
            let scope = scope(owner);
            let namesakes = by_name.entry(name.text()).or_default();
            if namesakes.iter().all(|&it| all[it].scope != scope) {
                namesakes.push(all.len());
                let uses = mentions[name.text()].iter().copied();
                let uses = uses.filter(|it| scope.holds(&it.range()));
                let type_name = declared_type(name, owner).unwrap_or_else(|| type_by_use(uses));
                all.push(Variable {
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

    /// The places where this very variable stands.
    pub(crate) fn uses(&self, variable: &Variable<'a>) -> Vec<Node<'a>> {
        let is_same = |it: &Node<'a>| self.named(*it).is_some_and(|it| it.name == variable.name);
        let mentions = self.mentions(variable.name.text()).iter().copied();
        mentions.filter(is_same).collect()
    }

    /// Those that can be named at a node.
    pub(crate) fn visible(&self, at: Node<'a>) -> impl Iterator<Item = &Variable<'a>> {
        let function = |node: Node<'a>| node.outward().find(|it| it.is(Role::Function));
        let own_function = function(at);
        let in_scope = self
            .all
            .iter()
            .filter(move |it| it.scope.holds(&at.range()));
        in_scope.filter(move |it| {
            let may_follow = it.scope.kind().contains("comprehension")
                || it.scope.kind() == "generator_expression"
                || (!at.tree.dialect.is_c_or_cpp() && function(it.name) != own_function);
            may_follow || it.name.range().end <= at.range().start
        })
    }

    /// The variable that a name stands for.
    pub(crate) fn named(&self, name: Node<'a>) -> Option<&Variable<'a>> {
        let namesakes = self
            .by_name
            .get(name.text())?
            .iter()
            .map(|&it| &self.all[it]);
        let candidates = namesakes.filter(|it| it.scope.holds(&name.range()));
        candidates.min_by_key(|it| it.scope.range().len())
    }

    /// `None` where there is no telling.
    pub(crate) fn type_of(&self, node: Node<'a>) -> Option<&str> {
        let (mut node, mut depth) = (node.bare(), 0);
        while node.is(Role::Index) {
            (node, depth) = (node.parts().next()?, depth + 1);
        }
        let declared = &*self.named(node.only(Role::Name)?)?.type_name;
        (0..depth).try_fold(declared, |name, _| name.strip_suffix("[]"))
    }

    /// Whether an expression may be a number.
    pub(crate) fn is_number(&self, node: Node<'a>) -> bool {
        let node = node.bare();
        match node.role() {
            Role::Number | Role::Cast => true,
            Role::Name => self.type_of(node) == Some(NUMBER),
            Role::Index => {
                let is_slice = node.parts().any(|it| it.kind() == "slice");
                !is_slice && self.type_of(node).is_none_or(|it| it == NUMBER)
            }
            Role::Member => true,
            Role::Unary => node.text().starts_with('-'),
            Role::Call => !regex!(concat!(
                "^(range|input|print.*|map|list|set|tuple|dict|str|sorted|reversed|split|.?strip|join|zip|",
                "enumerate|deque|defaultdict|Counter|readline|readLine|next|nextLine|equals|contains.*|is.*|",
                "empty|begin|end|toString|substring|substr|toCharArray|format|append|items|keys|values)$"
            ))
            .is_match(node.callee()),
            Role::Binary => {
                let is_other = |it: Node<'_>| {
                    matches!(it.role(), Role::Text | Role::List)
                };
                regex!(r"^([-+*/%&|^]|//|\*\*|<<|>>)$").is_match(node.operator())
                    && !node.parts().any(is_other)
                    && !is_stream(node)
            }
            _ => false,
        }
    }
}

/// Whether it is a chain of `<<` or `>>` that prints or reads.
pub(crate) fn is_stream(node: Node<'_>) -> bool {
    matches!(node.operator(), "<<" | ">>")
        && regex!(r"^(std::)?(cin|cout|cerr|[io]s|ss)\b").is_match(node.text())
}

/// What brings in a variable, if the name stands where that happens.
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
            // The first argument of a macro such as `rep(i, n)`.
            ("comma_expression", "left") if parent.parent().parent().is(Role::For) => {
                return Some(parent.parent().parent()).filter(|it| it.kind() == "if_statement");
            }
            (kind, "") => regex!("pattern|parameters?$|declarator").is_match(kind),
            _ => false,
        };
        let is_function = parent.kind() == "function_declarator"
            && !parent.outward().any(|it| it.is(Role::Block));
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
    let is_scope = |it: &Node<'_>| match owner.tree.dialect.is_python() {
        true => it.is(Role::Function) || regex!("comprehension|generator").is_match(it.kind()),
        false => {
            matches!(it.role(), Role::Block | Role::For | Role::Function)
                || matches!(it.kind(), "class_body" | "field_declaration_list")
        }
    };
    owner.outward().find(is_scope).unwrap_or(owner.tree.root())
}

fn declared_type(name: Node<'_>, owner: Node<'_>) -> Option<String> {
    let written = owner
        .child("type")
        .filter(|_| name.tree.dialect.has_types())?
        .text();
    if matches!(written, "auto" | "var") {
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
    let is_number = regex!(concat!(
        r"^((unsigned|signed|long|short|int|double|float)\s*)+$|^(u?ll|LL|ld|lint|size_t|__int128|",
        r"u?int\d+_t|[iuf](\d+|size)|Integer|Long|Double)$"
    ));
    let element = if is_number.is_match(element) {
        NUMBER
    } else {
        element
    };
    Some(format!("{element}{}", "[]".repeat(depth)))
}

fn type_by_use<'a>(mut uses: impl Iterator<Item = Node<'a>>) -> String {
    let shows_collection = |name: Node<'_>| {
        let parent = name.parent();
        let given = parent.child("right").or(parent.child("value"));
        let is_made =
            regex!(r"^(\[|\{|(list|set|sorted|deque|dict|defaultdict|Counter)\(|vec!|new )");
        (matches!(parent.role(), Role::Index | Role::Member) && parent.parts().next() == Some(name))
            || name.field() == "object"
            || (name.field() == "right" && parent.kind().starts_with("for_"))
            || parent.parent().callee() == "len"
            || given.is_some_and(|it| {
                it != name
                    && !parent.is(Role::Binary)
                    && !parent.is(Role::For)
                    && is_made.is_match(it.text())
            })
    };
    if uses.any(shows_collection) {
        COLLECTION
    } else {
        NUMBER
    }
    .to_owned()
}
