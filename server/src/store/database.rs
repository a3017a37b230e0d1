//! The SQLite file behind the index, and its recovery.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OptionalExtension, Transaction, TransactionBehavior};

use super::key::Keep;
use crate::threads::faults;

/// A writer that holds the lock longer than this is not waited for: the index is only a cache.
const BUSY_TIMEOUT: Duration = Duration::from_secs(2);
/// Switching to a write-ahead log ignores the busy timeout, so it is tried again by hand.
const WAL_ATTEMPTS: usize = 20;
const WAL_PAUSE: Duration = Duration::from_millis(5);

/// How many values of [`Keep::FewRecent`] stay: enough for the branches that one switches between.
const FEW_RECENT_ROWS: u32 = 32;
/// How many values of [`Keep::ManyRecent`] stay. Most are about one file at one head.
const MANY_RECENT_ROWS: u32 = 4096;

/// The `user_version` of a file that has [`SCHEMA`]. It never changes, as each build has its own
/// file; any other value means that the file is new or not ours.
const SET_UP: i32 = 1;

const SCHEMA: &str = "
    DROP TABLE IF EXISTS facts;
    CREATE TABLE facts (
        id INTEGER PRIMARY KEY,
        keep INTEGER NOT NULL,
        at INTEGER NOT NULL,
        value BLOB NOT NULL
    );
    CREATE INDEX recent ON facts (keep, at) WHERE keep > 0;";

/// Deletes the rows of one `keep` but for the newest. `keep > 0` lets SQLite use the index above.
const DELETE_OLDER: &str = "
    DELETE FROM facts WHERE id IN
    (SELECT id FROM facts WHERE keep > 0 AND keep = ?1 ORDER BY at DESC LIMIT -1 OFFSET ?2)";

pub(super) struct IndexRow {
    pub id: i64,
    pub keep: Keep,
    pub value: Vec<u8>,
}

pub(super) struct Database {
    file: PathBuf,
    /// The connection, or why there is none.
    connection: Result<Connection, String>,
    /// A file that was just created is not read, which saves a first run one query for each value.
    is_new: bool,
    has_written: bool,
}

impl Database {
    /// Opens the file, and replaces it if it is damaged.
    pub fn open(file: PathBuf) -> Database {
        match Database::connect(&file) {
            Ok(database) => database,
            Err(error) if is_damage(&error) => Database::replace(&file, &error),
            Err(error) => Database::unopened(&file, &error),
        }
    }

    /// A database that holds nothing and takes nothing, for the given cause.
    pub fn unavailable(cause: String) -> Database {
        tracing::warn!("working without an index: {cause}");
        Database {
            file: PathBuf::new(),
            connection: Err(cause),
            is_new: true,
            has_written: false,
        }
    }

    /// Why the file is not being used, if so.
    pub fn failure(&self) -> Option<&str> {
        self.connection.as_ref().err().map(String::as_str)
    }

    /// The value of each row that exists.
    pub fn read(&mut self, row_ids: &[i64]) -> Vec<Option<Vec<u8>>> {
        if !self.is_new
            && let Some(values) = self.attempt(|connection| select_rows(connection, row_ids))
        {
            return values;
        }
        vec![None; row_ids.len()]
    }

    pub fn write(&mut self, rows: &[IndexRow]) {
        let mut written = self.attempt(|connection| insert_rows(connection, rows));
        // Damage that the first attempt found has replaced the file, so a second can succeed.
        if written.is_none() && self.is_new {
            written = self.attempt(|connection| insert_rows(connection, rows));
        }
        if written.is_some() {
            tracing::debug!("wrote {} values to {}", rows.len(), self.file.display());
            self.has_written = true;
        }
    }

    /// Ends a piece of work. From now on a new file is read too, if that work wrote to it.
    pub fn allow_reading_own_writes(&mut self) {
        if self.has_written {
            self.is_new = false;
        }
    }

    fn connect(file: &Path) -> rusqlite::Result<Database> {
        let mut connection = open_file(file)?;
        // Values carry checksums, so a power cut can lose them but not falsify them.
        connection.pragma_update(None, "synchronous", "OFF")?;
        let is_new = !is_set_up(&connection)?;
        if is_new {
            tracing::debug!("starting a new index in {}", file.display());
            set_up(&mut connection, SCHEMA)?;
        }
        Ok(Database {
            file: file.to_owned(),
            connection: Ok(connection),
            is_new,
            has_written: false,
        })
    }

    fn replace(file: &Path, damage: &rusqlite::Error) -> Database {
        tracing::warn!("{} is damaged, and is rebuilt: {damage}", file.display());
        remove_with_journals(file);
        Database::connect(file).unwrap_or_else(|error| Database::unopened(file, &error))
    }

    fn unopened(file: &Path, error: &rusqlite::Error) -> Database {
        Database::unavailable(format!("cannot open {}: {error}", file.display()))
    }

