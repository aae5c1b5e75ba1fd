#![no_main]

use sharkfuzz_describe::Text;
use sharkfuzz_programs::problem::file::check_problem_file;

libfuzzer_sys::fuzz_target!(|text: Text| check_problem_file(&text));
