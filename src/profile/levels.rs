//! The levels and servers that a file's keys stand for, by the breadth that its profile declares for each.

use super::servers::word_lengths;
use super::{Applied, Breadth, Key, Shape, Value};
use crate::permission::{Launch, LaunchKind, Level, Permissions};
use crate::text::Span;

/// The fields that say which server an entry is, whatever it is called.
const ADDRESS: [&str; 7] = ["command", "args", "url", "http_url", "httpUrl", "serverUrl", "tcp"];
const SETUP: [&str; 3] = ["cwd", "env", "headers"];

pub fn add(file: &Applied, permissions: &mut Permissions) {
    let mut collector = Collector { file, permissions };
    for setting in file.settings.all() {
        let written = Written { subject: setting.key.name, value: &setting.value, span: setting.span };
        collector.key(setting.key, written);
    }
}

#[derive(Clone, Copy)]
struct Written<'a> {
    subject: &'a str,
    value: &'a Value,
    span: Option<Span>,
}

struct Collector<'a> {
    file: &'a Applied<'a>,
    permissions: &'a mut Permissions,
}

impl Collector<'_> {
    fn key(&mut self, key: &'static Key, written: Written) {
        let Some(breadth) = key.permission else { return };
        let value = written.value;
        if !value.is_set() && written.span.is_none() {
            return;
        }
        let relative_rank = rank(breadth, key, value) - rank(breadth, key, &Value::Unset);
        if relative_rank != 0 || (written.span.is_some() && breadth != Breadth::Granted) {
            let shown = if value.is_set() { value.to_string() } else { key.default.describe() };
            self.level(written, relative_rank, shown);
        }
        match breadth {
            Breadth::Granted => self.fields(&key.shape, written),
            Breadth::MoreEntries => self.entries(key, written, 1),
            Breadth::FewerEntries => self.entries(key, written, -1),
            Breadth::AllowList if relative_rank < 0 => self.entries(key, written, 1),
            Breadth::AllowList | Breadth::When(_) | Breadth::Ranked => {}
        }
    }

    fn level(&mut self, written: Written, rank: i8, shown: String) {
        let place = self.file.place(written.span.unwrap_or_default());
        self.permissions.key_levels.push(Level { subject: written.subject.to_owned(), rank, shown, place });
    }

    fn entries(&mut self, key: &'static Key, list: Written, rank: i8) {
        for (name, value) in named_entries(list.value) {
            let entry = Written { subject: &format!("{}.{name}", list.subject), value, ..list };
            self.level(entry, rank, name.clone());
            if let Shape::ListOf(shape) | Shape::MapOf(shape) = last_choice(&key.shape) {
                self.fields(shape, entry);
            }
            if rank > 0 {
                self.server(&name, entry);
            }
        }
    }

    fn fields(&mut self, shape: &Shape, map: Written) {
        let Shape::Record(record) = last_choice(shape) else { return };
        for field in map.value.fields() {
            let Some(key) = Key::named(record.keys, &field.name) else { continue };
            let subject = format!("{}.{}", map.subject, key.name);
            self.key(key, Written { subject: &subject, value: &field.value, span: Some(field.span) });
        }
    }

    /// An entry with a command or an address is a server, unless the runtime has listed it already.
    fn server(&mut self, name: &str, entry: Written) {
        let spelt = |fields: &[&str]| -> Vec<String> {
            let values = fields.iter().map(|field| entry.value.field(field));
            values.filter(|value| value.is_set()).map(spelling).filter(|text| !text.is_empty()).collect()
        };
        let launches = &mut self.permissions.launches;
        let is_listed = launches.iter().any(|launch| launch.kind == LaunchKind::Server && launch.name == name);
        let address = spelt(&ADDRESS);
        if is_listed || address.is_empty() {
            return;
        }
        launches.push(Launch {
            details: spelt(&SETUP).join("\n") + &word_lengths(entry.value.field("args").texts()),
            ..Launch::new(
                LaunchKind::Server,
                name.to_owned(),
                address.join(" "),
                self.file.place(entry.span.unwrap_or_default()),
            )
        });
    }
}

fn last_choice(shape: &Shape) -> &Shape {
    if let Shape::Either(_, second) = shape { last_choice(second) } else { shape }
}

/// Higher is wider. No value stands for the key's default.
fn rank(breadth: Breadth, key: &Key, value: &Value) -> i8 {
    let default = key.default.value("");
    let value = if value.is_set() { value } else { &default };
    match (breadth, key.shape) {
        (Breadth::When(wide), _) => i8::from(value.is_true() == wide),
        (Breadth::Ranked, Shape::Choice(choices)) => choices.rank_of(value.text()).cast_signed(),
        (Breadth::AllowList, _) => i8::from(!value.is_set() || value.texts().any(|entry| entry == "*")),
        _ => 0,
    }
}

/// The entries of a list or map, by what names them.
fn named_entries(value: &Value) -> Vec<(String, &Value)> {
    let listed = value.items().iter().map(|item| match (item.field("name").text(), item.fields()) {
        (Some(name), _) => (name.to_owned(), item),
        (_, [only]) if !only.value.fields().is_empty() => (only.name.clone(), &only.value),
        _ => (spelling(&without_credentials(item)).trim_start_matches("./").to_owned(), item),
    });
    listed.chain(value.fields().iter().map(|field| (field.name.clone(), &field.value))).collect()
}

fn without_credentials(value: &Value) -> Value {
    let Value::Map(fields) = value else { return value.clone() };
    Value::Map(fields.iter().filter(|field| !SETUP.contains(&field.name.as_str())).cloned().collect())
}

/// The same for maps that differ only in their order.
fn spelling(value: &Value) -> String {
    match value {
        Value::List(items) => items.iter().map(spelling).collect::<Vec<_>>().join(" "),
        Value::Map(fields) => {
            let mut pairs: Vec<_> =
                fields.iter().map(|field| format!("{}: {}", field.name, spelling(&field.value))).collect();
            pairs.sort();
            pairs.join(", ")
        }
        other => other.to_string(),
    }
}
