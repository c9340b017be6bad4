/// Something that keeps the tool from doing its job: status 2.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("{path} {why}{}", why.remedy(path))]
    Source { path: String, why: Unsafe },
    #[error("{path}{}: {message}", line.map_or(String::new(), |line| format!(":{line}")))]
    Config { path: &'static str, line: Option<usize>, message: String },
    #[error("{0}")]
    Other(String),
}

/// These name neither a link's target nor the system's own text, which could disclose what lies outside the root.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Unsafe {
    #[error("does not exist")]
    Missing,
    #[error("is a symbolic link that does not lead to a file inside the root")]
    Link,
    #[error("is not a regular file")]
    NotAFile,
    #[error("cannot be read")]
    Unreadable,
    #[error("is a folder that cannot be listed")]
    Unlistable,
}

impl From<std::io::Error> for Unsafe {
    fn from(error: std::io::Error) -> Self {
        if error.kind() == std::io::ErrorKind::NotFound { Self::Missing } else { Self::Unreadable }
    }
}

impl Unsafe {
    fn remedy(self, path: &str) -> &'static str {
        let can_be_excluded = self != Self::Missing
            && path != "."
            && !path.starts_with(".agentmd")
            && !path.starts_with(".agentconfigscore");
        if can_be_excluded { ". Mend it, or list it under `exclude` in .agentmd.yaml" } else { "" }
    }

    pub fn at(self, path: &str) -> Error {
        Error::Source { path: if path.is_empty() { ".".to_owned() } else { path.to_owned() }, why: self }
    }
}
