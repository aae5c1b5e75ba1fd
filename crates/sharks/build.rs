//! Embeds the corpus entries that `corpus/manifest.txt` lists, and no others, so that a user's own
//! findings in `corpus/` never end up in the binary.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=corpus/manifest.txt");
    let mut list = String::from("&[");
    for line in fs::read_to_string("corpus/manifest.txt")?.lines() {
        let entry = line.split_whitespace().next().unwrap_or("#");
        if let Some((problem, _)) = entry.split_once('/') {
            let path = format!("/corpus/{entry}.in");
            write!(
                list,
                "({problem:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))),"
            )?;
        }
    }
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("embedded.rs"),
        list + "]",
    )?)
}
