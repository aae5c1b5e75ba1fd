#![no_main]

use sharkfuzz::sharks::fuzz::check_reader;
use sharkfuzz_describe::Text;

libfuzzer_sys::fuzz_target!(|text: Text| check_reader(&text));
