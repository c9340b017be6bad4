/// One thing as the base has it and as the head has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sides<T> {
    pub before: T,
    pub after: T,
}
