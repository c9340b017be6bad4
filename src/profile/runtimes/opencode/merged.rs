//! What OpenCode makes of all its files together: the top-level rules, the agents and the servers.

use super::rules::Table;
use crate::permission::Place;
use crate::profile::layers::{Layered, Layers};
use crate::profile::{Applied, Field, Kind, Origin, Owner, Scene, Settings, Value};
use crate::text::Span;
use std::collections::BTreeMap;
use std::sync::Arc;

/// They write titles and summaries, and are given no tools.
const INTERNAL_AGENTS: [&str; 3] = ["title", "summary", "compaction"];

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    Primary,
    Subagent,
    #[default]
    Either,
}

#[derive(Default)]
pub struct Agent {
    pub mode: Mode,
    pub table: Table,
    /// Its Markdown file if it has one, or else its entry in the strongest settings file.
    pub place: Option<Place>,
    pub disabled_at: Option<Place>,
}

/// The settings files that OpenCode reads, weakest first.
pub fn configs<'s, 'a>(scene: &'s Scene<'a>) -> Vec<&'s Applied<'a>> {
    let mut files = scene.read_by("opencode-config");
    files.sort_by_key(|file| (file.owner != Owner::User, file.settings.placement.folder == ".opencode"));
    files
}

/// Every file's `permission` beats every file's `tools`.
pub fn top_level(configs: &[&Applied]) -> Table {
    let (mut tools, mut permission) = (Table::default(), Table::default());
    for file in configs {
        tools.merge(Table::of_tools(file.settings.value("tools"), &file.path));
        permission.merge(permission_in(file.settings, &file.path));
    }
    tools.merge(permission);
    tools
}

/// The rules of an agent in Markdown. `tools` comes first, whatever the file's order.
pub fn own_table(settings: &Settings, path: &Arc<str>) -> Table {
    let mut table = Table::of_tools(settings.value("tools"), path);
    table.merge(permission_in(settings, path));
    table
}

fn permission_in(settings: &Settings, path: &Arc<str>) -> Table {
    let span = settings.get("permission").and_then(|setting| setting.span).unwrap_or_default();
    Table::of_permission(settings.value("permission"), span, path)
}

/// Its `name`, or else its path below the folder of agents or commands.
pub fn name_of(settings: &Settings, path: &str) -> String {
    let is_written = settings.get("name").is_some_and(|name| name.origin == Origin::Written);
    let below = settings.placement.part_of(path);
    if is_written || below.is_empty() { settings.text("name") } else { below.trim_end_matches(".md") }.to_owned()
}

/// By name, those that are switched off included.
pub fn agents(scene: &Scene, configs: &[&Applied]) -> BTreeMap<String, Agent> {
    let mut agents = BTreeMap::new();
    for (name, mode) in
        [("build", Mode::Primary), ("plan", Mode::Primary), ("general", Mode::Subagent), ("explore", Mode::Subagent)]
    {
        agents.insert(name.to_owned(), Agent { mode, ..Agent::default() });
    }
    for file in configs {
        for entry in last_of_each(file.settings.value("agents")) {
            agents.entry(entry.name.clone()).or_default().declare(file, entry, "disabled");
        }
        for entry in last_of_each(file.settings.value("agent")) {
            agents.entry(entry.name.clone()).or_default().lay_json(file, entry);
        }
    }
    let is_read = |file: &&Applied| file.loads == Some(true) || file.grants.disabled;
    for file in scene.files.iter().filter(|file| file.profile.kind == Kind::Agent).filter(is_read) {
        agents.entry(name_of(file.settings, &file.path)).or_default().lay_markdown(file);
    }
    for file in configs {
        for entry in last_of_each(file.settings.value("mode")) {
            let agent = agents.entry(entry.name.clone()).or_default();
            agent.lay_json(file, entry);
            agent.mode = Mode::Primary;
        }
    }
    agents.retain(|name, _| !INTERNAL_AGENTS.contains(&name.as_str()));
    agents
}

/// Of a key that one map has twice, only the last value counts.
pub fn last_of_each(map: &Value) -> impl Iterator<Item = &Field> {
    let by_name: BTreeMap<&str, &Field> = map.fields().iter().map(|field| (field.name.as_str(), field)).collect();
    by_name.into_values()
}

fn field<'a>(map: &'a Value, name: &str) -> Option<&'a Field> {
    map.fields().iter().rfind(|field| field.name == name)
}

impl Agent {
    /// All that an entry under the plural `agents` does. `off_key` is the key that switches it off.
    fn declare(&mut self, file: &Applied, entry: &Field, off_key: &str) {
        if self.place.as_ref().is_none_or(|place| !place.path.ends_with(".md")) {
            self.place = Some(file.place(entry.span));
        }
        self.set_mode(entry.value.field("mode"));
        if let Some(switch) = field(&entry.value, off_key) {
            self.switch_off(&switch.value, file.place(switch.span));
        }
    }

    fn lay_json(&mut self, file: &Applied, entry: &Field) {
        self.declare(file, entry, "disable");
        let mut table = Table::of_tools(entry.value.field("tools"), &file.path);
        if let Some(permission) = field(&entry.value, "permission") {
            table.merge(Table::of_permission(&permission.value, permission.span, &file.path));
        }
        self.table.merge(table);
    }

    fn lay_markdown(&mut self, file: &Applied) {
        self.place = Some(file.place(Span::default()));
        let written = |key| file.settings.get(key).filter(|setting| setting.origin == Origin::Written);
        let mode = file.settings.value("mode");
        // The folder of modes makes it primary with no key.
        if written("mode").is_some() || mode.text() == Some("primary") {
            self.set_mode(mode);
        }
        if let Some(switch) = written("disable") {
            self.switch_off(&switch.value, file.place(switch.span.unwrap_or_default()));
        }
        self.table.merge(own_table(file.settings, &file.path));
    }

    fn set_mode(&mut self, mode: &Value) {
        self.mode = match mode.text() {
            Some("primary") => Mode::Primary,
            Some("subagent") => Mode::Subagent,
            Some(_) => Mode::Either,
            None => self.mode,
        };
    }

    fn switch_off(&mut self, switch: &Value, place: Place) {
        self.disabled_at = if switch.is_true() { Some(place) } else { None };
    }
}

/// The entries of `mcp` and of `mcp.servers`.
pub fn servers<'s, 'a>(layers: &'s Layers<'a>) -> Vec<&'s Layered<'a>> {
    let mut servers = Vec::new();
    for entry in layers.under("mcp") {
        if entry.key == "servers" && entry.inner.text("type").is_none() {
            servers.extend(entry.inner.entries());
        } else if entry.node.map().is_some() {
            servers.push(entry);
        }
    }
    servers
}
