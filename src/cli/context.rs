use super::Outcome;
use super::output::{Failure, Format, print_json, print_styled};
use super::tree::{folder, runtime_by_name};
use crate::analysis::context::ContextReport;
use crate::model::Session;
use crate::profile::Runtime;
use crate::profile::loading::{Reads, folders_down_to};
use crate::report::context::{self, Json, Situation};
use crate::workspace::context::{Question, scan};
use crate::workspace::{Disk, config, home};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// A file that the agent then reads. It need not exist yet
    file: Option<PathBuf>,
    /// Answer for this runtime only, even if it is not in use
    #[arg(long, value_name = "ID", value_parser = runtime_by_name)]
    runtime: Option<&'static Runtime>,
    /// The folder in which the runtime starts [default: the root]
    #[arg(long, value_name = "DIR")]
    cwd: Option<PathBuf>,
    /// Also read the user's own files from this home folder
    #[arg(long, value_name = "DIR")]
    home: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args) -> Outcome {
    let disk = Disk::around(&folder(Path::new("."))?.root);
    let start = match &args.cwd {
        Some(cwd) => disk.relative(&folder(cwd)?.root).ok_or_else(|| outside(cwd))?,
        None => String::new(),
    };
    let file = args.file.as_deref().map(|file| path_in(&disk, file)).transpose()?;
    let home = args.home.as_deref().map(folder).transpose()?;

    let real_file = args.file.as_ref().and_then(|file| disk.relative(&file.canonicalize().ok()?));
    let destinations: Vec<String> = [start.clone()].into_iter().chain(file.clone()).chain(real_file).collect();
    // The process is about to end, which frees a large tree much faster than dropping it would.
    let mut tree = ManuallyDrop::new(scan(&disk, &config::load(&disk, &config::today())?, &destinations));
    let runtimes: Vec<&Runtime> = match args.runtime {
        Some(runtime) => vec![runtime],
        None => tree.root_sessions().map(|session| session.runtime).collect(),
    };
    let inner = folders_down_to(&start).into_iter().rfind(|folder| disk.root.join(folder).join(".git").exists());
    tree.inner_repository = inner.unwrap_or_default().to_owned();
    tree.home = home.as_ref().map(|home| Box::new(home::read(home)));

    let reads = file.as_deref().map_or(Reads::Nothing, Reads::File);
    let mut answers = Vec::new();
    for runtime in runtimes {
        Question { runtime, start: &start, reads }.read_texts(&mut tree, &disk, home.as_ref());
        answers.push(ContextReport::new(Session { tree: &tree, runtime, project: &start }, reads));
    }
    let situation = Situation { start: &start, file: file.as_deref(), has_home: home.is_some() };
    match args.format {
        Format::Text => print_styled(|out| context::write(out, &answers, &situation)),
        Format::Json => print_json(&Json::new(&answers)),
    }?;
    Ok(true)
}

/// The path from the root, by name alone: most runtimes go by a link's own path.
fn path_in(disk: &Disk, file: &Path) -> Result<String, Failure> {
    if file.is_dir() {
        return Err(Failure::Usage(format!("{} is a folder. To start a runtime there, use --cwd", file.display())));
    }
    let absolute = std::path::absolute(file).map_err(|_| outside(file))?;
    // The root itself may be reached through a link, so the outermost folder that is the root marks it.
    let mut folders: Vec<&Path> = absolute.ancestors().collect();
    folders.retain(|folder| folder.canonicalize().is_ok_and(|real| real == disk.root));
    let inside = folders.last().and_then(|root| absolute.strip_prefix(root).ok()).ok_or_else(|| outside(file))?;
    let written = inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    crate::text::path::join("", &written).ok_or_else(|| outside(file))
}

fn outside(path: &Path) -> Failure {
    Failure::Usage(format!("{} lies outside the root, which is the current folder's repository", path.display()))
}
