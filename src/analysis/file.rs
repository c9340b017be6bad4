//! Reads one file by itself. The head and the body are each reused while their bytes stay the same.

use super::policy::Policy;
use crate::effective::{Effective, Reading, ResolveInput, Resolved};
use crate::finding::{Finding, Severity};
use crate::model::Paths;
use crate::profile::detect::{Claim, Detection};
use crate::profile::{Grants, Placement, Unread, plain};
use crate::rules::frontmatter::{self, Context, limit_exceeded};
use crate::rules::input::{not_instructions, not_utf8};

use crate::model::{Body, EarlierBody, File, Head};
use crate::rules::prose::{danger_findings, read_body_among, secret_findings};
use crate::rules::settings::{invalid_syntax, literal_secret};
use crate::rules::workspace::dead_path;
use crate::syntax::fence::Fences;
use crate::syntax::frontmatter::Frontmatter;
use crate::text::Span;
use std::sync::{Arc, OnceLock};

pub const MAX_FILE_BYTES: usize = 8 * 1024 * 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    NotUtf8,
    TooLarge,
}

pub struct Input {
    pub path: String,
    pub text: Result<String, Refusal>,
    /// For a symbolic link, the path of its target.
    pub link: Option<String>,
    pub claim: Claim,
}

/// `None` if the content shows that it is no instruction file. `previous` has to come from the same policy.
pub fn analyze(input: Input, policy: &Policy, previous: Option<&File>) -> Option<File> {
    analyze_among(input, policy, previous, None)
}

/// `paths` saves work, and is only for a tree whose paths will not change while the result is in use.
pub fn analyze_among(input: Input, policy: &Policy, previous: Option<&File>, paths: Option<&Paths>) -> Option<File> {
    let Input { path, text, link, claim } = input;
    let text = match text {
        Ok(text) if text.len() <= MAX_FILE_BYTES => text,
        _ if claim.is_tentative() => return None,
        Err(Refusal::NotUtf8) => return Some(placeholder(path, String::new(), claim, vec![not_utf8::finding()])),
        Ok(_) | Err(Refusal::TooLarge) => {
            let message = format!("The file is over the limit of {} MiB, so it was not checked", MAX_FILE_BYTES >> 20);
            return Some(placeholder(
                path,
                String::new(),
                claim,
                vec![Finding::new(&limit_exceeded::RULE, Span::default(), message)],
            ));
        }
    };
    if !claim.format().is_frontmatter() {
        let meant = Frontmatter::read(&text, claim.format());
        let head = Arc::new(read_head(&path, &text, meant, &claim, link.is_some(), policy)?);
        let body_start = text.len();
        return Some(File {
            path,
            text,
            claim,
            head,
            body: Arc::default(),
            body_start,
            link,
            graded_fixes: OnceLock::new(),
        });
    }
    let fences = Fences::find(&text);
    let body_start = fences.map_or(0, |fences| fences.body_start);
    // Without frontmatter, findings point at the first line.
    let reach = fences.map_or_else(
        || crate::text::lines(&text).nth(1).map_or(text.len(), |(at, _)| at),
        |fences| fences.reach(&text),
    );
    let previous = previous.filter(|previous| previous.head.is_read);
    let head = match previous {
        Some(old) if old.claim == claim && old.link == link && old.text[..old.head.reach] == text[..reach] => {
            old.head.clone()
        }
        _ => {
            let meant = Frontmatter::parse(&text[..reach], fences);
            Arc::new(read_head(&path, &text[..reach], meant, &claim, link.is_some(), policy)?)
        }
    };
    let body = match previous {
        Some(old) if old.body_text() == &text[body_start..] => old.body.clone(),
        _ => {
            let exists = |reference: &_| {
                paths.is_some_and(|paths| dead_path::exists(reference, link.as_ref().unwrap_or(&path), paths))
            };
            let earlier = previous.map(|old| EarlierBody { text: old.body_text(), body: &old.body });
            Arc::new(Body::in_parts(&text[body_start..], earlier, |part| read_body_among(part, &exists)))
        }
    };
    Some(File { path, text, claim, head, body, body_start, link, graded_fixes: OnceLock::new() })
}

/// A file that only holds findings from elsewhere, such as a configuration file.
pub fn unchecked(path: String, text: String) -> File {
    placeholder(path, text, Claim::default(), Vec::new())
}

/// A file that was named on the command line, and that no profile claims.
pub fn unclaimed(path: String) -> File {
    placeholder(path, String::new(), Claim::default(), vec![not_instructions::finding()])
}

fn placeholder(path: String, text: String, claim: Claim, findings: Vec<Finding>) -> File {
    let meant = Frontmatter::default();
    let claimed = claim.decide(&path, &meant);
    let is_claimed = claimed.is_some();
    let detection = claimed.unwrap_or(Detection { profile: &plain::INSTRUCTIONS, placement: Placement::default() });
    let source =
        ResolveInput { path: &path, text: "", meant: &meant, detection: &detection, accepted: &Default::default() };
    let loads = if is_claimed { None } else { Some(false) };
    let effective = Effective { loads, grants: Grants::default(), ..Effective::of(source) };
    let head = Arc::new(Head {
        reach: 0,
        meant,
        effective,
        readers: OnceLock::new(),
        accepted: Arc::default(),
        findings,
        is_claimed,
        is_read: false,
    });
    File { path, text, claim, head, body: Arc::default(), body_start: 0, link: None, graded_fixes: OnceLock::new() }
}

