//! Reads a text, and shows diagnostics against it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use mathscribe::diagnostic::Diagnostic;
use mathscribe::options::Files;

use crate::console::{self, Failure};

/// Far above the library's own limits. It only stops a wrong file from filling the memory.
const MAX_BYTES: u64 = 16_000_000;

pub struct Text {
    /// What messages call it.
    pub origin: String,
    pub content: String,
}

/// Whether `path` stands for standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

impl Text {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let (origin, bytes) = if is_standard_stream(path) {
            ("<stdin>".to_owned(), read_limited(io::stdin()))
        } else {
            (path.display().to_string(), File::open(path).and_then(read_limited))
        };
        let bytes = bytes.map_err(|error| cannot_read(&origin, &error))?;
        Ok(Self { origin, content: decode(&bytes) })
    }

    pub fn remark(&self, diagnostics: &[Diagnostic]) {
        if !diagnostics.is_empty() {
            console::to_stderr(&self.render(diagnostics));
        }
    }

    pub fn failure(&self, errors: &[Diagnostic]) -> Failure {
        Failure(self.render(errors))
    }

    fn render(&self, diagnostics: &[Diagnostic]) -> String {
        diagnostics
            .iter()
            .map(|diagnostic| diagnostic.render(&self.origin, &self.content))
            .collect::<Vec<_>>()
            .join("\n\n")
    }
}

/// The folder of a `.math` file, from which its tables and imports start.
#[derive(Debug)]
pub struct Folder(pub PathBuf);

impl Files for Folder {
    fn read(&self, path: &str) -> Result<String, Diagnostic> {
        let path = self.0.join(path);
        let advice = if path.is_file() {
            "keep only what is needed"
        } else {
            "a path starts from the folder of the file that names it"
        };
        Ok(decode(&read_bytes(&path).map_err(|error| error.help(advice))?))
    }
}

pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    File::open(path).and_then(read_limited).map_err(|error| cannot_read(&path.display().to_string(), &error))
}

fn cannot_read(origin: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot read `{origin}`: {error}"))
}

fn read_limited(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(io::Error::other(format!("it is larger than the limit of {MAX_BYTES} bytes")));
    }
    Ok(bytes)
}
