//! What bears on an actor besides calls: launches, guards and levels.

pub mod hooks;
pub mod launches;
pub mod levels;
