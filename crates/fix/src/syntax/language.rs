//! How each language spells what an edit adds. In a template, `{}` stands for the code that is
//! there.

use tree_sitter::Language;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LanguageId {
    Python,
    C,
    Cpp,
    Java,
    JavaScript,
    Rust,
}

/// Pieces of code, the likeliest first.
type Snippets = &'static [&'static str];

pub(crate) struct LanguageSpec {
    pub(crate) id: LanguageId,
    pub(super) grammar: fn() -> Language,
    pub(crate) and: &'static str,
    pub(crate) or: &'static str,
    pub(crate) not: &'static str,
    /// The operator that divides integers.
    pub(crate) divide: &'static str,
    /// What ends a statement.
    pub(crate) end: &'static str,
    /// The suffix of a literal that needs 64 bits.
    pub(crate) long: &'static str,
    pub(crate) infinities: Snippets,
    /// Pairs of a type and a wider one.
    pub(crate) wider: &'static [(&'static str, &'static str)],
    /// Templates that turn an operand into a long integer, a real number and a 128-bit integer.
    pub(crate) widen: Snippets,
    /// Templates for the greater and the lesser of `{}` and `{other}`.
    pub(crate) extremes: Snippets,
    /// Templates that wrap a number. The first takes its absolute value.
    pub(crate) around_number: Snippets,
    pub(crate) around_collection: Snippets,
    pub(crate) length: Snippets,
    pub(crate) is_not_empty: Snippets,
    /// Statements that sort, reverse or clear a collection.
    pub(crate) sort: Snippets,
    /// Groups of names that are easily mixed up, with spaces between them.
    pub(crate) siblings: Snippets,
}

impl LanguageSpec {
    /// The language whose usual file extension this is.
    pub(crate) fn of(extension: &str) -> Option<&'static Self> {
        Some(match extension {
            "py" => &PYTHON,
            "c" => &C,
            "cpp" => &CPP,
            "java" => &JAVA,
            "js" => &JAVASCRIPT,
            "rs" => &RUST,
            _ => return None,
        })
    }

    pub(crate) fn is_python(&self) -> bool {
        self.id == LanguageId::Python
    }

    pub(crate) fn is_c_or_cpp(&self) -> bool {
        matches!(self.id, LanguageId::C | LanguageId::Cpp)
    }

    pub(crate) fn has_types(&self) -> bool {
        !self.wider.is_empty()
    }
}

#[rustfmt::skip]
const PYTHON: LanguageSpec = LanguageSpec {
    id: LanguageId::Python,
    grammar: || tree_sitter_python::LANGUAGE.into(),
    and: "and", or: "or", not: "not ", divide: "//", end: "", long: "",
    infinities: &["10**18", "10**30", "float('inf')"],
    wider: &[],
    widen: &[],
    extremes: &["max({other}, {})", "min({other}, {})"],
    around_number: &["abs({})", "int({})", "round({})"],
    around_collection: &["sorted({})", "set({})", "{}[::-1]", "{}[1:]", "{}[:-1]", "{}[:]", "len({})"],
    length: &["len({})"],
    is_not_empty: &["{}"],
    sort: &["{}.sort()", "{}.sort(reverse=True)", "{}.reverse()"],
    siblings: &[
        "min max", "any all", "floor ceil", "bisect bisect_left bisect_right", "pop popleft", "append appendleft",
        "append extend", "sort reverse", "sorted reversed", "find rfind", "lower upper", "islower isupper",
        "startswith endswith", "strip lstrip rstrip", "remove discard", "keys values", "int float", "int round",
        "permutations combinations combinations_with_replacement", "gcd lcm", "sqrt isqrt", "list set", "sum len",
    ],
};

#[rustfmt::skip]
const C: LanguageSpec = LanguageSpec {
    id: LanguageId::C,
    grammar: || tree_sitter_c::LANGUAGE.into(),
    and: "&&", or: "||", not: "!", divide: "/", end: ";", long: "LL",
    infinities: &["2000000000", "1000000000000000000LL", "4000000000000000000LL"],
    wider: &[("int", "long long"), ("unsigned", "unsigned long long"), ("short", "int"), ("char", "int"),
             ("float", "double"), ("double", "long double"), ("long long", "__int128"), ("ll", "__int128")],
    widen: &["1LL * {}", "(double){}", "(__int128){}"],
    extremes: &[],
    around_number: &["abs({})", "(long long)({})"],
    around_collection: &[],
    length: &[],
    is_not_empty: &[],
    sort: &[],
    siblings: &["min max", "MIN MAX", "floor ceil round", "abs llabs fabs", "sqrt sqrtl", "pow powl",
                "INT_MAX INT_MIN", "INT_MAX LLONG_MAX", "INT_MIN LLONG_MIN"],
};

