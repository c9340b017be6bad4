//! Loads the configuration of a source. `analysis::config` has the format.

use super::{Error, Source, Unsafe, legacy};
use crate::analysis::config::{ConfigFault, Names, Shape, check_scalar, parse};
use crate::analysis::policy::{PathPattern, Policy};
use crate::profile::{self, Profile};
use crate::text::{LineIndex, code};

pub const FILE: &str = crate::analysis::policy::CONFIG_FILE;
/// Every file that the configuration is read from.
pub const FILES: [&str; 3] = [FILE, legacy::POLICY_FILE, legacy::IGNORE_FILE];
const MAX_BYTES: usize = 1024 * 1024;
const MAX_LISTED_FAULTS: usize = 20;

/// Today in UTC, as `YYYY-MM-DD`.
pub fn today() -> String {
    time::OffsetDateTime::now_utc().date().to_string()
}

/// AgentConfigScore's files count too, and `.agentmd.yaml` wins where both set a threshold.
pub fn load(source: &dyn Source, today: &str) -> Result<Policy, Error> {
    let policy = load_even_if_expired(source, today)?;
    legacy::refuse_expired(&policy)?;
    Ok(policy)
}

/// For the base of a comparison, where an expired entry is past mending.
pub fn load_even_if_expired(source: &dyn Source, today: &str) -> Result<Policy, Error> {
    let mut policy = Policy::default();
    for path in FILES {
        let failed = |message| Error::Config { path, line: None, message };
        let text = match source.read(path).map(|content| content.text) {
            Ok(Ok(text)) if text.len() <= MAX_BYTES => text,
            Ok(_) => return Err(failed("it has to be UTF-8 text of at most 1 MiB".to_owned())),
            Err(Unsafe::Missing) => continue,
            Err(why) => return Err(why.at(path)),
        };
        match path {
            FILE => policy = parse(&text, today).map_err(|faults| listed(&faults, &text))?,
            legacy::POLICY_FILE => legacy::add_policy(&mut policy, &text, today).map_err(failed)?,
            _ => legacy::add_ignores(&mut policy, &text).map_err(failed)?,
        }
        policy.sources.push((path, text));
    }
    Ok(policy)
}

/// The error is at the first fault, and its message has a line for each further one.
fn listed(faults: &[ConfigFault], text: &str) -> Error {
    let index = LineIndex::new(text);
    let line_of = |fault: &ConfigFault| index.position(fault.span.start).line;
    let mut message = faults.first().map(|first| first.message.clone()).unwrap_or_default();
    for fault in faults.iter().take(MAX_LISTED_FAULTS).skip(1) {
        message += &format!("\n{FILE}:{}: {}", line_of(fault), fault.message);
    }
    if faults.len() > MAX_LISTED_FAULTS {
        message += &format!("\nand {} more", faults.len() - MAX_LISTED_FAULTS);
    }
    Error::Config { path: FILE, line: faults.first().map(line_of), message }
}

pub fn glob(pattern: &str) -> Result<PathPattern, String> {
    check_scalar("it", &Shape::Glob, pattern)?;
    Ok(PathPattern::Glob(pattern.to_owned()))
}

pub fn profile_by_id(id: &str) -> Result<&'static Profile, String> {
    profile::by_id(Names::Profile.look_up(id)?).ok_or_else(|| format!("unknown profile {}", code(id)))
}

pub fn rule_id(id: &str) -> Result<&'static str, String> {
    Names::Rule.look_up(id)
}

/// Takes the product's name too: `claude-code`, `gemini-cli`, `copilot-cli`.
pub fn runtime_id(name: &str) -> Result<&'static str, String> {
    Names::Runtime.look_up(name)
}
