//! Pictures and pages of scenes.
