use super::Outcome;
use super::output::print;

pub fn run() -> Outcome {
    print(|out| writeln!(out, "{:#}", crate::analysis::config::schema()))?;
    Ok(true)
}
