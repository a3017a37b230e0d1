//! Ends the server with the editor, even when another process keeps its standard input open.

/// Exits once the process `id` has ended. One that cannot be seen from here, as from a container, is not waited for.
#[cfg(unix)]
pub fn exit_with(id: u32) {
    let Some(id) = libc::pid_t::try_from(id)
        .ok()
        .filter(|id| *id > 0 && is_alive(*id))
    else {
        return;
    };
    std::thread::spawn(move || {
        while !has_signalled_its_end(id) && is_alive(id) {
            std::thread::sleep(std::time::Duration::from_secs(1));
        }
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

/// Sleeps until the process ends, where the system can tell; false at once where it cannot.
#[cfg(target_os = "linux")]
fn has_signalled_its_end(id: libc::pid_t) -> bool {
    // SAFETY: `poll` gets one entry that outlives the call, and the descriptor is this function's own.
    unsafe {
        let fd = libc::syscall(libc::SYS_pidfd_open, id, 0) as libc::c_int;
        if fd < 0 {
            return false;
        }
        let has_ended = libc::poll(
            &mut libc::pollfd {
                fd,
                events: libc::POLLIN,
                revents: 0,
            },
            1,
            -1,
        ) > 0;
        libc::close(fd);
        has_ended
    }
}

#[cfg(all(unix, not(target_os = "linux")))]
fn has_signalled_its_end(_id: libc::pid_t) -> bool {
    false
}
