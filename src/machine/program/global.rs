//! Where a part of the state is kept, and who may see it.

#[derive(Clone, Copy, Debug, Default)]
pub struct Global {
    /// Its number among the compiler's variables.
    pub var: u32,
    pub register: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Secrecy {
    Open,
    OwnerOnly,
    Hidden,
}
