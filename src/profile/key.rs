use super::{Evidence, Fact, Outcome, Purpose, Refers, Shape, Value, Words};
use crate::syntax::node::Node;

/// One key of a frontmatter, or of a map inside it.
#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub name: &'static str,
    pub doc: &'static str,
    pub shape: Shape,
    pub default: Fallback,
    pub support: Support,
    /// `None` where the profile's own evidence covers the key.
    pub evidence: Option<&'static Evidence>,
    /// `None` where the enclosing key, or else the profile, decides.
    pub on_invalid: Option<Fact<Outcome>>,
    /// What a bad entry of this list or map leads to, where that differs from the whole value being bad.
    pub on_invalid_entry: Option<Fact<Outcome>>,
    /// Set if the key governs permissions.
    pub permission: Option<Breadth>,
    pub role: Role,
    /// Whether an empty value is invalid even where the runtime otherwise takes it for an absent key.
    pub rejects_null: bool,
    /// Whether `null` and an empty list are the same as no key, whatever the shape.
    pub empty_is_absent: bool,
    /// A second spelling that the runtime accepts. The first wins.
    pub also: Option<&'static str>,
    /// Synonyms, and other runtimes' names for the same thing.
    pub mistaken_as: &'static [&'static str],
    pub translations: &'static [Translation],
    /// Something true of every valid value that its author may not expect.
    pub caveat: Option<&'static str>,
    /// An invalid value by which people mean that there is to be no shell.
    pub no_shell: Option<&'static str>,
    /// Invalid values by which people mean just what the default does.
    pub off: &'static [&'static str],
    /// Values that could not narrow what applies without the key.
    pub lax: &'static [&'static str],
}

/// An entry that people write, and the value of a key that means the same.
#[derive(Clone, Copy, Debug)]
pub struct Translation {
    /// A foreign key, or the key itself.
    key: &'static str,
    value: &'static str,
    pub meant: &'static str,
}

impl Translation {
    pub const fn new(key: &'static str, value: &'static str, meant: &'static str) -> Self {
        Self { key, value, meant }
    }
}

/// What applies when a key is absent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fallback {
    Bool(bool),
    Number(f64),
    Text(&'static str),
    EmptyList,
    /// No value, which means what the text says.
    Unset(&'static str),
    FileName,
    FolderName,
    Required,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Support {
    Enforced,
    Advisory,
    /// A real key that this scope ignores. The text says where the real boundary lies.
    Unsupported(&'static str),
}

impl Support {
    pub fn name(self) -> &'static str {
        match self {
            Self::Enforced => "enforced",
            Self::Advisory => "advisory",
            Self::Unsupported(_) => "unsupported",
        }
    }
}

/// Which way a permission key widens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Breadth {
    /// This value of a boolean is the wider one.
    When(bool),
    /// By the ranks of its choices.
    Ranked,
    /// Each entry is one more thing permitted.
    MoreEntries,
    /// The same, but having no list permits everything.
    AllowList,
    /// Each entry is one more guard.
    FewerEntries,
    /// Through the profile's `grants` alone.
    Granted,
}

/// What a key is for, where rules need to know.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Setting,
    Name,
    Description,
    /// Text that reaches the model or a shell.
    Instruction,
    /// Decides when the file applies.
    Scope,
    /// Changes only how the interface looks.
    Appearance,
}

impl Key {
    pub const fn new(name: &'static str, shape: Shape, doc: &'static str) -> Self {
        Self {
            name,
            doc,
            shape,
            default: Fallback::Unset("none"),
            support: Support::Enforced,
            evidence: None,
            on_invalid: None,
            on_invalid_entry: None,
            permission: None,
            role: Role::Setting,
            rejects_null: false,
            empty_is_absent: false,
            also: None,
            mistaken_as: &[],
            translations: &[],
            caveat: None,
            no_shell: None,
            off: &[],
            lax: &[],
        }
    }

    pub const fn default(self, default: Fallback) -> Self {
        Self { default, ..self }
    }

    pub const fn shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    pub const fn required(self) -> Self {
        self.default(Fallback::Required)
    }

    pub const fn advisory(self) -> Self {
        Self { support: Support::Advisory, ..self }
    }

    pub const fn unsupported(self, boundary: &'static str) -> Self {
        Self { support: Support::Unsupported(boundary), ..self }
    }

    pub const fn evidence(self, evidence: &'static Evidence) -> Self {
        Self { evidence: Some(evidence), ..self }
    }

    pub const fn on_invalid(self, outcome: Fact<Outcome>) -> Self {
        Self { on_invalid: Some(outcome), ..self }
    }

    /// A bad entry of this list or map loses only itself.
    pub const fn skips_bad_entries(self, evidence: &'static Evidence) -> Self {
        Self { on_invalid_entry: Some(evidence.shows(Outcome::EntryLost)), ..self }
    }

    pub const fn permission(self, breadth: Breadth) -> Self {
        Self { permission: Some(breadth), ..self }
    }

    pub const fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub const fn rejects_null(self) -> Self {
        Self { rejects_null: true, ..self }
    }

    pub const fn empty_is_absent(self) -> Self {
        Self { empty_is_absent: true, ..self }
    }

