//! The files of the scene labeller.
