#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sharkfuzz::fuzz::check_readers(bytes));
