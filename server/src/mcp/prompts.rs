//! The text of each prompt. fixlens supplies the evidence, and the agent the judgement.

use rmcp::model::{PromptMessage, Role};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::text::printable;

pub const FIND_WHERE_BUGS_LIVE: &str = "Call where_bugs_live, and backtest to learn how far its \
    order holds in this repository. For the top five entries, read the code and call \
    get_fix_history with details. Say of each what keeps going wrong, and the one test or \
    refactoring that would help most. Drop an entry whose fixes have nothing in common, and say \
    why.";

pub const REVIEW_CHURN: &str = "Call churn_hotspots. Compare each entry's changes with its \
    fixes, and read its recent commits. Sort the entries into new work, registries that every \
    feature must touch, and rework. Propose a change only for rework.";

pub const REVIEW_COMPLEXITY: &str = "Call analyze_hotspots. Its numbers are estimates from \
    syntax, and a long flat switch scores high while being easy to read, so read each function. \
    Propose a simplification only where the code is hard to follow and also changes or gets \
    fixed.";

pub const REVIEW_COUPLING: &str = "Call co_change_clusters, by symbol and by file. Read each \
    cluster's members and say what ties them: an interface and its implementation, duplicated \
    logic, or a rule that lives in several places. For the last two, propose where the one copy \
    should live.";

pub const REVIEW_OWNERSHIP: &str = "Call ownership_map. List the important code with bus factor \
    1, first that whose main author is no longer active. Propose documentation, tests or a \
    second reviewer for each. Do not judge or compare people.";

const REVIEW_SYSTEMS: &str = "Call systems. Each verdict is a lead: read the fixes that it \
    lists, with get_pull_request or `git show`. Confirm a system as fragile only if its fixes \
    share a cause or undo each other; name that cause and what would remove it. Say which \
    verdicts did not hold.";

const INVESTIGATE_BUG: &str = "Call search_fixes with the symptom, and with its stack trace if \
    there is one. Find the files involved in the bug, and call systems with them as \
    `focus` and a few words of the symptom as `keywords`. The regression candidates are \
    unranked: read their diffs with get_pull_request or `git show`, and test any suspicion. Then \
    read the system's fixes and the keyword matches: has this been fixed before, and where else \
    could it occur?";

const PROPOSE_CHECKS: &str = "Call patterns. For each pattern, read three of its commits with \
    `git show` and confirm that they share a cause; read some unclassified fixes too. Where a \
    class is checked and still shipped, find out why the check missed it. For each proposal, \
    read the sample hits and run the real tool with the proposed setting. Where fixes repair the \
    same form of code, write an ast-grep rule for the faulty form and call try_rule with it. \
    Narrow it until it catches those fixes, leaves the repaired code alone, and has few hits \
    today; read the hits, since each may be the same bug. Recommend at most two \
    checks, each with the fixes it would have caught, its false alarms and the lines to add. \
    Recommending nothing is a valid answer. Change no settings until the user agrees.";

const CHECK_LORE: &str = "A finding quotes what was true when its commit was written, so check \
    each against the function it names. Keep those that tell a newcomer something true that the \
    code does not show, and reword each as one rule in the present tense, citing its commit. \
    Show the user the tables, by section, and edit AGENTS.md only once they agree.";

/// This follows each task that asks where bugs live.
const EVIDENCE_RULE: &str =
    "Cite the commits that you read. Never name a commit or a person as the cause of a bug.";

#[derive(Deserialize, JsonSchema)]
pub struct PathArgument {
    /// A file or folder. Default: the whole repository.
    path: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct BugArguments {
    /// What goes wrong.
    symptom: Option<String>,
    /// The files that are involved, separated by commas.
    files: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct FolderArgument {
    /// The folder whose AGENTS.md is to be written. Default: the whole repository.
    path: Option<String>,
}

/// A task whose tools all take a path.
pub fn for_path(task: &str, argument: PathArgument) -> Vec<PromptMessage> {
    let path = argument_line("Pass this path to each tool", argument.path);
    from_user(format!("{task}\n\n{EVIDENCE_RULE}{path}"))
}

pub fn review_systems(argument: PathArgument) -> Vec<PromptMessage> {
    let path = argument_line("Look most closely at", argument.path);
    from_user(format!("{REVIEW_SYSTEMS}\n\n{EVIDENCE_RULE}{path}"))
}

pub fn investigate_bug(bug: BugArguments) -> Vec<PromptMessage> {
    let symptom = argument_line("Symptom", bug.symptom);
    let files = argument_line("Files", bug.files);
    from_user(format!(
        "{INVESTIGATE_BUG}\n\n{EVIDENCE_RULE}{symptom}{files}"
    ))
}

pub fn propose_checks() -> Vec<PromptMessage> {
    from_user(PROPOSE_CHECKS.to_owned())
}

pub fn write_lore(folder: FolderArgument) -> Vec<PromptMessage> {
    let call = match folder.path {
        Some(path) => format!("Call lore with the path {}.", printable(&path)),
        None => "Call lore.".to_owned(),
    };
    from_user(format!("{call} {CHECK_LORE}"))
}

/// A further line for an argument that the user gave, and nothing for one that they left out.
fn argument_line(label: &str, value: Option<String>) -> String {
    match value {
        Some(value) => format!("\n{label}: {}", printable(&value)),
        None => String::new(),
    }
}

fn from_user(text: String) -> Vec<PromptMessage> {
    vec![PromptMessage::new_text(Role::User, text)]
}