    pub const fn also(self, spelling: &'static str) -> Self {
        Self { also: Some(spelling), ..self }
    }

    pub const fn mistaken_as(self, mistaken_as: &'static [&'static str]) -> Self {
        Self { mistaken_as, ..self }
    }

    pub const fn translations(self, translations: &'static [Translation]) -> Self {
        Self { translations, ..self }
    }

    pub const fn caveat(self, caveat: &'static str) -> Self {
        Self { caveat: Some(caveat), ..self }
    }

    pub const fn off(self, off: &'static [&'static str]) -> Self {
        Self { off, ..self }
    }

    pub const fn lax(self, lax: &'static [&'static str]) -> Self {
        Self { lax, ..self }
    }

    pub const fn no_shell(self, value: &'static str) -> Self {
        Self { no_shell: Some(value), ..self }
    }

    pub const fn count(groups: &[&[Self]]) -> usize {
        match groups {
            [] => 0,
            [first, rest @ ..] => first.len() + Self::count(rest),
        }
    }

    /// Several lists of keys as one, whose length is their `count`.
    pub const fn joined<const COUNT: usize>(groups: &[&[Self]]) -> [Self; COUNT] {
        let mut keys = [groups[0][0]; COUNT];
        let mut filled = 0;
        let mut rest = groups;
        while let [group, later @ ..] = rest {
            keys.split_at_mut(filled).1.split_at_mut(group.len()).0.copy_from_slice(group);
            filled += group.len();
            rest = later;
        }
        keys
    }

    pub fn named(keys: &'static [Self], name: &str) -> Option<&'static Self> {
        keys.iter().find(|key| key.name == name || key.also == Some(name))
    }

    /// Whether it is a list of tools that waives approval and restricts nothing.
    pub fn pre_approves(&self) -> bool {
        matches!(self.shape, Shape::Words(Words { refers: Refers::Tools(list), .. }) if list.purpose == Purpose::PreApprove)
    }

    pub fn is_lax(&self, value: &Node) -> bool {
        value.string().is_some_and(|name| self.lax.contains(&name))
    }

    /// Whether the value is lax or a wider mode than the default, so that without it at worst the user is asked.
    pub fn asks_for_no_limit(&self, value: &Node) -> bool {
        if self.is_lax(value) {
            return true;
        }
        let (Some(Breadth::Ranked), Shape::Choice(modes)) = (self.permission, self.shape) else { return false };
        let default = modes.rank_of(self.default.value("").text());
        value.string().and_then(|name| modes.find(name)).is_some_and(|mode| mode.rank > default)
    }

    pub fn is_supported(&self) -> bool {
        !matches!(self.support, Support::Unsupported(_))
    }

    /// The value of this key that `written: value` stands for, if a translation says so.
    pub fn translate(&self, written: &str, value: &str) -> Option<&'static str> {
        let found =
            self.translations.iter().find(|known| known.key == written && known.value.eq_ignore_ascii_case(value))?;
        Some(found.meant)
    }
}

impl Fallback {
    pub fn value(self, path: &str) -> Value {
        use crate::text::path::{file_name, parent};
        match self {
            Self::Bool(flag) => Value::Bool(flag),
            Self::Number(number) => Value::Number(number),
            Self::Text(text) => Value::Text(text.into()),
            Self::EmptyList => Value::List(Vec::new()),
            Self::FileName => {
                let stem = file_name(path).trim_end_matches(".md");
                Value::from_text(
                    [".json", ".agent", ".chatmode", ".prompt", ".instructions"]
                        .iter()
                        .fold(stem, |s, end| s.trim_end_matches(end)),
                )
            }
            Self::FolderName => Value::from_text(file_name(parent(path))),
            Self::Unset(_) | Self::Required | Self::Unknown => Value::Unset,
        }
    }

    /// For people, with literal values in backticks.
    pub fn describe(self) -> String {
        match self {
            Self::Unset(meaning) => meaning.to_owned(),
            Self::FileName => "the file's name".to_owned(),
            Self::FolderName => "the folder's name".to_owned(),
            Self::Required => "none; the key is required".to_owned(),
            Self::Unknown => "unknown".to_owned(),
            literal => format!("`{}`", literal.value("")),
        }
    }
}

/// Keys that most profiles share.
pub mod common {
    use super::super::synonyms;
    use super::{Fallback, Key, Role, Shape};

    pub const NAME: Key =
        Key::new("name", Shape::Text, "The name that it is called by.").role(Role::Name).mistaken_as(synonyms::NAME);

    pub const DESCRIPTION: Key = Key::new("description", Shape::Text, "Tells the model when to use it.")
        .advisory()
        .role(Role::Description)
        .mistaken_as(synonyms::DESCRIPTION);

    pub const fn model(known: &'static [&'static str]) -> Key {
        Key::new("model", Shape::Model(known), "The model that it runs on.")
            .default(Fallback::Text("inherit"))
            .mistaken_as(synonyms::MODEL)
    }

    /// A key that is accepted and changes nothing.
    pub const fn note(name: &'static str, doc: &'static str) -> Key {
        Key::new(name, Shape::Any, doc).advisory()
    }
}
