//! Gemini CLI's commands, which are TOML files.

use super::super::prelude::*;
use super::{OBSERVED, RUNTIME};
use crate::profile::load_time;

const FILES: Files = Files::Nested(&[".toml"]);

pub static COMMAND: Profile = Profile {
    kind: Kind::Command,
    locations: &[Location::home(&[".gemini/commands"], FILES), Location::plugin(&["commands"], FILES)],
    keys: &[
        text("prompt", "What is sent to the model. `{{args}}` is filled in, and `!{…}` is run.")
            .required()
            .role(Role::Instruction)
            .mistaken_as(&["template", "instructions", "content", "body"]),
        DESCRIPTION.default(Fallback::Unset("a generic line")),
    ],
    on_invalid: OBSERVED.shows(Outcome::Dropped),
    grants: |_, _| Grants::activated(Activation::Manual),
    standing: |file, permissions| {
        let Some(prompt) = file.get("prompt") else { return };
        let text = prompt.string().unwrap_or_default();
        permissions.launches.extend(load_time::in_braces(text, |_| file.place(prompt.span)));
    },
    ..Profile::data("gemini-command", &RUNTIME, Format::Toml, OBSERVED)
};
