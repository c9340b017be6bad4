//! Reads and analyses single files, or takes them from an earlier scan.

use super::error::Unsafe;
use super::source::{Source, Stamp};
use crate::analysis::policy::Policy;
use crate::analysis::{Input, analyze_among};
use crate::model::{File, Landmark, Paths};
use crate::profile::detect::Claim;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// What an earlier scan under the same policy read, so that unchanged files are not read again.
#[derive(Default)]
pub struct Cache(FxHashMap<String, Read>);

#[derive(Clone)]
pub struct Read {
    stamp: Option<Stamp>,
    pub file: Arc<File>,
}

impl Cache {
    pub fn keep(&mut self, read: &Read) {
        self.0.insert(read.file.path.clone(), read.clone());
    }
}

pub struct Reader<'a> {
    pub source: &'a dyn Source,
    pub policy: &'a Policy,
    pub paths: &'a Paths,
    /// Whether `paths` has the whole project, and lasts as long as the files that are read.
    pub are_paths_final: bool,
    pub earlier: Option<Cache>,
}

impl Reader<'_> {
    /// `None` if the content shows that it is no instruction file.
    pub fn read(&self, path: &str, mut claim: Claim) -> Result<Option<Read>, Unsafe> {
        let link = self.paths.landmarks.follow(path);
        let real = link.as_deref().unwrap_or(path);
        claim.is_in_linked_folder = link.is_some() && !matches!(self.paths.landmarks.at(path), Some(Landmark::Link(_)));

        let stamp = if self.earlier.is_some() { self.source.stamp(real) } else { None };
        let earlier = self.earlier.as_ref().and_then(|earlier| earlier.0.get(path));
        if let Some(earlier) = earlier {
            let is_unchanged = stamp.is_some() && earlier.stamp == stamp;
            if is_unchanged && earlier.file.claim == claim && earlier.file.link == link {
                return Ok(Some(earlier.clone()));
            }
        }

        let content = match self.source.read(real) {
            Ok(content) => content,
            Err(_) if claim.is_tentative() => return Ok(None),
            Err(why) => return Err(why),
        };
        let input = Input { path: path.to_owned(), text: content.text, link: content.link.or(link), claim };
        // A file whose stamp changed may still have the same head or body.
        let previous = earlier.map(|earlier| earlier.file.as_ref());
        let paths = if self.are_paths_final { Some(self.paths) } else { None };
        Ok(analyze_among(input, self.policy, previous, paths).map(|file| Read { stamp, file: Arc::new(file) }))
    }
}
