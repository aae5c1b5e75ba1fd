use super::*;
use crate::syntax::LanguageSpec;

fn edited(extension: &str, text: &str) -> Vec<(&'static str, String)> {
    let tree = Tree::parse(text, LanguageSpec::of(extension).unwrap()).unwrap();
    let hints = Hints {
        numbers: vec![998_244_353],
        words: vec!["Yes".into(), "No".into()],
        limits: vec![200_000],
    };
    let variables = Variables::new(&tree);
    let edits = edits(&tree, &variables, &hints, &|_| true).into_iter();
    edits
        .map(|(kind, edit)| (kind.name, edit.apply(text)))
        .collect()
}

/// Each row is a kind, a language, and a program in which `«old→new»` marks the edit.
#[rustfmt::skip]
const EXAMPLES: &[(&str, &str, &str)] = &[
    ("deeper recursion", "py", "«→import sys\nsys.setrecursionlimit(10**6)\n»def f(n):\n    return f(n - 1)\n"),
    ("larger constant", "py", "INF = «10**9→10**18»\n"),
    ("larger constant", "cpp", "#define MAX «1005→200005» // rows\nint a[MAX];\n"),
    ("larger constant", "c", "const «int→long long» INF = «1e9→1000000000000000000LL»;\n"),
    ("wider type", "c", "int main() { «int→long long» s; scanf(\"%«→ll»d\", &s); printf(\"%c %«→ll»d\", 1, s); }"),
    ("wider type", "cpp", "int main() { vector<«int→long long»> a(n); }"),
    ("wider type", "java", "class A { void f() { «int→long»[] a = new «int→long»[n]; a[0] = s.next«Int→Long»(); } }"),
    ("wider type", "java", "class A { «int→long» f() { «int→long» a = 1; «int→long» b = a + 1; return b; } }"),
    ("wider type", "java", "class A { void f() { «int→long» s = 0; Set<«Integer→Long»> a = new HashSet<>(); a.add(s); } }"),
    ("wider type", "java", "class A { void f() { «int→long» s = 0; Map<«Integer→Long», Integer> a = new HashMap<«Integer→Long», Integer>(); a.put(s, 1); } }"),
    ("wider type", "cpp", "void f() { «int→long long» s = 0; set<«int→long long»> a; a.insert(s); }"),
    ("first value", "c", "int main() { int n, sum«→ = 0»; scanf(\"%d\", &n); sum += n; }"),
    ("first value", "cpp", "int main() { int seen[26]«→ = {0}»; seen[1]++; }"),
    ("moved bracket", "py", "x = min(a, b«→)» + c«)→»\n"),
    ("moved bracket", "py", "x = «→abs(»a - «abs(→»b)\n"),
    ("moved bracket", "cpp", "int f() { return a[i«]→» - 1«→]»; }"),
    ("moved bracket", "java", "class A { int f() { return Math.max(a, b«)→» + c«→)»; } }"),
    ("unused value", "py", "a[i] «==→=» 1\n"),
    ("unused value", "py", "s = input()\n«→s = »s.zfill(5)\n"),
    ("restored comment", "py", "a = 1\n# print(a)\n«→print(a)\n»exit()\n"),
    ("special case", "py", "ok = int(s) == 316«→ or int(s) == 0»\n"),
    ("special case", "c", "int f() { return a && «n > 4→(n > 4 || n == 1)»; }"),
    ("index", "py", "a = [1]\nv = a[0]\nprint(2 * «v→a[v]»)\n"),
    ("variable for an expression", "py", "n = m = 1\nprint(«n * n→m»)\n"),
    ("comparison", "py", "ok = x «>→>=» 0 and y «<→<=» 9\n"),
    ("range", "c", "void f() { for (i = «1→0»; i < n«→ - 1»; i++) g(i); }"),
    ("conversion", "py", "print(«*a→''.join(a)»)\n"),
    ("string", "py", "a = 'abcdefghijklmnopqrstuvw«s→x»yz'\n"),
    ("wider arithmetic", "cpp", "long long f(int a, int b) { return «→1LL * »a * b; }"),
    ("wider arithmetic", "java", "class A { long f(int k) { return 1«→L» << k; } }"),
    ("string", "py", "print('«YES→Yes»' if ok else '«NO→No»')\n"),
    ("string", "c", "int main() { printf(\"«YES→Yes»\\n\"); }"),
    ("constant of the right program", "py", "MOD = «998244355→998244353»\n"),
    ("modulus", "py", "M = 10**9 + 7\na = b = 1\nprint(«a + b→(a + b) % M»)\n"),
    ("comparison", "py", "ok = 0 <= x «<=→<» n\n"),
    ("comparison", "java", "class A { boolean f(String s) { return «s == \"o\"→s.equals(\"o\")»; } }"),
    ("comparison", "rs", "fn main() { println!(\"{}\", a «<→<=» b); }"),
    ("sibling function", "py", "from bisect import bisect_left«→, bisect_right»\nbisect_«left→right»(a, x)\n"),
    ("constant off by one", "js", "const a = b« + 1→»;\n"),
    ("constant off by one", "cpp", "#define rep(i, a, b) for (int i = a; i < b; i++)\nint main() { rep(i, «1→0», n) s += i; }"),
    ("range", "py", "for i in range(«n→1, n + 1»): pass\n"),
    ("range", "c", "void f() { for (int i = «0→n - 1»; i «< n→>= 0»; i«++→--») g(i); }"),
    ("division", "py", "x = «a→(a + b - 1)» // b\n"),
    ("conversion", "py", "print(max(a«→, default=0»))\n"),
    ("swapped operands", "cpp", "int f() { return a[«i→j»][«j→i»]; }"),
    ("deleted statement", "py", "if a:\n    «print(a)→pass»\n"),
    ("deleted statement", "py", "«print(a)  # debug\nprint(b)\n→»print(c)\n"),
    ("expression off by one", "py", "n = k = 1\nx = 2 * «n→(n + 1)»\n"),
    ("logic", "java", "class A { void f() { while (a) { if (b) «break→continue»; } } }"),
    ("branch", "py", "if a:\n    f()\n«elif→if» b:\n    g()\n"),
    ("branch", "py", "«if→while» a:\n    f()\ng()\n"),
    ("branch", "java", "class A { void f() { if (a) g(); «→else »if (b) h(); k(); } }"),
    ("branch", "c", "void f() { if (a) g(); «else →»if (b) h(); k(); }"),
    ("branch", "c", "void f() { if (a) g(); else «if (b) →»h(); }"),
    ("range", "c", "void f() { for (i = «0→1»; i «<→<=» n; i += 1) g(i); }"),
    ("dropped part", "py", "x = a * («b + c→b»)\n"),
    ("arithmetic operator", "py", "s = 0\ns «=→+=» 2\n"),
    ("moved statement", "py", "«s = 0\n→»for r in a:\n    «→s = 0\n    »s += r\n"),
    ("added statement", "py", "a = list(input())«→\na.sort()»\nprint(a[0])\n"),
    ("added statement", "c", "int main() { if (a) «puts(s);→{ puts(s); return 0; }» puts(t); }"),
    ("another variable", "cpp", "int f(int n, int m) { return n * «n→m»; }"),
    ("grouping", "py", "x = «→(»a + b«→)» * c\n"),
    ("wrapped expression", "py", "n = k = 1\nprint(«n - k→max(0, n - k)»)\n"),
    ("guard on an index", "py", "s = []\nif «→s and »s[-1] == 1: pass\n"),
    ("another constant", "cpp", "int f() { int best = «0→-2000000000»; return best; }"),
    ("guard", "cpp", "int d[9]; void f(int i) { if («→d[i] != -1 && »d[i] < 5) g(); }"),
    ("added term", "py", "a = m = 1\nprint(a«→ - m»)\n"),
];

