#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sharkfuzz_statement::check_statement(bytes));
