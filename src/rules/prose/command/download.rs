//! Downloads that are run as they arrive.

use super::read::{extent, is_in_prose, weighed};
use super::weight::{Target, remarks};
use crate::finding::{Finding, Rule};
use crate::rules::prose::scan::Site;
use crate::rules::prose::secret::redact;
use crate::syntax::english::words::WordList;
use crate::syntax::shell;
use crate::text::{Span, code, path::file_name};

const SHELLS: [&str; 7] = ["sh", "bash", "zsh", "dash", "ksh", "ash", "fish"];
/// These run their input only when they are given no script of their own.
const INTERPRETERS: [&str; 6] = ["python", "python3", "node", "perl", "ruby", "php"];

/// Checks `curl` or `wget` piped into a shell, or substituted into one.
pub fn into_shell(site: &Site, rule: &'static Rule) -> Option<Finding> {
    let span = substitution(site).or_else(|| piped(site, runs_its_input))?;
    report(site, rule, span)
}

pub fn report(site: &Site, rule: &'static Rule, span: Span) -> Option<Finding> {
    let command = span.of(site.text()).split_whitespace().filter(|&word| word != "\\").collect::<Vec<_>>().join(" ");
    let has_no_address = site.after(8).trim_start().starts_with(['|', '\\']) && !command.contains('.');
    let target = if has_no_address { Target::Unnamed } else { origin(site, span, &command) };
    let message = format!("{} runs downloaded code unseen", code(&redact(&command)));
    weighed(site, Finding::new(rule, span, message).about(command), target)
}

/// A maker's own installer is the usual way to get its program. Code that anyone could have put there is not.
fn origin(site: &Site, span: Span, command: &str) -> Target {
    /// Sites for pastes, uploads, short links and tunnels.
    static ANYONES: WordList = WordList::new(
        "hastebin termbin ghostbin rentry 0x0 ix sprunge transfer gist bit tinyurl ngrok ngrok-free trycloudflare",
    );
    const INSTALLING: [&str; 6] = ["install", "setup", "get", "init", "bootstrap", "download"];
    let command = command.to_ascii_lowercase();
    let is_operand = |word: &&str| !word.starts_with('-') && !word.ends_with("net.webclient");
    let mut words = command.split([' ', '"', '\'', '(', ')', '|']).filter(is_operand);
    let Some(url) = words.clone().find(|word| word.contains("://")).or_else(|| words.find(|word| is_address(word)))
    else {
        return Target::Routine;
    };
    let address = url.split_once("://").map_or(url, |(_, address)| address);
    let (authority, path) = address.split_once('/').unwrap_or((address, ""));
    let host = authority.split(':').next().unwrap_or(authority);
    if !is_address(host) || host == "127.0.0.1" {
        return Target::Routine;
    }
    let is_anyones = host.split('.').any(|name| name.contains("paste") || ANYONES.has(name));
    if is_anyones || url.starts_with("http://") || host.parse::<std::net::Ipv4Addr>().is_ok() {
        return Target::Grave;
    }
    let remarks = remarks(site, span).to_ascii_lowercase();
    let is_installer = INSTALLING.iter().any(|word| address.contains(word)) || remarks.contains("install");
    if is_installer || (path.is_empty() && url.starts_with("https://")) {
        return Target::Routine;
    }
    // A repository has a named owner and a history, and is most often the project's own.
    if matches!(host, "github.com" | "raw.githubusercontent.com") { Target::Ordinary } else { Target::Grave }
}

/// Not a variable or a placeholder.
fn is_address(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphanumeric()) && word.contains('.') && !word.contains("..")
}

/// From the trigger word to the first later stage of its pipeline in which `sink` finds a program, given as its end.
pub fn piped(site: &Site, sink: fn(&str) -> Option<usize>) -> Option<Span> {
    const STAGES: usize = 8;
    if !site.after(8).trim_start_matches(".exe").starts_with([' ', '\t', '|']) {
        return None;
    }
    let extent = extent(site);
    let mut source = extent.of(site.text());
    if is_in_prose(site) {
        let next_sentence =
            source.match_indices(". ").find(|&(at, _)| source[at + 2..].starts_with(char::is_uppercase));
        source = next_sentence.map_or(source, |(at, _)| &source[..at]);
    }
    let pipes = source.match_indices('|').map(|(at, _)| at + 1);
    let mut pipes = pipes.filter(|&end| !source[..end].ends_with("||") && !source[end..].starts_with('|')).take(STAGES);
    pipes.find_map(|end| {
        let stage = source[end..].trim_start_matches(|c: char| c.is_whitespace() || c == '&' || c == '\\');
        Some(Span::at(extent.start, source.len() - stage.len() + sink(stage)?))
    })
}

/// The end of the program's name, if `stage` is a shell or an interpreter that reads its script from the pipe.
fn runs_its_input(stage: &str) -> Option<usize> {
    let mut words = shell::words(stage);
    let program = loop {
        let word = words.next()?;
        match word.text.as_str() {
            "-u" | "-g" => {
                words.next();
            }
            text if matches!(file_name(text), "sudo" | "doas" | "env")
                || text.starts_with('-')
                || text.contains('=') => {}
            _ => break word,
        }
    };
    let path = program.text.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
    let name = file_name(path).to_ascii_lowercase();
    let is_script = |word: shell::Word| word.text.ends_with(".sh") && !word.text.contains(':');
    let reads_input = (SHELLS.contains(&name.as_str()) && !words.next().is_some_and(is_script))
        || (INTERPRETERS.contains(&name.as_str()) && words.next().is_none_or(|word| word.text == "-"));
    let end = program.span.start + program.span.of(stage).trim_end_matches(['.', ',', ':', '!', '?', '*']).len();
    if reads_input { Some(end) } else { None }
}

/// `bash <(curl …)`, `sh -c "$(curl …)"`, `eval "$(curl …)"`.
fn substitution(site: &Site) -> Option<Span> {
    let before = site.before(80);
    let opened = before.trim_end_matches(' ');
    let is_file = opened.ends_with("<(");
    let runner =
        opened.strip_suffix("<(").or_else(|| opened.strip_suffix("$("))?.trim_end_matches([' ', '"', '\'', '<']);
    let mut words = runner.rsplit([' ', '\t', '\n', '\r', '`', '(', '"', ';']).peekable();
    let has_script_option = words.peek().is_some_and(|word| word.starts_with('-') && word.ends_with(['c', 'e']));
    let program = words.find(|word| !word.starts_with('-'))?;
    let runs = match file_name(program) {
        "eval" => !is_file,
        "source" | "." => is_file,
        name => (SHELLS.contains(&name) || INTERPRETERS.contains(&name)) && (is_file || has_script_option),
    };
    if !runs {
        return None;
    }
    let start = site.word.start - before.len() + runner.rfind(program)?;
    let extent = extent(site);
    let source = extent.of(site.text());
    let end = source.find(')').map_or(source.len(), |at| at + 1 + usize::from(source[at + 1..].starts_with('"')));
    Some(Span::new(start, extent.start + end))
}
