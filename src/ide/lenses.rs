//! The lines above a file: what it can do, and who loads it, when and at what size.

use super::View;
use super::inventory::session_headline;
use crate::analysis::inventory::Overview;
use crate::analysis::summary::Summary;
use crate::model::{File, Session};
use crate::permission::Place;
use crate::profile::loading::Sent;
use crate::profile::{Activation, Kind, plain};
use crate::rules::prose::redact;
use crate::text::{Span, tokens};

pub struct Lens {
    pub span: Span,
    pub title: String,
    /// What a click opens. Without one, it explains the file.
    pub target: Option<Place>,
}

pub fn lenses(view: View) -> Vec<Lens> {
    let file = view.file;
    let span = file.head.meant.opener.unwrap_or(file.first_line());
    let mut lenses = Vec::new();
    if file.head.meant.opener.is_some() && !file.profile().keys.is_empty() {
        let summary = Summary::of(file, view.tree);
        lenses.push(Lens { span, title: headline(view, &summary), target: None });
        if let Some(place) = summary.abilities.approval_place.filter(|place| *place.path != file.path) {
            lenses.push(Lens { span, title: format!("decided in {}", place.path), target: Some(place) });
        }
    }
    lenses.extend(loading(view).into_iter().map(|(title, target)| Lens { span, title: plain_text(&title), target }));
    lenses
}

/// All that the lenses say, in one line.
pub fn explanation(view: View) -> String {
    let mut sentences = vec![headline(view, &Summary::of(view.file, view.tree))];
    sentences.extend(loading(view).iter().map(|(title, _)| plain_text(title)));
    sentences.join(". ")
}

fn plain_text(markdown: &str) -> String {
    redact(markdown).replace('`', "")
}

/// A settings file is told by the main session that it helps to make.
fn headline(View { file, tree, .. }: View, summary: &Summary) -> String {
    let id = file.profile().id;
    if file.kind() == Kind::Settings && summary.effective.loads == Some(true) {
        let session = Session::of(file, tree);
        if let Some(overview) = Overview::new(&session, &session.roster_with_all(&[])) {
            return format!("{id} · main session: {}", session_headline(&overview));
        }
    }
    format!("{id} · {}", plain_text(&summary.headline()))
}

/// When a text is sent and how large it is, as plain text.
pub fn describe_sending(sent: &Sent) -> String {
    let mut words = sent.occasion.describe();
    if let Some(via) = &sent.via {
        words += &format!(", through {}", via.path);
    }
    words += &format!(" · {}", size(sent.tokens));
    if sent.cut.is_some() {
        words += ", and the rest is cut off";
    }
    plain_text(&words)
}

fn size(tokens: usize) -> String {
    format!("about {}", crate::text::count(tokens, "token"))
}

/// One line for each way in which the text is loaded or left out, with the line that brings it in.
fn loading(View { file, tree, .. }: View) -> Vec<(String, Option<Place>)> {
    let mut ways: Vec<Way> = Vec::new();
    for (runtime, sent) in tree.loadings(file) {
        let via = sent.via.as_ref().map(|via| Place { path: via.real.as_str().into(), span: via.span });
        add_way(&mut ways, runtime.name, format!("loaded {}", describe_sending(sent)), via);
    }
    for fate in tree.fates(file).filter(|fate| tree.is_in_use(fate.runtime()) && fate.sent().next().is_none()) {
        if let Some(skipped) = fate.skipped().next() {
            add_way(&mut ways, fate.runtime().name, format!("not loaded, as {}", skipped.why.describe()), None);
        }
    }
    if ways.is_empty() {
        return Vec::from_iter(on_demand(file).map(|words| (words, None)));
    }
    ways.into_iter().map(|way| (format!("{}: {}", way.runtimes.join(", "), way.words), way.via)).collect()
}

struct Way {
    runtimes: Vec<&'static str>,
    words: String,
    via: Option<Place>,
}

fn add_way(ways: &mut Vec<Way>, runtime: &'static str, words: String, via: Option<Place>) {
    match ways.iter_mut().find(|way| way.words == words) {
        Some(way) => way.runtimes.push(runtime),
        None => ways.push(Way { runtimes: vec![runtime], words, via }),
    }
}

/// For a text that no session in use sends by itself, such as an agent's or a skill's.
fn on_demand(file: &File) -> Option<String> {
    let effective = file.effective();
    if file.is_data() || effective.loads != Some(true) {
        return None;
    }
    let when = match (file.kind(), effective.grants.activation) {
        (Kind::Agent, _) => "when the agent starts",
        (_, Some(Activation::Always)) => "in every session",
        (_, Some(Activation::OnMatch)) => "when a matching file is used",
        (_, Some(Activation::ByModel)) => "when the model chooses it",
        (_, Some(Activation::Manual) | None) => "when it is called for",
    };
    let mut runtimes: Vec<&str> = plain::readers(&file.path).map(|runtime| runtime.name).collect();
    if runtimes.is_empty() && file.profile().runtime.is_product {
        runtimes.push(file.profile().runtime.name);
    }
    let words = format!("loaded {when} · {}", size(tokens(file.body_text())));
    Some(if runtimes.is_empty() { words } else { format!("{}: {words}", runtimes.join(", ")) })
}
