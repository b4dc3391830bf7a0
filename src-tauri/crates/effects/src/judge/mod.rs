//! Resolves deeds into steps: kinds, marks and hazards, by the real path.
