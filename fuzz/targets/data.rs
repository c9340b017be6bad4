#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| agentmd::fuzzing::data(input));
