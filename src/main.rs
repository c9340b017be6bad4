// mimalloc hands memory back late, in steps of about 2 MB, which would hide a small leak from the tests.
#[cfg(all(target_os = "linux", not(debug_assertions)))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    agentmd::run()
}
