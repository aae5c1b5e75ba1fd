#![no_main]

pub(crate) use sharkfuzz::problem::file::check_problem_file;
use sharkfuzz_describe::Text;

libfuzzer_sys::fuzz_target!(|text: Text| check_problem_file(&text));
