//! What the last sweep of a root knew of the disk, and whether a change there calls for another.
//!
//! Listing a tree costs as much as all its paths, and reading it only as much as its instruction files. So a listing
//! is kept until a path comes or goes, or something changes that it was made from.

use super::drafts::{Draft, Inputs, Overlay, digest};
use crate::analysis::policy::Policy;
use crate::profile::detect::manifest_at;
use crate::text::path::file_name;
use crate::workspace::{Discovery, Disk, Source};

pub struct Known {
    pub disk: Disk,
    /// The files that the last sweep read, besides those of its listing.
    pub read_from: Inputs,
    listing: Option<KeptListing>,
}

struct KeptListing {
    discovery: Discovery,
    digest: u64,
    manifests: Inputs,
    /// The sorted revisions of the manifests that were open.
    drafts: Vec<u64>,
}

impl Known {
    pub fn new(disk: Disk) -> Self {
        Self { disk, read_from: Inputs::default(), listing: None }
    }

    pub fn forget_listing(&mut self) {
        self.listing = None;
    }

    pub fn discovery(&mut self, source: &Overlay, policy: &Policy, drafts: &[Draft]) -> &Discovery {
        let manifests = drafts.iter().filter(|draft| manifest_at(&draft.path).is_some());
        let mut drafts: Vec<u64> = manifests.map(|draft| draft.document.revision).collect();
        drafts.sort_unstable();
        self.listing.take_if(|listing| listing.drafts != drafts || listing.manifests.have_changed(&self.disk));
        let listing = self.listing.get_or_insert_with(|| {
            let discovery = Discovery::of(source, policy);
            KeptListing { discovery, digest: source.listed(), manifests: source.take_inputs(), drafts }
        });
        &listing.discovery
    }

    /// For a client that reports nothing. Whether a sweep is due.
    pub fn poll(&mut self, policy: &Policy) -> bool {
        self.listing.take_if(|listing| digest(&self.disk.list(policy)) != listing.digest);
        let Some(listing) = &self.listing else { return true };
        listing.manifests.have_changed(&self.disk) || self.read_from.have_changed(&self.disk)
    }

    /// For a path that the client reports as changed or saved. Whether a sweep is due.
    pub fn note_written(&mut self, path: &str) -> bool {
        let Some(KeptListing { discovery, manifests, .. }) = &self.listing else { return true };
        let was_read = self.read_from.contains(path) || manifests.contains(path);
        let paths = &discovery.paths;
        if paths.landmarks.hides(path) || !self.disk.checks(path, &Policy::default()) {
            return was_read;
        }
        let was_listed = paths.exists(path) || paths.landmarks.at(path).is_some();
        let exists = self.disk.root.join(path).symlink_metadata().is_ok();
        // What Git ignores decides what is pruned.
        if exists != was_listed || file_name(path) == ".gitignore" {
            self.forget_listing();
            return true;
        }
        was_read
    }

    /// For a path that the client reports as created or deleted. A file that is back may be another folder or link.
    pub fn note_moved(&mut self, path: &str) -> bool {
        let Some(KeptListing { discovery, .. }) = &self.listing else { return true };
        let paths = &discovery.paths;
        let is_in_sight = !paths.landmarks.hides(path) && self.disk.checks(path, &Policy::default());
        let was_plain = paths.is_file(path) && paths.landmarks.at(path).is_none();
        let is_replaced = match self.disk.root.join(path).symlink_metadata() {
            // Some editors save by moving a new file over the old one.
            Ok(metadata) => !(was_plain && metadata.is_file()),
            Err(_) => false,
        };
        if is_in_sight && is_replaced {
            self.forget_listing();
        }
        self.note_written(path)
    }
}
