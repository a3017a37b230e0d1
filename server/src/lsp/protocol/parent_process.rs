//! Ends the server with the editor, even when another process keeps its standard input open.

/// How often the editor is looked for, where the system cannot report its end.
#[cfg(unix)]
const POLL_INTERVAL: std::time::Duration = std::time::Duration::from_secs(1);

#[cfg(unix)]
#[derive(PartialEq, Eq)]
enum WaitOutcome {
    Ended,
    /// The system could not report the end, so the process may still run.
    Unknown,
}

/// Exits once the process `id` has ended. One that cannot be seen from here, as from a container,
/// is not waited for.
#[cfg(unix)]
pub fn exit_with(id: u32) {
    let Ok(id @ 1..) = libc::pid_t::try_from(id) else {
        return;
    };
    if !is_alive(id) {
        tracing::debug!("the editor's process {id} cannot be seen from here");
        return;
    }
    std::thread::spawn(move || {
        loop {
            let outcome = wait_for_end(id);
            if outcome == WaitOutcome::Ended || !is_alive(id) {
                break;
            }
            std::thread::sleep(POLL_INTERVAL);
        }
        tracing::info!("the editor's process has ended");
        std::process::exit(1);
    });
}

/// Windows closes the pipe with the editor, which ends the server too.
#[cfg(not(unix))]
pub fn exit_with(_id: u32) {}

#[cfg(unix)]
fn is_alive(id: libc::pid_t) -> bool {
    // SAFETY: the call takes no pointers, and signal 0 is never delivered.
    let outcome = unsafe { libc::kill(id, 0) };
    outcome == 0 || std::io::Error::last_os_error().raw_os_error() != Some(libc::ESRCH)
}

/// Sleeps until the process has ended. Where the system cannot report that, it returns at once.
#[cfg(target_os = "linux")]
fn wait_for_end(id: libc::pid_t) -> WaitOutcome {
    const NO_TIMEOUT: libc::c_int = -1;
    // SAFETY: the call takes no pointers.
    let fd = unsafe { libc::syscall(libc::SYS_pidfd_open, id, 0) } as libc::c_int;
    if fd < 0 {
        return WaitOutcome::Unknown;
    }
    let mut entry = libc::pollfd {
        fd,
        events: libc::POLLIN,
        revents: 0,
    };
    // SAFETY: `poll` gets one entry that outlives the call, and nothing else uses the descriptor.
    unsafe {
        let has_ended = libc::poll(&mut entry, 1, NO_TIMEOUT) > 0;
        libc::close(fd);
        if has_ended {
            WaitOutcome::Ended
        } else {
            WaitOutcome::Unknown
        }
    }
}

#[cfg(all(unix, not(target_os = "linux")))]
fn wait_for_end(_id: libc::pid_t) -> WaitOutcome {
    WaitOutcome::Unknown
}
