//! `agentmd hook RUNTIME`: checks what an agent writes, as it writes it.
//!
//! A failing status can block the agent's work, so this command has none. Whatever goes wrong, it says so on standard
//! error and lets the write go ahead.

mod claude;
mod codex;
mod copilot;
mod event;
mod gemini;
mod judge;
mod parts;

use super::output::{print_json, remark};
use event::Protocol;

static PROTOCOLS: [&Protocol; 4] = [&claude::PROTOCOL, &codex::PROTOCOL, &copilot::PROTOCOL, &gemini::PROTOCOL];

#[derive(clap::Args)]
pub struct Args {
    /// The runtime that calls the hook: claude, codex, copilot or gemini
    runtime: String,
}

pub fn run(args: &Args) {
    // The panic's own message is on standard error by then.
    if let Ok(Err(why)) = std::panic::catch_unwind(|| answer(&args.runtime)) {
        remark(&format!("agentmd did not check this write: {why}"));
    }
}

fn answer(runtime: &str) -> Result<(), String> {
    let known = || crate::text::code_list(PROTOCOLS.iter().map(|protocol| protocol.runtime), "and");
    let protocol = PROTOCOLS.iter().find(|protocol| protocol.runtime == runtime);
    let protocol = protocol.ok_or_else(|| format!("there are hooks for {}", known()))?;
    let input = std::io::read_to_string(std::io::stdin()).map_err(|error| error.to_string())?;
    let input = serde_json::from_str(input.trim_start_matches('\u{feff}'));
    let input: serde_json::Value = input.map_err(|error| format!("the event is not JSON: {error}"))?;
    let Some(event) = (protocol.read)(&input) else { return Ok(()) };
    let Some(verdict) = judge::verdict(&event).map_err(|error| error.to_string())? else { return Ok(()) };
    print_json(&(protocol.write)(&verdict, &input)).map_err(|failure| failure.to_string())
}
