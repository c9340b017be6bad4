//! Loads the tree that a command's paths name.

use super::output::{Failure, remark};
use super::progress::Progress;
use crate::analysis::Report;
use crate::analysis::policy::Policy;
use crate::profile::Profile;
use crate::workspace::{Disk, Options, Project, Scope, config};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

pub struct Loaded {
    pub scope: Scope,
    pub policy: Policy,
    /// The process is about to end, which frees a large tree much faster than dropping it would.
    pub project: ManuallyDrop<Project>,
}

impl Loaded {
    pub fn new(paths: &[PathBuf], profile: Option<&'static Profile>) -> Result<Self, Failure> {
        let scope = Scope::of(paths)?;
        let repository = Disk::around(&scope.disk.root);
        let has_config = |disk: &Disk| disk.locate(config::FILE).is_ok();
        if repository.max_entries.is_none() && !has_config(&scope.disk) && has_config(&repository) {
            remark(&format!("note: the folder given is the root, so the repository's {} does not apply", config::FILE));
        }
        let policy = config::load(&scope.disk, &config::today())?;
        let progress = Progress::start();
        let show_progress = |done, total| progress.update(done, total);
        let options = Options { profile, named: &scope.files, progress: Some(&show_progress), ..Options::default() };
        let project = Project::scan(&scope.disk, &policy, &options, None).readable_within(&scope.only)?;
        Ok(Self { scope, policy, project: ManuallyDrop::new(project) })
    }

    /// Adds the user's own files.
    pub fn with_home(mut self, home: Option<&Path>) -> Result<Self, Failure> {
        if let Some(home) = home {
            self.project.tree.home = Some(Box::new(crate::workspace::home::read(&folder(home)?)));
        }
        Ok(self)
    }

    pub fn report(&self) -> Report<'_> {
        Report::new(&self.project.tree, &self.policy, &self.scope.only)
    }
}

/// For commands that take a folder and nothing else.
pub fn folder(path: &Path) -> Result<Disk, Failure> {
    let root = path.canonicalize().ok().filter(|root| root.is_dir());
    let root = root.ok_or_else(|| Failure::Usage(format!("{} is not a folder", path.display())))?;
    Ok(Disk { root, max_entries: None })
}

/// The value of `--runtime`.
pub fn runtime_by_name(name: &str) -> Result<&'static crate::profile::Runtime, String> {
    let id = config::runtime_id(name)?;
    crate::profile::runtimes().find(|runtime| runtime.id == id).ok_or_else(|| format!("no runtime is called {name}"))
}
