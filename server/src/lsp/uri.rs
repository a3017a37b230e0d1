//! Between `file:` URIs and paths, which need not be UTF-8.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use tower_lsp_server::ls_types::Uri;

const PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~')
    .remove(b'/');
const URI: &AsciiSet = &PATH.remove(b':').remove(b'%');

/// `text` if it is a valid URI, else with whatever made it invalid escaped.
pub fn escaped(text: &str) -> String {
    let escape = |set| percent_encode(text.as_bytes(), set).to_string();
    let is_valid = |text: &String| text.parse::<Uri>().is_ok();
    let kept = Some(text.to_owned())
        .filter(is_valid)
        .or_else(|| Some(escape(URI)).filter(is_valid));
    kept.unwrap_or_else(|| escape(URI).replace('%', "%25"))
}

/// `None` for anything but a file on this machine, such as an untitled buffer.
pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    let host = uri
        .authority()
        .map(|authority| authority.host())
        .filter(|host| !["", "localhost"].contains(host));
    let bytes: Vec<u8> = percent_encoding::percent_decode_str(uri.path().as_str()).collect();
    #[cfg(unix)]
    let path = host
        .is_none()
        .then(|| <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes));
    #[cfg(not(unix))]
    let path = String::from_utf8(bytes).ok().map(|path| match host {
        Some(host) => format!("//{host}{path}").replace('/', "\\"),
        None => path.trim_start_matches('/').replace('/', "\\"),
    });
    path.map(PathBuf::from)
        .filter(|path| path.is_absolute() && uri.scheme().as_str().eq_ignore_ascii_case("file"))
}

pub fn of_path(path: &Path) -> Option<Uri> {
    match path.to_str() {
        Some(_) => Uri::from_file_path(path),
        None => format!(
            "file://{}",
            percent_encode(path.as_os_str().as_encoded_bytes(), PATH)
        )
        .parse()
        .ok(),
    }
}
