#![no_main]

use sharkfuzz_describe::Text;
use sharkfuzz_sharks::fuzz::check_reader;

libfuzzer_sys::fuzz_target!(|text: Text| check_reader(&text));