/// What applies to `text` in the place of `file`, without running any rule.
pub fn effective_of(file: &File, text: &str, policy: &Policy) -> Option<(Frontmatter, Effective)> {
    let meant = Frontmatter::read(text, file.claim.format());
    let detection = detect(&file.claim, &file.path, &meant, file.link.is_some())?;
    let source =
        ResolveInput { path: &file.path, text, meant: &meant, detection: &detection, accepted: &policy.accepted };
    let effective = Effective::of(source);
    Some((meant, effective))
}

fn detect(claim: &Claim, path: &str, meant: &Frontmatter, is_link: bool) -> Option<Detection> {
    let mut detection = claim.decide(path, meant)?;
    if is_link && !claim.is_in_linked_folder && !detection.profile.follows_links {
        detection.placement.unread = Some(Unread::because("symbolic links are skipped"));
    }
    Some(detection)
}

fn read_head(
    path: &str,
    text: &str,
    meant: Frontmatter,
    claim: &Claim,
    is_link: bool,
    policy: &Policy,
) -> Option<Head> {
    let fences = meant.fences;
    let detection = detect(claim, path, &meant, is_link)?;
    let source = ResolveInput { path, text, meant: &meant, detection: &detection, accepted: &policy.accepted };
    let Judgement { effective, mut findings, mut prose } = judge(source, &claim.readers);

    for reader in claim.readers.iter().filter(|reader| policy.runtimes.contains(&reader.profile.runtime.id)) {
        let problems = judge(ResolveInput { detection: reader, ..source }, &[]).findings;
        // A fix for one reader could break the file for its home runtime.
        let problems = problems.into_iter().filter(|problem| problem.severity != Severity::Info);
        let is_new = |problem: &Finding| {
            !findings.iter().take(256).any(|own| own.span == problem.span && own.severity <= problem.severity)
        };
        let new: Vec<Finding> = problems.filter(is_new).collect();
        findings.extend(new.into_iter().map(|problem| Finding {
            fixes: Vec::new(),
            subject: format!("{} {}", reader.profile.id, problem.subject),
            ..problem
        }));
    }

    if let Some(fences) = fences {
        prose.push(fences.preamble);
        if detection.profile.keys.is_empty() {
            prose.push(fences.yaml);
        }
        findings.extend(secret_findings(&text[..fences.body_start]));
    }
    if !meant.format.is_frontmatter() {
        findings.extend(literal_secret::check(path, text, &meant.entries));
    }
    prose.sort_unstable();
    prose.dedup();
    let in_head = |span: &Span| fences.is_some_and(|fences| span.end <= fences.body_start);
    for span in prose.into_iter().filter(in_head) {
        findings.extend(danger_findings(span.of(text)).into_iter().map(|finding| finding.shifted(span.start)));
    }
    Some(Head {
        reach: text.len(),
        effective,
        readers: OnceLock::new(),
        accepted: policy.accepted.clone(),
        findings,
        is_claimed: true,
        is_read: true,
        meant,
    })
}

/// What one profile makes of a file's keys.
struct Judgement {
    effective: Effective,
    findings: Vec<Finding>,
    /// The values that are prose.
    prose: Vec<Span>,
}

fn judge(source: ResolveInput, readers: &[Detection]) -> Judgement {
    let reading = Reading::of(source.detection.profile, source.text, source.meant);
    let resolved = Resolved::new(source, &reading);
    let cx = Context { source, reading: &reading, resolved: &resolved, readers };
    let findings = [frontmatter::findings(&cx), invalid_syntax::check(&cx)].concat();
    let prose = resolved.instructions.iter().map(|node| node.inner_span(source.text)).collect();
    Judgement { effective: resolved.effective, findings, prose }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::CLAUDE;

    #[test]
    fn only_the_part_that_changed_is_parsed_again() {
        let case = CLAUDE.with("tools: Read");
        let (project, policy) = case.load();
        let old = project.tree.get(&case.path).unwrap();
        let reused = |from: &str, to: &str| {
            let input = Input {
                path: old.path.clone(),
                text: Ok(old.text.replace(from, to)),
                link: None,
                claim: old.claim.clone(),
            };
            let new = analyze(input, &policy, Some(old)).unwrap();
            (Arc::ptr_eq(&new.head, &old.head), Arc::ptr_eq(&new.body, &old.body))
        };
        assert_eq!(reused("Title", "Longer title"), (true, false));
        assert_eq!(reused("Read", "Read, Bash"), (false, true));
        assert_eq!(reused("tools: Read", "---\ntools: Read"), (false, false));
    }
}