#[rustfmt::skip]
const CPP: LanguageSpec = LanguageSpec {
    id: LanguageId::Cpp,
    grammar: || tree_sitter_cpp::LANGUAGE.into(),
    extremes: &["max({other}, {})", "min({other}, {})"],
    length: &["(int){}.size()"],
    is_not_empty: &["!{}.empty()"],
    sort: &["sort({}.begin(), {}.end());", "reverse({}.begin(), {}.end());", "{}.clear();"],
    siblings: &[
        "min max", "chmin chmax", "min_element max_element", "floor ceil round", "abs llabs fabs", "sqrt sqrtl",
        "pow powl", "lower_bound upper_bound", "front back", "pop_front pop_back", "push_front push_back",
        "first second", "begin rbegin", "sort stable_sort reverse", "set multiset", "greater less", "find rfind",
        "INT_MAX INT_MIN", "INT_MAX LLONG_MAX", "INT_MIN LLONG_MIN", "stoi stoll",
        "__builtin_popcount __builtin_popcountll",
    ],
    ..C
};

#[rustfmt::skip]
const JAVA: LanguageSpec = LanguageSpec {
    id: LanguageId::Java,
    grammar: || tree_sitter_java::LANGUAGE.into(),
    long: "L",
    infinities: &["2000000000", "1000000000000000000L", "4000000000000000000L"],
    wider: &[("int", "long"), ("Integer", "Long"), ("short", "int"), ("byte", "int"), ("float", "double")],
    widen: &["(long) {}", "(double) {}"],
    extremes: &["Math.max({other}, {})", "Math.min({other}, {})"],
    around_number: &["Math.abs({})"],
    length: &["{}.length", "{}.size()", "{}.length()"],
    is_not_empty: &["!{}.isEmpty()"],
    sort: &["java.util.Arrays.sort({});", "java.util.Collections.sort({});", "{}.clear();"],
    siblings: &[
        "min max", "floor ceil round", "print println", "err out", "next nextLine", "nextInt nextLong",
        "parseInt parseLong", "first last", "pollFirst pollLast", "peekFirst peekLast", "addFirst addLast",
        "getFirst getLast", "poll peek", "firstKey lastKey", "floor lower", "ceiling higher", "floorKey lowerKey",
        "ceilingKey higherKey", "indexOf lastIndexOf", "startsWith endsWith", "MAX_VALUE MIN_VALUE", "Integer Long",
        "HashSet TreeSet LinkedHashSet", "HashMap TreeMap LinkedHashMap", "toUpperCase toLowerCase",
        "isUpperCase isLowerCase", "getKey getValue", "pollFirst peekFirst first", "pollLast peekLast last",
    ],
    ..C
};

#[rustfmt::skip]
const JAVASCRIPT: LanguageSpec = LanguageSpec {
    id: LanguageId::JavaScript,
    grammar: || tree_sitter_javascript::LANGUAGE.into(),
    long: "",
    infinities: &["Infinity"],
    wider: &[],
    widen: &[],
    around_number: &["Math.abs({})", "Math.floor({})", "Number({})"],
    length: &["{}.length"],
    is_not_empty: &["{}.length"],
    sort: &["{}.sort((a, b) => a - b);", "{}.reverse();"],
    siblings: &["min max", "floor ceil round", "pop shift", "push unshift", "some every", "indexOf lastIndexOf"],
    ..JAVA
};

#[rustfmt::skip]
const RUST: LanguageSpec = LanguageSpec {
    id: LanguageId::Rust,
    grammar: || tree_sitter_rust::LANGUAGE.into(),
    long: "",
    infinities: &["2_000_000_000", "1_000_000_000_000_000_000"],
    wider: &[("i32", "i64"), ("u32", "u64"), ("i64", "i128"), ("u64", "u128"), ("f32", "f64")],
    widen: &[],
    extremes: &["std::cmp::max({other}, {})", "std::cmp::min({other}, {})"],
    around_number: &[],
    length: &["{}.len()"],
    is_not_empty: &["!{}.is_empty()"],
    sort: &["{}.sort();", "{}.reverse();", "{}.clear();"],
    siblings: &["min max", "MIN MAX", "floor ceil round", "pop_front pop_back", "push_front push_back",
                "first last", "any all"],
    ..C
};
