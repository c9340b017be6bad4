//! All that is known of one file by itself.

use super::Body;
use crate::effective::{Accepted, Effective, ResolveInput};
use crate::finding::{Finding, GradedFixes};
use crate::profile::detect::Claim;
use crate::profile::{Activation, Kind, Location, Placement, Profile, Runtime};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::node::Entry;
use crate::text::path::parent;
use crate::text::{Span, line_around};
use std::sync::{Arc, OnceLock};

#[derive(Debug)]
pub struct File {
    /// Relative to the root.
    pub path: String,
    /// Empty if the file was refused.
    pub text: String,
    pub claim: Claim,
    pub head: Arc<Head>,
    /// Its spans count from `body_start`.
    pub body: Arc<Body>,
    pub body_start: usize,
    /// For a symbolic link, or a path through one, where the text is stored.
    pub link: Option<String>,
    pub graded_fixes: OnceLock<Box<GradedFixes>>,
}

/// The frontmatter, as meant and as applied.
#[derive(Debug)]
pub struct Head {
    /// How many bytes of the text this depends on.
    pub reach: usize,
    pub meant: Frontmatter,
    pub effective: Effective,
    /// What other runtimes that read the same folder apply. Most are never asked about, so `File::readers` fills it.
    pub readers: OnceLock<Box<[Effective]>>,
    /// The names that the configuration vouches for.
    pub accepted: Arc<Accepted>,
    pub findings: Vec<Finding>,
    /// Whether some profile claims the file. If not, it is here only because it was named or could not be read.
    pub is_claimed: bool,
    /// Whether the text was read. If not, `findings` says why and no other rule runs.
    pub is_read: bool,
}

impl File {
    pub fn effective(&self) -> &Effective {
        &self.head.effective
    }

