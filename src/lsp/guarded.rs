//! A fault in one analysis must not end the server.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// `None` if the work panics. The panic is logged, and the server goes on.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_is_contained() {
        assert_eq!(super::guarded(|| -> u8 { panic!("on purpose") }), None);
        assert_eq!(super::guarded(|| 1), Some(1));
    }
}
