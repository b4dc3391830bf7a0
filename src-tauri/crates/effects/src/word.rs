//! One argument, as the program will get it.

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Word {
    /// Quotes are removed; `~`, braces and known variables are expanded. An unknown part stays as written.
    pub text: String,
    /// Part of it is only known when the command runs (`$DIR/x`, `$(cmd)`, an argument from `xargs`).
    pub unknown: bool,
    /// It holds an unquoted `*`, `?` or `[…]`, which the shell would match against files.
    pub glob: bool,
    /// What it would be if its unknown variables were empty: `/x` for `$DIR/x`.
    pub if_empty: Option<String>,
}

impl Word {
    pub fn literal(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn unknown(as_written: impl Into<String>) -> Self {
        Self { text: as_written.into(), unknown: true, ..Self::default() }
    }

    /// Whether it is a variable or substitution with nothing around it to go by.
    pub fn is_all_unknown(&self) -> bool {
        let text = self.text.trim();
        let is_variable = text.starts_with("${") && text.ends_with('}')
            || text.starts_with('$') && text.chars().all(|c| c.is_alphanumeric() || "$_@*{}".contains(c));
        self.unknown && (is_variable || text == "{}" || text.starts_with("$(") || text.starts_with('`'))
    }

    /// What follows the last `/` or `\`: `git` for `/usr/bin/git`.
    pub fn file_name(&self) -> &str {
        self.text.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}
