//! What is asked about a pull request, and the answer with its diff cut to size.

use schemars::JsonSchema;
use serde::Serialize;

use crate::diff::patch::FileDiffText;
use crate::forge::gh::PullRequestInfo;
use crate::model::{Id, text};

pub struct PullRequestOptions {
    pub number: u32,
    /// Keeps only the files whose path holds this text.
    pub file: Option<String>,
    /// The diff is cut after this many lines, or not at all for 0.
    pub max_lines: usize,
    pub no_diff: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct PullRequest {
    pub number: u32,
    pub title: String,
    pub body: String,
    pub url: Option<String>,
    pub state: Option<String>,
    pub merged_at: Option<String>,
    /// Where the description comes from.
    pub source: DescriptionSource,
    /// The merge or squash commit, when anything was read from it.
    pub commit: Option<Id>,
    /// The files of the diff, before any cut.
    pub files: Vec<String>,
    pub diff: Option<String>,
    /// How long the diff is, before any cut.
    pub diff_lines: usize,
    pub truncated: bool,
    /// What was cut or could not be read, and why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Source")]
pub enum DescriptionSource {
    Gh,
    Commit,
}

impl PullRequest {
    /// An answer that has no diff yet.
    pub(super) fn new(number: u32, info: PullRequestInfo, source: DescriptionSource) -> Self {
        PullRequest {
            number,
            title: info.title,
            body: info.body,
            url: info.url,
            state: info.state,
            merged_at: info.merged_at,
            source,
            commit: None,
            files: Vec::new(),
            diff: None,
            diff_lines: 0,
            truncated: false,
            note: None,
        }
    }

    /// Takes as much of the diff as the options ask for, and notes what that leaves out.
    pub(super) fn set_diff(&mut self, mut files: Vec<FileDiffText>, options: &PullRequestOptions) {
        if let Some(wanted) = &options.file {
            let all_files = text::count(files.len(), "file");
            files.retain(|file| file.path.contains(wanted));
            if files.is_empty() {
                let wanted = text::printable(wanted);
                self.add_note(format!(
                    "None of its {all_files} has {wanted:?} in its path."
                ));
            }
        }

        let mut lines: Vec<&str> = files
            .iter()
            .flat_map(|file| file.text.split_inclusive('\n'))
            .collect();
        self.diff_lines = lines.len();
        if options.max_lines > 0 && lines.len() > options.max_lines {
            lines.truncate(options.max_lines);
            self.truncated = true;
            self.add_note(format!(
                "The diff is truncated: cut at {} of {} lines; \
                 --max-lines 0 gives all, and --file picks files.",
                options.max_lines, self.diff_lines
            ));
        }
        self.diff = Some(lines.concat());
        self.files = files.into_iter().map(|file| file.path).collect();
    }

    /// Appends a sentence to the note.
    pub(super) fn add_note(&mut self, sentence: impl AsRef<str>) {
        let note = self.note.get_or_insert_default();
        if !note.is_empty() {
            note.push(' ');
        }
        note.push_str(sentence.as_ref());
    }
}
