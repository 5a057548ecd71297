//! Converts between the protocol's URIs and paths.
//!
//! The protocol's own type refuses the unescaped brackets that Helix sends, and misreads network shares on Windows. The
//! `url` crate does both well, but brings the tables of international host names.

use std::path::{Path, PathBuf};

use hlslc::files::portable_text;
use ls_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/').remove(b':');

/// The file that `uri` names. Other schemes, such as an editor's for old revisions, name none.
pub(crate) fn to_path(uri: &str) -> Option<PathBuf> {
    path_text(uri, cfg!(windows)).map(crate::project::identity)
}

fn path_text(uri: &str, has_drives: bool) -> Option<String> {
    let decoded = percent_decode_str(uri.strip_prefix("file:")?).decode_utf8().ok()?;
    let local = ["//", "//localhost"].iter().find_map(|host| decoded.strip_prefix(host)?.strip_prefix('/'));
    match local {
        Some(path) if has_drives => Some(path.to_owned()),
        Some(path) => Some(format!("/{path}")),
        None => Some(decoded.into_owned()).filter(|share| has_drives && share.len() > "//".len()),
    }
}

/// The URI of an absolute path.
pub(crate) fn from_path(path: &Path) -> Option<Uri> {
    let text = portable_text(path);
    let start = if text.starts_with("//") {
        ""
    } else if text.starts_with('/') {
        "//"
    } else {
        "///"
    };
    format!("file:{start}{}", utf8_percent_encode(&text, ESCAPED)).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_of_every_system_go_there_and_back() {
        for (path, uri, has_drives) in [
            ("/my é/[1].hlsl", "file:///my%20%C3%A9/%5B1%5D.hlsl", false),
            ("C:/a#b.hlsl", "file:///C:/a%23b.hlsl", true),
            ("//server/share/a.hlsl", "file://server/share/a.hlsl", true),
        ] {
            assert_eq!(from_path(Path::new(path)).unwrap().as_str(), uri);
            assert_eq!(path_text(uri, has_drives).unwrap(), path);
        }
    }

    #[test]
    fn editors_escape_more_or_less() {
        assert_eq!(path_text("file:///v[1]^/a.hlsl", false).unwrap(), "/v[1]^/a.hlsl");
        assert_eq!(path_text("file:///c%3A/a.hlsl", true).unwrap(), "c:/a.hlsl");
        assert_eq!(["git:/a.hlsl", "file://"].map(|uri| path_text(uri, true)), [None, None]);
    }
}
