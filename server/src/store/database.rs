//! The SQLite file behind the index, and its recovery.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OptionalExtension, TransactionBehavior};

use super::{BUILD, Keep, Row};

/// A writer that holds the lock longer than this is not waited for: the index is only a cache.
const BUSY_TIMEOUT: Duration = Duration::from_secs(2);

const SCHEMA: &str = "
    DROP TABLE IF EXISTS facts;
    CREATE TABLE facts (id INTEGER PRIMARY KEY, keep INTEGER NOT NULL, at INTEGER NOT NULL, value BLOB NOT NULL);
    CREATE INDEX recent ON facts (keep, at) WHERE keep > 0;";

const TRIM: &str = "
    DELETE FROM facts WHERE id IN
    (SELECT id FROM facts WHERE keep > 0 AND keep = ?1 ORDER BY at DESC LIMIT -1 OFFSET ?2)";

pub struct Database {
    file: PathBuf,
    connection: Result<Connection, String>,
    is_empty: bool,
    has_written: bool,
}

/// The build's stamp, as a positive `user_version`.
fn version() -> i32 {
    i32::from_str_radix(&BUILD[..7], 16).unwrap_or(0) + 1
}

/// Whether the file's contents are at fault, rather than the disk or another process.
fn is_damage(error: &rusqlite::Error) -> bool {
    use ErrorCode::{DatabaseCorrupt, NotADatabase, Unknown};
    error
        .sqlite_error_code()
        .is_none_or(|code| matches!(code, DatabaseCorrupt | NotADatabase | Unknown))
}

/// Opens the file, and says whether it had to be set up afresh.
fn connect(file: &Path) -> rusqlite::Result<(Connection, bool)> {
    let mut connection = Connection::open(file)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    // Values carry checksums, so a power cut can lose them but not falsify them.
    connection.pragma_update(None, "synchronous", "OFF")?;
    let stored = |connection: &Connection| {
        connection.pragma_query_value(None, "user_version", |row| row.get::<_, i32>(0))
    };
    if stored(&connection)? == version() {
        return Ok((connection, false));
    }
    // Switching to WAL ignores the busy timeout. Should it keep failing, the default journal works too.
    for _ in 0..20 {
        if connection
            .pragma_update(None, "journal_mode", "WAL")
            .is_ok()
        {
            break;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    if stored(&transaction)? != version() {
        transaction.execute_batch(SCHEMA)?;
        transaction.pragma_update(None, "user_version", version())?;
    }
    transaction.commit()?;
    Ok((connection, true))
}

impl Database {
    pub fn unavailable(cause: String) -> Database {
        Database {
            file: PathBuf::new(),
            connection: Err(cause),
            is_empty: true,
            has_written: false,
        }
    }

    pub fn open(file: PathBuf) -> Database {
        match connect(&file) {
            Err(error) if is_damage(&error) => Database::replace(file),
            opened => Database::from(file, opened),
        }
    }

    fn replace(file: PathBuf) -> Database {
        for suffix in ["-wal", "-shm", "-journal", ""] {
            let mut name = file.clone().into_os_string();
            name.push(suffix);
            let _ = std::fs::remove_file(name);
        }
        let opened = connect(&file);
        Database::from(file, opened)
    }

    fn from(file: PathBuf, opened: rusqlite::Result<(Connection, bool)>) -> Database {
        match opened {
            Ok((connection, is_empty)) => Database {
                file,
                connection: Ok(connection),
                is_empty,
                has_written: false,
            },
            Err(error) => Database::unavailable(format!("cannot open {}: {error}", file.display())),
        }
    }

    pub fn trouble(&self) -> Option<&str> {
        self.connection.as_ref().err().map(String::as_str)
    }

    pub fn read(&mut self, ids: &[i64]) -> Vec<Option<Vec<u8>>> {
        let read = |connection: &mut Connection| {
            let transaction = connection.transaction()?;
            let mut select = transaction.prepare_cached("SELECT value FROM facts WHERE id = ?1")?;
            ids.iter()
                .map(|id| select.query_row([id], |row| row.get(0)).optional())
                .collect()
        };
        let found = if self.is_empty { None } else { self.run(read) };
        found.unwrap_or_else(|| vec![None; ids.len()])
    }

    pub fn write(&mut self, rows: &[Row]) {
        let at = chrono::Utc::now().timestamp_micros();
        let write = |connection: &mut Connection| {
            // A deferred transaction fails at once when another process has begun to write.
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            {
                let mut insert = transaction
                    .prepare_cached("INSERT OR REPLACE INTO facts VALUES (?1, ?2, ?3, ?4)")?;
                for row in rows {
                    let at = if row.keep == Keep::Always { 0 } else { at };
                    insert.execute((row.id, row.keep as u8, at, &row.value))?;
                }
            }
            for (keep, newest) in [(Keep::FewRecent, 32), (Keep::ManyRecent, 4096)] {
                if rows.iter().any(|row| row.keep == keep) {
                    transaction.execute(TRIM, (keep as u8, newest))?;
                }
            }
            transaction.commit()
        };
        // Damage found by the first attempt has replaced the file, so the second can succeed.
        let is_written = self.run(write).is_some() || (self.is_empty && self.run(write).is_some());
        self.has_written |= is_written;
    }

    /// Ends a piece of work. Until then, a file that was empty holds only that work's values, and is not asked for them.
    pub fn settle(&mut self) {
        self.is_empty &= !self.has_written;
    }

    fn run<T>(&mut self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Option<T> {
        let error = match work(self.connection.as_mut().ok()?) {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) {
            self.connection = Err(format!("cannot use {}: {error}", self.file.display()));
        }
        if is_damage(&error) {
            *self = Database::replace(self.file.clone());
        }
        None
    }
}
