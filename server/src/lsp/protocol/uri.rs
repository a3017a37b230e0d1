//! Converts between `file:` URIs and paths, which need not be UTF-8.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use tower_lsp_server::ls_types::Uri;

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~')
    .remove(b'/');
/// This keeps the scheme's colon, and the escapes that are already there.
const ESCAPED_IN_URI: &AsciiSet = &ESCAPED_IN_PATH.remove(b':').remove(b'%');

/// `None` for anything but a file on this machine, such as an untitled buffer.
pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    if !uri.scheme().as_str().eq_ignore_ascii_case("file") {
        return None;
    }
    let remote_host = uri
        .authority()
        .map(|authority| authority.host())
        .filter(|host| !host.is_empty() && *host != "localhost");
    let bytes = percent_decode_str(uri.path().as_str()).collect();
    native_path(remote_host, bytes).filter(|path| path.is_absolute())
}

#[cfg(unix)]
fn native_path(remote_host: Option<&str>, bytes: Vec<u8>) -> Option<PathBuf> {
    use std::os::unix::ffi::OsStringExt;

    if remote_host.is_some() {
        return None;
    }
    Some(std::ffi::OsString::from_vec(bytes).into())
}

/// `/C:/a` becomes `C:\a`, and with a host, `/share/a` becomes `\\host\share\a`.
#[cfg(not(unix))]
fn native_path(remote_host: Option<&str>, bytes: Vec<u8>) -> Option<PathBuf> {
    let path = String::from_utf8(bytes).ok()?;
    let path = match remote_host {
        Some(host) => format!("//{host}{path}"),
        None => path.trim_start_matches('/').to_owned(),
    };
    Some(path.replace('/', "\\").into())
}

/// `None` for a path that is not absolute.
pub fn from_path(path: &Path) -> Option<Uri> {
    if let Some(text) = path.to_str() {
        if cfg!(windows)
            && let Some(on_share) = text.strip_prefix(r"\\")
        {
            return from_share(on_share);
        }
        return Uri::from_file_path(path);
    }
    let escaped = percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED_IN_PATH);
    format!("file://{escaped}").parse().ok()
}

/// `host\share\a` becomes `file://host/share/a`. The library would leave the host in the path,
/// which VS Code refuses.
fn from_share(path: &str) -> Option<Uri> {
    let path = path.replace('\\', "/");
    let escaped = percent_encode(path.as_bytes(), ESCAPED_IN_PATH);
    format!("file://{escaped}").parse().ok()
}

/// `text` if it is a valid URI, else with whatever made it invalid escaped.
pub fn escaped(text: &str) -> String {
    if text.parse::<Uri>().is_ok() {
        return text.to_owned();
    }
    let escaped = percent_encode(text.as_bytes(), ESCAPED_IN_URI).to_string();
    if escaped.parse::<Uri>().is_ok() {
        return escaped;
    }
    // Some `%` starts no escape.
    escaped.replace('%', "%25")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_host_of_a_share_is_the_host_of_its_uri() {
        let uri = from_share(r"server\team\my shop\pay.py").unwrap();
        assert_eq!(uri.as_str(), "file://server/team/my%20shop/pay.py");
        if cfg!(windows) {
            let path = Path::new(r"\\server\team\my shop\pay.py");
            assert_eq!(from_path(path), Some(uri.clone()));
            assert_eq!(to_path(&uri).as_deref(), Some(path));
        }
    }
}
