//! What a fix-history page offers: the same commands as lenses and as code actions.

use tower_lsp_server::ls_types::{
    CodeActionContext, CodeActionTriggerKind, CodeLens, Command, Position, Range, Uri,
};

use super::corrections::uncounted_commits;
use crate::lsp::protocol::extensions::{CommandArgument, ServerCommand};
use crate::lsp::state::snapshot::DocumentSnapshot;
use crate::model::SymbolKey;
use crate::render::history_entries::{self, PageEntry};
use crate::render::history_page;

/// A menu of code actions cannot be searched, so it gets only the newest commits.
const MAX_COMMITS_TO_COUNT: usize = 15;

/// One command of an entry. Its lens has little room, but need not say which entry is meant.
struct EntryCommand {
    command: ServerCommand,
    argument: CommandArgument,
    lens_title: String,
    menu_title: String,
}

pub fn lenses(page: &DocumentSnapshot, file: &Uri) -> Vec<CodeLens> {
    let text = page.buffer.text();
    let symbol = history_page::symbol_key(text);
    let mut lenses = Vec::new();
    for entry in history_entries::entries(text) {
        let start = Position::new(entry.line, 0);
        let mut commands = commands_of(page, file, symbol.as_ref(), &entry);
        // A row of lenses does not wrap, so only the first of several issues gets one.
        commands.dedup_by(|later, earlier| later.lens_title == earlier.lens_title);
        for offered in commands {
            lenses.push(CodeLens {
                range: Range::new(start, start),
                command: Some(offered.command.titled(offered.lens_title, offered.argument)),
                data: None,
            });
        }
    }
    lenses
}

/// The commands of the entry that the cursor is in; none outside a page.
pub fn commands_at(page: &DocumentSnapshot, cursor: Position) -> Vec<Command> {
    let Some(file) = &page.page_subject else {
        return Vec::new();
    };
    let Some(entry) = history_entries::entry_at(page.buffer.text(), cursor.line) else {
        return Vec::new();
    };
    let symbol = history_page::symbol_key(page.buffer.text());
    let mut commands = Vec::new();
    for offered in commands_of(page, file, symbol.as_ref(), &entry) {
        commands.push(offered.command.titled(offered.menu_title, offered.argument));
    }
    commands
}

/// "Mark as not a fix" comes last, and "Undo" stands alone at the start of the row. So the second
/// half of a double click on the one never lands on the other.
fn commands_of(
    page: &DocumentSnapshot,
    file: &Uri,
    symbol: Option<&SymbolKey>,
    entry: &PageEntry<'_>,
) -> Vec<EntryCommand> {
    let hash = entry.commit;
    if is_marked(page, entry) {
        return vec![EntryCommand {
            command: ServerCommand::UndoNotAFix,
            argument: CommandArgument::fix(file, hash),
            lens_title: "Undo".to_owned(),
            menu_title: format!("Undo marking {hash} as not a fix"),
        }];
    }
    let mut fix_in_symbol = CommandArgument::fix(file, hash);
    fix_in_symbol.symbol = symbol.cloned();
    let mut commands = vec![EntryCommand {
        command: ServerCommand::ShowFix,
        argument: fix_in_symbol,
        lens_title: "Show diff".to_owned(),
        menu_title: format!("Show the diff of fix {hash}"),
    }];
    for link in &entry.links {
        let mut argument = CommandArgument::fix(file, hash);
        argument.link = Some((*link).to_owned());
        commands.push(EntryCommand {
            command: ServerCommand::OpenLink,
            argument,
            lens_title: kind_of_link(link).to_owned(),
            menu_title: format!("Open {link} in the browser"),
        });
    }
    commands.push(EntryCommand {
        command: ServerCommand::NotAFix,
        argument: CommandArgument::fix(file, hash),
        lens_title: "Mark as not a fix".to_owned(),
        menu_title: format!("Mark {hash} as not a fix"),
    });
    commands
}

/// The config decides and not the page's text, which Helix does not reload by itself.
fn is_marked(page: &DocumentSnapshot, entry: &PageEntry<'_>) -> bool {
    let Ok(history) = &page.history else {
        return false;
    };
    history.view.scope.config.fixes.lists_as_never(entry.commit)
}

fn kind_of_link(name: &str) -> &'static str {
    match name.split(' ').next() {
        Some("pull") => "Pull request",
        Some("issue") => "Issue",
        _ => "Commit",
    }
}

/// Whether the user has asked for code actions on a page, outside its entries.
pub fn wants_commits_to_count(
    page: &DocumentSnapshot,
    cursor: Position,
    context: &CodeActionContext,
) -> bool {
    page.page_subject.is_some()
        && context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC)
        && history_entries::entry_at(page.buffer.text(), cursor.line).is_none()
}

/// A command for each recent commit of the page's file that does not count. This reads git.
pub fn commits_to_count(page: &DocumentSnapshot) -> Vec<Command> {
    let (Some(file), Ok(history)) = (&page.page_subject, &page.history) else {
        return Vec::new();
    };
    let mut commands = Vec::new();
    let path = &history.view.scope.path_at_head(&history.file.path);
    let uncounted = uncounted_commits(&history.view, path);
    for found in uncounted.iter().take(MAX_COMMITS_TO_COUNT) {
        let title = format!("Count as a fix: {} ({})", found.subject, found.age);
        let argument = CommandArgument::fix(file, &found.commit.to_string());
        commands.push(ServerCommand::CountAsFix.titled(title, argument));
    }
    commands
}
