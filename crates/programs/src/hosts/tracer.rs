// Appended to the build of a Rust program with overflow checks: SIGUSR1 prints a stack trace.
#[cfg(target_os = "linux")]
mod sharkfuzz_tracer {
    unsafe extern "C" {
        fn signal(number: i32, handler: extern "C" fn(i32)) -> usize;
    }

    // A backtrace is not safe in a signal handler, but the worst that can come of it is no trace.
    extern "C" fn print_trace(_: i32) {
        let trace = ::std::backtrace::Backtrace::force_capture();
        ::std::eprintln!("stopped at:\n{}\nend of trace", trace);
    }

    extern "C" fn install() {
        // SAFETY: the handler is a function of the type that `signal` expects.
        unsafe { signal(SIGNAL_NUMBER, print_trace) };
    }

    #[used]
    #[unsafe(link_section = ".init_array")]
    static BEFORE_MAIN: extern "C" fn() = install;
}
