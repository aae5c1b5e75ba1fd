//! Entries of a pair of functions, which are told apart by a hash of their description.

use super::*;

fn source(home: Home) -> Source {
    Source {
        one_answer: true,
        home,
        ..Source::default()
    }
}

fn save(corpus: &Corpus, source: &Source, answer: &str) -> PathBuf {
    let entry = NewEntry {
        problem: "pair",
        source: Some(source.clone()),
        input: "abc",
        answer: Some(answer),
    };
    let sighting = Sighting {
        subject: "pair",
        kind: Kind::WrongAnswer,
        detail: "",
        seed: None,
    };
    corpus.save(entry, &sighting).unwrap()
}

#[test]
fn the_hashes_that_are_stored_are_the_start_of_a_sha_256() {
    let folder = tempfile::tempdir().unwrap();
    let corpus = Corpus {
        root: folder.path().into(),
    };
    let path = save(&corpus, &source(Home::of_description("abc")), "1\n");
    assert!(path.ends_with("pair/ba7816bf8f01cfea.in"));
    let record = Record::beside(&path).unwrap().unwrap();
    assert_eq!(record.home.unwrap(), "description:ba7816bf8f01cfea");
}

#[test]
fn an_entry_with_an_older_hash_is_still_tried_and_keeps_its_answer() {
    let folder = tempfile::tempdir().unwrap();
    let corpus = Corpus {
        root: folder.path().into(),
    };
    let older = source(Home::Description(crate::case::fingerprint("N: 0..9")));
    let (path, current) = (
        save(&corpus, &older, "1\n"),
        source(Home::of_description("N: 0..9")),
    );
    assert_eq!(corpus.inputs("pair", Some(&current)).unwrap(), [&*path]);

    assert_ne!(save(&corpus, &current, "2\n"), path);
    assert_eq!(
        fs::read_to_string(path.with_extension("out")).unwrap(),
        "1\n"
    );

    // Once the same answer is saved again, the entry is known to be this pair's.
    assert_eq!(save(&corpus, &current, "1\n"), path);
    let record = Record::beside(&path).unwrap().unwrap();
    assert_eq!(record.is_of(Some(&current)), Some(true));
}
