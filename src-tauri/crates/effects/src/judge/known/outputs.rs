//! What builds make, and so may clear.

#[rustfmt::skip]
pub const BUILT: &[&str] = &[
    "dist", "dist-*", "build", "_build", ".build", "target", "out", "obj", "coverage", "htmlcov", "_site",
    "node_modules", "__pycache__", "*.egg-info", ".cache", ".next", ".nuxt", ".output", ".svelte-kit",
    ".turbo", ".vite", ".parcel-cache", ".nyc_output", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox",
    ".gradle", "storybook-static", "cmake-build-*", ".coverage", "coverage.out", "coverage.html",
    "coverage.xml", ".eslintcache", "*.o", "*.a", "*.so", "*.pyc", "*.class", "*.tsbuildinfo", "*.tmp",
];

/// Output in some projects and source in others: it counts when `.gitignore` lists it.
pub const BUILT_IF_IGNORED: &[&str] = &[
    "bin",
    "lib",
    "es",
    "esm",
    "cjs",
    "gen",
    "generated",
    "public",
    "site",
    "release",
    "tmp",
    ".tmp",
    "temp",
];

#[test]
fn output_is_told_from_source() {
    super::check(
        |trail| trail.within(BUILT),
        &["dist", "web/dist/*", "src/*.o", "a.egg-info"],
        &["src", "*", "data", "builder"],
    );
}
