//! Keeps the part of a message's body that speaks about the change itself.

/// A body without templates, quoted output and sign-offs.
#[derive(Default)]
pub struct Body {
    /// Paragraphs and items are separated by a pilcrow, which ends a clause.
    pub prose: String,
    pub has_reporter: bool,
    /// A template's "bug fix" box is ticked.
    pub ticks_fix: bool,
}

/// `keep_lists` is false where items are the commits of a squashed pull request.
pub fn clean(body: &str, keep_lists: bool) -> Body {
    let mut cleaned = Body::default();
    let mut closer: Option<&str> = None;
    let mut in_list = false;
    for line in body.lines().map(str::trim) {
        if let Some(end) = closer {
            closer = closer.filter(|_| !line.contains(end));
        } else if let Some(rest) = line.strip_prefix("```") {
            closer = (!rest.contains("```")).then_some("```");
        } else if line.starts_with("<!--") {
            closer = (!line.contains("-->")).then_some("-->");
        } else if line.starts_with("Squashed commit of") || line.starts_with("Conflicts:") {
            break;
        } else if let Some(item) = list_item(line) {
            in_list = true;
            cleaned.add_item(item, keep_lists);
        } else if line.is_empty() {
            in_list = false;
            cleaned.prose.push('\u{b6}');
        } else if keep_lists || !in_list {
            cleaned.add_line(line);
        }
    }
    cleaned
}

impl Body {
    fn add_item(&mut self, item: &str, keep: bool) {
        if let Some(label) = item
            .strip_prefix("[x]")
            .or_else(|| item.strip_prefix("[X]"))
        {
            let label = label
                .trim_start_matches(|c: char| !c.is_alphabetic())
                .to_lowercase();
            self.ticks_fix |= ["bug fix", "bugfix", "bug-fix"]
                .iter()
                .any(|name| label.starts_with(name));
        } else if keep && !item.starts_with("[ ]") && !item.starts_with("[]") {
            self.prose.push('\u{b6}');
            self.add_line(item);
        }
    }

    fn add_line(&mut self, line: &str) {
        let key = line
            .split_once(':')
            .map(|(key, _)| key)
            .filter(|key| key.len() < 32 && !key.contains(' '));
        if let Some(key) = key
            .filter(|key| key.contains('-'))
            .map(str::to_ascii_lowercase)
        {
            // Build robots mostly report warnings.
            let is_robot = || line.contains(" robot") || line.contains(" Robot");
            self.has_reporter |= ["reported-", "noticed-by", "found-by", "bisected-by"]
                .iter()
                .any(|k| key.starts_with(k))
                && !is_robot();
            if key.ends_with("-by") || key.ends_with("-id") {
                return;
            }
        }
        if ["##", ">", "[ ]", "Revert \""]
            .iter()
            .any(|mark| line.starts_with(mark))
        {
            return;
        }
        if key.is_some() {
            self.prose.push('\u{b6}');
        }
        self.prose.push_str(line);
        self.prose.push(' ');
    }
}

/// The body up to its first list.
pub fn before_list(body: &str) -> &str {
    let lines = body
        .split_inclusive('\n')
        .take_while(|line| list_item(line.trim_start()).is_none());
    &body[..lines.map(str::len).sum()]
}

fn list_item(line: &str) -> Option<&str> {
    line.strip_prefix(['*', '-', '+', '•'])?
        .strip_prefix(' ')
        .map(str::trim_start)
}

/// Whether the body's items are, by their form, the commits that were squashed into this one.
pub fn lists_commits(subject: &str, body: &str) -> bool {
    let items = body
        .lines()
        .filter(|line| list_item(line).is_some())
        .count();
    let is_pull_request = subject.trim_end().ends_with(')') && subject.contains("(#");
    items > 1 && (is_pull_request || list_item(body.trim_start()).is_some())
}
