#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| agentmd::fuzzing::command_line(input));
