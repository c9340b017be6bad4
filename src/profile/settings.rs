use super::memo::Memo;
use super::{Fallback, Key, Placement, Profile, Value};
use crate::text::{Span, code};
use serde::Serialize;
use std::sync::LazyLock;

/// Why a key has the value that it has.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Written,
    Absent,
    Misspelt,
    Invalid,
    /// Written, but unsupported in this scope.
    Ignored,
    /// Written, but lost to a parse fault.
    Lost,
}

impl Origin {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Written => "as written",
            Self::Absent => "the default",
            Self::Misspelt => "the key is misspelt",
            Self::Invalid => "the value is invalid",
            Self::Ignored => "ignored in this scope",
            Self::Lost => "lost to a parse fault",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Setting {
    pub key: &'static Key,
    pub value: Value,
    pub origin: Origin,
    /// The entry that is responsible. `None` for an absent key.
    pub span: Option<Span>,
}

impl Setting {
    pub fn absent(key: &'static Key, path: &str) -> Self {
        Self { key, value: key.default.value(path), origin: Origin::Absent, span: None }
    }

    /// The applied value for people: a literal in backticks, or what having none means.
    pub fn applied(&self) -> String {
        match (&self.value, self.key.default) {
            (Value::Unset, Fallback::Required) => "none".to_owned(),
            (Value::Unset, default) => default.describe(),
            (value, _) => code(&value.to_string()),
        }
    }

    /// "`inheritMcp` is `true`", or "`tools` is unset (every tool)".
    pub fn statement(&self) -> String {
        match (&self.value, self.key.default) {
            (Value::Unset, Fallback::Unset("none") | Fallback::Required) => format!("`{}` is unset", self.key.name),
            (Value::Unset, _) => format!("`{}` is unset ({})", self.key.name, self.applied()),
            _ => format!("`{}` is {}", self.key.name, self.applied()),
        }
    }
}

/// A value for every key of a profile.
#[derive(Clone, Debug)]
pub struct Settings {
    /// In the profile's order. All files of the profile share them.
    defaults: &'static [Setting],
    /// Those in which this file differs.
    own: Vec<Setting>,
    pub placement: Placement,
}

impl Settings {
    /// `written` has the keys that the file sets, or tries to.
    pub fn new(profile: &'static Profile, mut written: Vec<Setting>, placement: Placement, path: &str) -> Self {
        for key in profile.keys.iter().filter(|key| matches!(key.default, Fallback::FileName | Fallback::FolderName)) {
            if !written.iter().any(|setting| setting.key.name == key.name) {
                written.push(Setting::absent(key, path));
            }
        }
        written.shrink_to_fit();
        Self { defaults: defaults_of(profile), own: written, placement }
    }

    /// In the profile's order.
    pub fn all(&self) -> impl Iterator<Item = &Setting> + Clone {
        let own = |key: &Key| self.own.iter().find(|setting| std::ptr::eq(setting.key, key));
        self.defaults.iter().map(move |default| own(default.key).unwrap_or(default))
    }

    pub fn get(&self, name: &str) -> Option<&Setting> {
        self.own.iter().chain(self.defaults).find(|setting| setting.key.name == name)
    }

    pub fn value(&self, name: &str) -> &Value {
        self.get(name).map_or(&Value::Unset, |setting| &setting.value)
    }

    pub fn text(&self, name: &str) -> &str {
        self.value(name).text().unwrap_or_default()
    }

    /// Whether the author did not even try to set the key. A failed try has a finding of its own.
    pub fn is_absent(&self, name: &str) -> bool {
        self.get(name).is_none_or(|setting| setting.origin == Origin::Absent)
    }

    pub fn is_blank(&self, name: &str) -> bool {
        self.is_absent(name) || self.value(name).text().is_some_and(|text| text.trim().is_empty())
    }

    /// Replaces the value of a key that no written value has set.
    pub fn set_default(&mut self, name: &str, value: Value) {
        if self.get(name).is_some_and(|setting| setting.origin != Origin::Written) {
            self.replace(name, value);
        }
    }

    /// Replaces the value of a key, and leaves its origin.
    pub fn replace(&mut self, name: &str, value: Value) {
        let is_named = |setting: &Setting| setting.key.name == name;
        if let Some(own) = self.own.iter_mut().find(|setting| is_named(setting)) {
            own.value = value;
        } else if let Some(default) = self.defaults.iter().find(|setting| is_named(setting)) {
            self.own.reserve_exact(1);
            self.own.push(Setting { value, ..*default });
        }
    }
}

fn defaults_of(profile: &'static Profile) -> &'static [Setting] {
    static BY_KEYS: LazyLock<Memo<(usize, usize), &'static [Setting]>> = LazyLock::new(Memo::default);
    // The variants of a profile share its id, so its keys are known by where they lie.
    BY_KEYS.get_or((profile.keys.as_ptr().addr(), profile.keys.len()), || {
        Vec::from_iter(profile.keys.iter().map(|key| Setting::absent(key, ""))).leak()
    })
}