#[test]
fn each_kind_makes_its_example() {
    let mark = regex!("«([^→]*)→([^»]*)»");
    let is_missed = |&&(kind, extension, example): &&(&str, &str, &str)| {
        let [before, after] = ["$1", "$2"].map(|it| mark.replace_all(example, it).into_owned());
        let made = edited(extension, &before)
            .into_iter()
            .find(|it| it.1 == after);
        made.map(|it| it.0) != Some(kind)
    };
    assert_eq!(
        Vec::from_iter(EXAMPLES.iter().filter(is_missed)),
        Vec::<&_>::new()
    );
    for kind in KINDS {
        assert!(EXAMPLES.iter().any(|it| it.0 == kind.name), "{}", kind.name);
    }
}

#[test]
fn copies_of_a_line_are_also_edited_together() {
    let made = edited("py", "if a < b: f()\nif a < b: g()\n");
    assert!(
        made.iter()
            .any(|it| it.1 == "if a <= b: f()\nif a <= b: g()\n")
    );
}

#[test]
fn an_unused_variable_is_a_likely_one_unless_it_is_a_length() {
    let comes_before_the_dropped_branch = |name: &str| {
        let made = edited("py", &format!("{name} = 9\nx = 1\ny = 1 if x < 0 else 2\n"));
        let place = |end: &str| made.iter().position(|it| it.1.ends_with(end)).unwrap();
        place(&format!("if {name} < 0 else 2\n")) < place("y = 2\n")
    };
    assert!(comes_before_the_dropped_branch("k"));
    assert!(!comes_before_the_dropped_branch("n"));
}

#[test]
fn nearly_every_edit_of_a_real_program_is_well_formed() {
    for extension in ["py", "c", "cpp", "java", "js", "rs"] {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
        let path = format!("{folder}/tests/fixtures/programs/blizzard.{extension}");
        let made = edited(extension, &std::fs::read_to_string(path).unwrap());
        let sample = Vec::from_iter(made.iter().step_by(made.len() / 60));
        let language = LanguageSpec::of(extension).unwrap();
        let is_broken =
            |it: &&&(_, String)| Tree::parse(&it.1, language).unwrap().root().has_error();
        let broken = Vec::from_iter(sample.iter().filter(is_broken));
        assert!(broken.len() <= 1, "{extension}: {broken:#?}");
    }
}
