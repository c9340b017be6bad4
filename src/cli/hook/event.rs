//! A write that a runtime is about to make or has made, and our answer, in terms that hold across runtimes.

use super::parts::Parts;
use serde_json::Value as Json;
use std::path::{Path, PathBuf};

/// How one runtime talks to its hooks.
pub struct Protocol {
    pub runtime: &'static str,
    /// `None` for an event that is no write.
    pub read: fn(&Json) -> Option<Event>,
    /// It is given the event too.
    pub write: fn(&Verdict, &Json) -> Json,
}

pub struct Event {
    pub moment: Moment,
    /// Where the agent works. A relative path counts from here.
    pub folder: PathBuf,
    pub writes: Vec<Write>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    Before,
    After,
}

pub struct Write {
    pub path: PathBuf,
    pub edit: Edit,
}

pub enum Edit {
    /// All of the file, on each side of the write. `None` where there is no file, or the runtime does not say.
    Whole {
        old: Option<String>,
        new: Option<String>,
    },
    Parts(Parts),
    /// The file is moved here from another path, with these parts replaced.
    Moved {
        from: PathBuf,
        parts: Parts,
    },
}

pub enum Verdict {
    /// After a write: what the model should know.
    Tell(String),
    /// Before one: a person should decide.
    Ask(String),
    Deny(String),
}

impl Event {
    pub fn new(moment: Moment, input: &Json, writes: Vec<Write>) -> Self {
        Self { moment, folder: input["cwd"].as_str().unwrap_or(".").into(), writes }
    }
}

impl Write {
    pub fn new(path: &Json, edit: Edit) -> Option<Self> {
        Some(Self { path: Path::new(path.as_str()?).to_owned(), edit })
    }
}

impl Edit {
    /// After a write, where the runtime says what the file held.
    pub fn replacing(old: &str) -> Self {
        Self::Whole { old: Some(old.to_owned()), new: None }
    }

    pub fn content(text: &Json) -> Option<Self> {
        Some(Self::Whole { old: None, new: Some(text.as_str()?.to_owned()) })
    }
}

/// The text on the other side of a write, given the one on disk at this `moment`. `None` if a part is not found.
pub fn other_side(on_disk: &str, parts: &Parts, moment: Moment) -> Option<String> {
    match moment {
        Moment::Before => parts.made_in(on_disk),
        Moment::After => parts.undone_in(on_disk),
    }
}
