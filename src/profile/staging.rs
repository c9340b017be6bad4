//! Turns a scene into actors: the runtime's own steps, and on top what each file's profile declares.

use super::{Actor, Kind, Runtime, Scene, documented, levels, masked};
use rustc_hash::FxHashMap;

impl Scene<'_> {
    /// The main session comes first.
    pub fn actors(&self, runtime: &Runtime) -> Vec<Actor> {
        let mut actors = runtime.actors.unwrap_or(documented::actors)(self);
        let places = actors.iter().enumerate().filter_map(|(index, actor)| Some((actor.place.clone()?.path, index)));
        let positions: FxHashMap<_, usize> = places.collect();
        for file in self.files.iter().filter(|file| file.loads == Some(true)) {
            let position = if file.profile.kind == Kind::Settings { Some(&0) } else { positions.get(&file.path) };
            if let Some(&position) = position {
                (file.profile.standing)(file, &mut actors[position].permissions);
                if file.profile.kind != Kind::Settings {
                    levels::add(file, &mut actors[position].permissions);
                }
            }
        }
        for launch in actors.iter_mut().flat_map(|actor| &mut actor.permissions.launches) {
            masked::add_digest(launch, &self.files);
        }
        actors
    }
}
