use super::Outcome;
use super::output::{Failure, Format, print_json, print_styled};
use super::tree::{Loaded, runtime_by_name};
use crate::analysis::inquiry::Inquiry;
use crate::permission::Call;
use crate::profile::Runtime;
use crate::report::can;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Such as `Bash(git push)`, `Read(.env)`, `Edit(src/a.rs)`, `WebFetch(URL)`, `mcp__server__tool` or `Agent(name)`
    call: String,
    /// [default: the current folder]
    path: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Answer for this runtime, even if the tree has no file of its own
    #[arg(long, value_name = "ID", value_parser = runtime_by_name)]
    runtime: Option<&'static Runtime>,
    /// Answer for this agent alone; `main` is the main session
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Also read the user's own settings from this home folder
    #[arg(long, value_name = "DIR")]
    home: Option<PathBuf>,
}

pub fn run(args: Args) -> Outcome {
    if args.call.trim().is_empty() {
        return Err(Failure::Usage("name a call, such as `Bash(git push)` or `Read(.env)`".into()));
    }
    let loaded = Loaded::new(args.path.as_slice(), None)?.with_home(args.home.as_deref())?;
    let tree = &loaded.project.tree;
    let sessions = args.runtime.map_or_else(|| tree.sessions(), |runtime| tree.sessions_of(runtime));
    let inquiry = Inquiry::new(Call::parse(&args.call), &sessions, args.agent.as_deref());
    if let Some(name) = &args.agent
        && inquiry.replies.is_empty()
    {
        return Err(Failure::Usage(format!("no agent here is called {}", crate::text::code(name))));
    }
    match args.format {
        Format::Text => print_styled(|out| can::write(out, &inquiry, tree)),
        Format::Json => print_json(&can::InquiryJson::new(&inquiry, tree)),
    }?;
    Ok(true)
}
