//! What a runtime that was never watched loads, as far as its profiles say.

use super::loaded::{Cut, Occasion, When, Why};
use super::loader::{Loader, folders_down_to};
use super::texts::Text;
use crate::profile::{Activation, Grants, Kind, PROFILES, Profile, SizeLimit};
use crate::text::path::{below, join};

pub fn load(loader: &mut Loader) {
    for folder in folders_down_to(loader.start) {
        load_folder(loader, &Occasion::new(When::Start, folder));
    }
    for folder in loader.folders_read() {
        load_folder(loader, &Occasion::new(When::OnRead, folder));
    }
}

fn load_folder(loader: &mut Loader, occasion: &Occasion) {
    let runtime = loader.runtime();
    for plain in runtime.plain_files {
        if let Some(text) = loader.open_in(&occasion.folder, plain.name) {
            send(loader, &text, occasion, plain.size_limit.as_ref());
        }
    }
    for profile in PROFILES.iter().filter(|profile| profile.runtime.id == runtime.id && profile.kind == Kind::Rule) {
        let locations = profile.locations.iter().filter(|location| !location.in_plugin);
        for rules in locations.flat_map(|location| location.folders).filter_map(|it| join(&occasion.folder, it)) {
            for path in loader.texts.claimed_below(&rules) {
                let Some(text) = loader.open(path) else { continue };
                if let Some((own, grants)) = text.claimed
                    && own == *profile
                {
                    load_rule(loader, &text, profile, grants, occasion);
                }
            }
        }
    }
}

fn load_rule(loader: &mut Loader, text: &Text, profile: &Profile, grants: &Grants, occasion: &Occasion) {
    let limit = profile.size_limit.as_ref();
    let reason = match (grants.activation, &grants.globs) {
        (Some(Activation::Always), _) => return send(loader, text, occasion, limit),
        (Some(Activation::OnMatch), Some((style, globs))) => {
            let is_match = |path: &str| below(path, &occasion.folder).is_some_and(|path| style.matches(globs, path));
            if loader.has_read(is_match) {
                return send(loader, text, &Occasion::on_match(&occasion.folder, globs.clone()), limit);
            }
            return loader.skip(&text.path, Why::Unmatched(globs.clone()));
        }
        (Some(Activation::ByModel), _) => "it loads when the model chooses it",
        (Some(Activation::Manual), _) => "it loads only when it is called for",
        _ => "it does not load, or it is not known when",
    };
    loader.skip(&text.path, Why::Because(reason.to_owned()));
}

fn send(loader: &mut Loader, text: &Text, occasion: &Occasion, limit: Option<&SizeLimit>) {
    if let Some(limit) = limit
        && let Some(at) = limit.cuts_at(text.whole)
    {
        return loader.send_cut(text, occasion, Cut { at, because: limit.describe() });
    }
    loader.send(text, occasion, None);
}
