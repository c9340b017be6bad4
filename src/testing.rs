//! Fixtures for rule tests: a small tree in memory, and checks that every fix has to pass.

use crate::analysis::policy::Policy;
use crate::analysis::{Report, findings};
use crate::finding::{Finding, Rule, Severity};
use crate::text::apply_edits;
use crate::text::path::ancestors;
use crate::workspace::{Content, DirEntry, EntryKind, Listing, Options, Project, Source, Unsafe, config};
use std::collections::BTreeMap;

/// A path, and the keys that make a file there load.
pub struct Template(&'static str, &'static str);

const NAMED: &str = "name: a\ndescription: d\n";
pub const AGENT_MD: Template = Template("agents/a.md", "mainAgent: true\n");
pub const ANTIGRAVITY: Template = Template(".agents/agents/a.md", "name: a\ndescription: d\nmainAgent: true\n");
pub const CLAUDE: Template = Template(".claude/agents/a.md", NAMED);
pub const PLUGIN: Template = Template("plugin/agents/a.md", NAMED);
pub const SKILL: Template = Template(".claude/skills/a/SKILL.md", NAMED);
pub const GEMINI: Template = Template(".gemini/agents/a.md", NAMED);
pub const COPILOT: Template = Template(".github/agents/a.agent.md", NAMED);
pub const OPENCODE: Template = Template(".opencode/agents/a.md", "description: d\n");

impl Template {
    pub fn with(&self, keys: &str) -> Case {
        Case::new(self.0, &format!("---\n{}{keys}\n---\n# Title\n", self.1))
            .and("plugin/.claude-plugin/plugin.json", "{}")
    }
}

/// A tree, and the one file in it that is under test.
#[derive(Clone)]
pub struct Case {
    pub path: String,
    files: BTreeMap<String, String>,
}

impl Source for Case {
    fn location(&self) -> String {
        "project".into()
    }

    fn list(&self, _: &Policy) -> Listing {
        let mut kinds = BTreeMap::new();
        for path in self.files.keys() {
            kinds.insert(path.as_str(), EntryKind::File);
            kinds.extend(ancestors(path).filter(|folder| !folder.is_empty()).map(|folder| (folder, EntryKind::Folder)));
        }
        let entries = kinds.into_iter().map(|(path, kind)| DirEntry { path: path.into(), kind, is_checked: true });
        Listing { entries: entries.collect(), ..Listing::default() }
    }

    fn read(&self, path: &str) -> Result<Content, Unsafe> {
        Ok(Content::new(Ok(self.files.get(path).ok_or(Unsafe::Missing)?.clone()), None))
    }
}

impl Case {
    pub fn new(path: &str, text: &str) -> Self {
        Self { path: path.into(), files: BTreeMap::new() }.and(path, text)
    }

    pub fn and(mut self, path: &str, text: &str) -> Self {
        self.files.insert(path.into(), text.into());
        self
    }

    pub fn configured(self, config: &str) -> Self {
        self.and(config::FILE, config)
    }

    pub fn text(&self) -> &str {
        &self.files[&self.path]
    }

    pub fn load(&self) -> (Project, Policy) {
        let policy = config::load(self, "2030-01-01").unwrap();
        (Project::scan(self, &policy, &Options::default(), None), policy)
    }

    /// The findings of one rule in the file under test, and those about the whole tree.
    pub fn findings(&self, rule: &Rule) -> Vec<Finding> {
        let (project, policy) = self.load();
        let own = project.tree.get(&self.path).map(|file| findings(file, &project.tree, &policy));
        let report = Report::new(&project.tree, &policy, &[]);
        let in_tree =
            report.findings.into_iter().filter(|located| located.file.is_none()).map(|located| located.finding);
        own.into_iter().flatten().chain(in_tree).filter(|finding| finding.rule.id == rule.id).collect()
    }

    pub fn severities(&self, rule: &Rule) -> Vec<Severity> {
        self.findings(rule).iter().map(|finding| finding.severity).collect()
    }

    #[track_caller]
    pub fn lacks(&self, rule: &Rule) {
        let messages: Vec<String> = self.findings(rule).into_iter().map(|finding| finding.message).collect();
        assert!(messages.is_empty(), "{messages:?}");
    }

    /// The rule's only finding.
    #[track_caller]
    pub fn finds(&self, rule: &Rule) -> Found {
        let mut found = self.findings(rule);
        assert_eq!(found.len(), 1, "{:?}", found.iter().map(|finding| &finding.message).collect::<Vec<_>>());
        Found { case: self.clone(), finding: found.remove(0) }
    }
}

pub struct Found {
    case: Case,
    pub finding: Finding,
}

impl Found {
    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.finding.message.contains(words), "{}", self.finding.message);
        self
    }

    #[track_caller]
    fn is(&self, severity: Severity, marked: &str, words: &str) -> &Self {
        let span = self.finding.span.map(|span| span.of(self.case.text()));
        assert_eq!((self.finding.severity, span), (severity, Some(marked)), "{}", self.finding.message);
        self.says(words)
    }

    #[track_caller]
    pub fn error(&self, marked: &str, words: &str) -> &Self {
        self.is(Severity::Error, marked, words)
    }

    #[track_caller]
    pub fn warning(&self, marked: &str, words: &str) -> &Self {
        self.is(Severity::Warning, marked, words)
    }

    #[track_caller]
    pub fn info(&self, marked: &str, words: &str) -> &Self {
        self.is(Severity::Info, marked, words)
    }

    #[track_caller]
    pub fn points_to(&self, marked: &str) {
        assert_eq!(self.finding.related[0].span.of(self.case.text()), marked);
    }

    #[track_caller]
    pub fn has_no_automatic_fix(&self) {
        assert!(self.finding.fixes.iter().all(|fix| fix.is_option));
    }

    #[track_caller]
    pub fn fixed_safely(&self, expected: &str) {
        self.fixed(true, expected);
    }

    #[track_caller]
    pub fn fixed_unsafely(&self, expected: &str) {
        self.fixed(false, expected);
    }

    /// The preferred fix gives a text that holds `expected`, and removes the finding.
    #[track_caller]
    fn fixed(&self, is_safe: bool, expected: &str) {
        let fix = self.finding.fixes.first().expect("there is no fix");
        let text = apply_edits(self.case.text(), &fix.edits);
        assert!(text.contains(expected), "{text}");
        assert_eq!((fix.safe, fix.is_option), (is_safe, false), "{}", fix.title);
        self.case.clone().and(&self.case.path, &text).lacks(self.finding.rule);
    }
}
