//! Applies the chunks of a Codex patch. They have no line numbers, and are found by their text.
//!
//! The fuzzer compiles this file without the rest of the crate.

/// Codex tolerates wrong spaces around a line, but prefers a place where they are right.
const COMPARISONS: [fn(&str, &str) -> bool; 3] = [
    |one, other| one == other,
    |one, other| one.trim_end() == other.trim_end(),
    |one, other| one.trim() == other.trim(),
];

/// What follows one `@@` line.
#[derive(Debug, Default)]
pub struct PatchChunk {
    /// The text after `@@`: a line somewhere above the chunk, such as its function's first.
    pub heading: Option<String>,
    pub lines: Vec<ChunkLine>,
    /// The chunk ends where the file does.
    pub is_at_end: bool,
}

#[derive(Debug, PartialEq)]
pub enum ChunkLine {
    Context(String),
    Removed(String),
    Added(String),
}

/// Each chunk is looked for below the one before it. One that only adds lines, and has no context,
/// adds them to the end of the file.
pub fn apply_chunks(text: &str, chunks: &[PatchChunk]) -> Result<String, &'static str> {
    let old: Vec<&str> = text.lines().collect();
    let mut new: Vec<&str> = Vec::new();
    let mut appended: Vec<&str> = Vec::new();
    // The old lines before this one have been dealt with.
    let mut next = 0;
    for chunk in chunks {
        if let Some(heading) = &chunk.heading {
            let found = find_lines(&old, &[heading.as_str()], next);
            let below = found.ok_or("the line after @@ is not there")? + 1;
            new.extend(&old[next..below]);
            next = below;
        }
        if old_side(&chunk.lines).is_empty() {
            appended.extend(chunk.lines.iter().map(ChunkLine::text));
            continue;
        }
        let place = chunk.find_in(&old, next);
        let place = place.ok_or("the lines to replace are not there")?;
        new.extend(&old[next..place.start]);
        next = place.start;
        for line in place.lines {
            match line {
                ChunkLine::Context(_) => {
                    new.push(old[next]);
                    next += 1;
                }
                ChunkLine::Removed(_) => next += 1,
                ChunkLine::Added(added) => new.push(added),
            }
        }
    }
    new.extend(&old[next..]);
    new.extend(appended);
    Ok(new.join("\n") + "\n")
}

struct ChunkPlace<'a> {
    /// The line of the file at which `lines` start, from 0.
    start: usize,
    lines: &'a [ChunkLine],
}

impl PatchChunk {
    fn find_in(&self, file: &[&str], from: usize) -> Option<ChunkPlace<'_>> {
        let mut readings = vec![self.lines.as_slice()];
        // An empty line at the end may only set the chunk apart from what follows in the patch.
        if let Some((last, others)) = self.lines.split_last()
            && *last == ChunkLine::Context(String::new())
        {
            readings.push(others);
        }
        for lines in readings {
            let wanted = old_side(lines);
            let mut first_possible = from;
            if self.is_at_end {
                first_possible = from.max(file.len().saturating_sub(wanted.len()));
            }
            if let Some(start) = find_lines(file, &wanted, first_possible) {
                return Some(ChunkPlace { start, lines });
            }
        }
        None
    }
}

impl ChunkLine {
    fn text(&self) -> &str {
        match self {
            ChunkLine::Context(text) | ChunkLine::Removed(text) | ChunkLine::Added(text) => text,
        }
    }
}

/// The lines that the file must have for these lines of a chunk to apply.
fn old_side(lines: &[ChunkLine]) -> Vec<&str> {
    lines
        .iter()
        .filter(|line| !matches!(line, ChunkLine::Added(_)))
        .map(ChunkLine::text)
        .collect()
}

/// Where `wanted` first stands in `file`, at the line `from` or below it.
fn find_lines(file: &[&str], wanted: &[&str], from: usize) -> Option<usize> {
    if wanted.is_empty() {
        return Some(from);
    }
    for are_equal in COMPARISONS {
        for (offset, lines) in file[from..].windows(wanted.len()).enumerate() {
            let mut pairs = lines.iter().zip(wanted);
            if pairs.all(|(line, other)| are_equal(line, other)) {
                return Some(from + offset);
            }
        }
    }
    None
}