    pub fn profile(&self) -> &'static Profile {
        self.head.effective.profile
    }

    pub fn kind(&self) -> Kind {
        self.profile().kind
    }

    /// Whether its keys fill it, as in JSON and TOML. It then has no body, and is no instruction text.
    pub fn is_data(&self) -> bool {
        !self.profile().format.is_frontmatter()
    }

    pub fn body_text(&self) -> &str {
        &self.text[self.body_start..]
    }

    /// Whether it is long enough to hold more than a few plain orders.
    pub fn fills_a_page(&self) -> bool {
        const PAGE_LINES: usize = 25;
        self.text.lines().nth(PAGE_LINES - 1).is_some()
    }

    pub fn is_always_loaded(&self) -> bool {
        self.effective().grants.activation == Some(Activation::Always)
    }

    /// Whether it says how things are in this tree, unlike a task that may be run in any.
    pub fn describes_project(&self) -> bool {
        match self.kind() {
            Kind::Instructions => self.effective().grants.activation != Some(Activation::Manual),
            kind => kind == Kind::Rule && !self.effective().settings.placement.in_plugin,
        }
    }

    /// Where its text is stored: the same for a link and its target.
    pub fn source(&self) -> &str {
        self.link.as_deref().unwrap_or(&self.path)
    }

    /// A link's text under its target's path, to show findings in. It is no part of any tree.
    pub fn as_stored(&self) -> Self {
        let mut effective = self.effective().clone();
        // A placement measures the path that it was made for.
        effective.settings.placement = Placement::default();
        let head = Head {
            effective,
            readers: OnceLock::new(),
            accepted: self.head.accepted.clone(),
            meant: Frontmatter::default(),
            findings: self.head.findings.clone(),
            ..*self.head
        };
        let (path, text) = (self.source().to_owned(), self.text.clone());
        Self {
            path,
            text,
            claim: Claim::default(),
            head: Arc::new(head),
            body: self.body.clone(),
            link: None,
            graded_fixes: OnceLock::new(),
            ..*self
        }
    }

    /// What a runtime applies, as its home or as another reader.
    pub fn reading_by(&self, runtime: &Runtime) -> Option<&Effective> {
        if self.profile().runtime.id == runtime.id {
            return Some(self.effective());
        }
        let position = self.claim.readers.iter().position(|reader| reader.profile.runtime.id == runtime.id)?;
        self.readers().get(position)
    }

    /// What the other runtimes that read its folder apply, in the order of `claim.readers`.
    pub fn readers(&self) -> &[Effective] {
        let Head { reach, meant, accepted, readers, is_read, .. } = &*self.head;
        if !is_read {
            return &[];
        }
        let (path, text) = (self.path.as_str(), &self.text[..*reach]);
        let read = |detection| Effective::of(ResolveInput { path, text, meant, detection, accepted });
        readers.get_or_init(|| self.claim.readers.iter().map(read).collect())
    }

    /// Those that own the folder as much as its home runtime does.
    pub fn joint_readers(&self) -> impl Iterator<Item = &Effective> {
        let has_any = self.claim.readers.iter().any(|reader| reader.placement.is_joint);
        let readers = if has_any { self.readers() } else { &[] };
        readers.iter().filter(|reader| reader.settings.placement.is_joint)
    }

    pub fn is_loaded_by(&self, runtime: &Runtime) -> bool {
        self.reading_by(runtime).is_some_and(|reading| reading.loads == Some(true))
    }

    /// Whether it is an agent or skill outside any runtime's folder or plugin, so that its profile is a guess.
    pub fn is_loose(&self) -> bool {
        let placement = &self.effective().settings.placement;
        matches!(self.kind(), Kind::Agent | Kind::Skill) && placement.folder.is_empty() && !placement.in_plugin
    }

    /// The agents and commands that a settings file defines, each under its name.
    pub fn defined_entries(&self) -> impl Iterator<Item = (Kind, &Entry)> {
        self.profile().defines.iter().flat_map(|&(kind, key)| {
            let entries = self.head.meant.entry(key).map(|entry| entry.value.entries());
            entries.unwrap_or_default().iter().map(move |entry| (kind, entry))
        })
    }

    /// The name that it is called by, whether or not it loads.
    pub fn name(&self) -> Option<&str> {
        self.effective().name()?.value.text()
    }

    /// Whether it lies in a subfolder of the runtime's folder for its kind.
    pub fn is_in_a_group(&self) -> bool {
        self.effective().settings.placement.part_of(&self.path).contains('/')
    }

    /// The folder within which its name has to be its own.
    pub fn scope(&self) -> &str {
        match self.effective().settings.placement.below {
            below if below == 0 || self.profile().subfolders_qualify_names => parent(&self.path),
            below => &self.path[..self.path.len().saturating_sub(below)],
        }
    }

    /// Where its name is written, or else its first line.
    pub fn name_span(&self) -> Span {
        let entry = self.effective().name().and_then(|name| self.head.meant.entry(name.key.name));
        entry.map_or_else(|| self.first_line(), |entry| entry.value_or_key_span())
    }

    /// Where a finding about the file as a whole is shown.
    pub fn first_line(&self) -> Span {
        line_around(&self.text, 0)
    }

    /// Whether the text may hold a secret, whatever the configuration says about reporting it.
    pub fn has_secret(&self) -> bool {
        if self.is_data() {
            return true;
        }
        self.head
            .findings
            .iter()
            .chain(&self.body.findings)
            .any(|f| f.rule.category == crate::finding::Category::Secret)
    }
}

/// The folder that holds the runtime's folder, such as the one above `.claude/rules`.
pub fn project_of(file: &File) -> &str {
    let placement = &file.effective().settings.placement;
    if placement.folder == Location::HERE && !placement.in_plugin {
        return parent(&file.path);
    }
    if placement.folder.is_empty() || placement.in_plugin {
        return "";
    }
    &file.path[..file.path.len().saturating_sub(placement.below + placement.folder.len() + 2)]
}