    /// The result of `query`; `None` when there is no connection, or when it failed and that has
    /// been dealt with.
    fn attempt<T>(
        &mut self,
        query: impl FnOnce(&mut Connection) -> rusqlite::Result<T>,
    ) -> Option<T> {
        let Ok(connection) = &mut self.connection else {
            return None;
        };
        match query(connection) {
            Ok(value) => Some(value),
            Err(error) => {
                self.recover_from(&error);
                None
            }
        }
    }

    fn recover_from(&mut self, error: &rusqlite::Error) {
        let file = self.file.clone();
        if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) {
            tracing::warn!("another process keeps {} locked: {error}", file.display());
            return;
        }
        let cause = format!("cannot use {}: {error}", file.display());
        if is_damage(error) {
            // This closes the connection. Windows cannot remove a file that is open.
            self.connection = Err(cause);
            *self = Database::replace(&file, error);
        } else {
            *self = Database::unavailable(cause);
        }
    }
}

/// Opens another file of the index, and gives it `schema` if it is new.
pub(super) fn connect_with_schema(file: &Path, schema: &str) -> rusqlite::Result<Connection> {
    let mut connection = open_file(file)?;
    if !is_set_up(&connection)? {
        set_up(&mut connection, schema)?;
    }
    Ok(connection)
}

fn open_file(file: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open(file)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    Ok(connection)
}

/// Whether the file's contents are at fault, rather than the disk or another process.
pub(super) fn is_damage(error: &rusqlite::Error) -> bool {
    match error.sqlite_error_code() {
        // `Unknown` is SQLite's code for a table or column that is not there.
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown) => true,
        Some(_) => false,
        // A value of the wrong type has no code.
        None => true,
    }
}

fn is_set_up(connection: &Connection) -> rusqlite::Result<bool> {
    let version: i32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    Ok(version == SET_UP)
}

fn set_up(connection: &mut Connection, schema: &str) -> rusqlite::Result<()> {
    switch_to_write_ahead_log(connection);
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another process may have done it while this one waited for the lock.
    if !is_set_up(&transaction)? {
        transaction.execute_batch(schema)?;
        transaction.pragma_update(None, "user_version", SET_UP)?;
    }
    transaction.commit()
}

/// Lets readers go on while another process writes. If it fails, the default journal works too.
fn switch_to_write_ahead_log(connection: &Connection) {
    for _ in 0..WAL_ATTEMPTS {
        match connection.pragma_update(None, "journal_mode", "WAL") {
            Ok(()) => return,
            Err(error) => tracing::debug!("cannot switch to a write-ahead log yet: {error}"),
        }
        std::thread::sleep(WAL_PAUSE);
    }
}

pub(super) fn remove_with_journals(file: &Path) {
    for suffix in ["-wal", "-shm", "-journal", ""] {
        let mut name = file.as_os_str().to_owned();
        name.push(suffix);
        if let Err(error) = std::fs::remove_file(&name)
            && error.kind() != ErrorKind::NotFound
        {
            tracing::warn!("cannot remove {}: {error}", name.display());
        }
    }
}

fn select_rows(
    connection: &mut Connection,
    row_ids: &[i64],
) -> rusqlite::Result<Vec<Option<Vec<u8>>>> {
    let transaction = connection.transaction()?;
    let mut select = transaction.prepare_cached("SELECT value FROM facts WHERE id = ?1")?;
    let mut values = Vec::with_capacity(row_ids.len());
    for id in row_ids {
        values.push(select.query_row([id], |row| row.get(0)).optional()?);
    }
    Ok(values)
}

fn insert_rows(connection: &mut Connection, rows: &[IndexRow]) -> rusqlite::Result<()> {
    // A deferred transaction would fail at once when another process has begun to write.
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let now = chrono::Utc::now().timestamp_micros();
    let mut insert =
        transaction.prepare_cached("INSERT OR REPLACE INTO facts VALUES (?1, ?2, ?3, ?4)")?;
    for row in rows {
        // What is kept always needs no time, and a zero takes no room.
        let written_at = if row.keep == Keep::Always { 0 } else { now };
        insert.execute((row.id, row.keep as u8, written_at, &row.value))?;
    }
    drop(insert);
    delete_older_rows(&transaction, rows)?;
    if faults::should_die_in_write() {
        // Put the unfinished write on disk, and end as a killed process does: with no rollback.
        transaction.cache_flush()?;
        std::process::exit(faults::DIED_IN_WRITE);
    }
    transaction.commit()
}

/// Makes room for the rows that were just inserted.
fn delete_older_rows(transaction: &Transaction<'_>, inserted: &[IndexRow]) -> rusqlite::Result<()> {
    for (keep, newest) in [
        (Keep::FewRecent, FEW_RECENT_ROWS),
        (Keep::ManyRecent, MANY_RECENT_ROWS),
    ] {
        if inserted.iter().any(|row| row.keep == keep) {
            transaction.execute(DELETE_OLDER, (keep as u8, newest))?;
        }
    }
    Ok(())
}
