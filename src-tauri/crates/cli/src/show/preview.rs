//! What an action would really touch.

use std::io;

use sayso_effects::{DiffLine, FileFact, LineChange, Preview, Section};

use super::{CAUTION, DANGER, FAINT, GOOD, PLAIN, STRONG, block, card, line, say, styled};

pub fn show(preview: &Preview) -> io::Result<()> {
    preview.sections.iter().try_for_each(section)?;
    if preview.partial {
        say!("\n{}", styled(CAUTION, "This preview is partial: there may be more than it shows."))?;
    }
    Ok(())
}

fn section(section: &Section) -> io::Result<()> {
    say!("")?;
    match section {
        Section::Files { title, files, count, .. } => {
            heading(title)?;
            files.iter().try_for_each(file)?;
            and_more(*count, files.len())
        }
        Section::Diff { path, created, added, removed, hunks } => {
            heading(&format!(
                "{}{}  +{added} −{removed}",
                path.display(),
                if *created { " (new)" } else { "" }
            ))?;
            for (position, hunk) in hunks.iter().enumerate() {
                if position > 0 {
                    say!("{}", styled(FAINT, "      ⋮"))?;
                }
                hunk.iter().try_for_each(diff_line)?;
            }
            Ok(())
        }
        Section::Commits { title, commits, count } => {
            heading(title)?;
            for commit in commits {
                say!("  {} {}", styled(FAINT, line(&commit.id)), line(&commit.subject))?;
            }
            and_more(*count, commits.len())
        }
        Section::Fields { title, fields } => {
            heading(title)?;
            fields.iter().try_for_each(|field| {
                let value = &field.value;
                let value = if value.contains('\n') {
                    format!("\n{}", block(value))
                } else {
                    format!(" {}", line(value))
                };
                say!("  {}{value}", styled(FAINT, format!("{}:", line(&field.label))))
            })
        }
        Section::Script { path, content } => {
            heading(&path.display().to_string())?;
            say!("{}", block(content))
        }
        Section::Caution { text } => card::warning(text),
    }
}

fn heading(title: &str) -> io::Result<()> {
    say!("{}", styled(STRONG, line(title)))
}

fn and_more(count: u64, listed: usize) -> io::Result<()> {
    match count.saturating_sub(listed as u64) {
        0 => Ok(()),
        more => say!("  {}", styled(FAINT, format!("and {more} more"))),
    }
}

fn file(file: &FileFact) -> io::Result<()> {
    let flags = [(file.only_copy, "  exists nowhere else"), (file.outside_project, "  outside the project")];
    let flags: String =
        flags.iter().filter(|(applies, _)| *applies).map(|(_, flag)| styled(CAUTION, flag)).collect();
    let slash = if file.folder { "/" } else { "" };
    say!("  {}{slash}  {}{flags}", line(file.path.display()), styled(FAINT, format!("{} bytes", file.bytes)))
}

fn diff_line(diff: &DiffLine) -> io::Result<()> {
    let (sign, style) = match diff.change {
        LineChange::Same => (' ', PLAIN),
        LineChange::Added => ('+', GOOD),
        LineChange::Removed => ('-', DANGER),
    };
    let number = diff.new_number.or(diff.old_number).map(|number| number.to_string()).unwrap_or_default();
    let pieces = diff.pieces.iter().map(|piece| {
        styled(if piece.stressed { style.invert() } else { style }, line(piece.text.trim_end_matches('\n')))
    });
    say!("{} {}{}", styled(FAINT, format!("{number:>7}")), styled(style, sign), pieces.collect::<String>())
}
