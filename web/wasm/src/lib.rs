//! The library as a WebAssembly module: a request in JSON goes in, and replies in JSON come out as they become known.
//!
//! `web/src/protocol.d.ts` describes both for the page.

mod assurance;
mod catalogue;
mod emit;
mod figures;
mod job;
mod ladder;
mod measure;
mod remark;
mod session;
mod table;

use serde::{Deserialize, Serialize};
use serde_json::json;

use job::Job;
use measure::OwnScript;
use session::Trial;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Fills the buffer, whose length the host gave to [`answer`].
    fn read_request(buffer: *mut u8);
    fn write_reply(bytes: *const u8, length: usize);
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
enum Request {
    Catalogue,
    Emit { job: Job },
    Plugin { job: Job },
    Measure { job: Job, own: OwnScript },
    Plot { function: usize },
    Try(Trial),
    Ladder { job: Job, function: usize, output: usize },
    Cost { job: Job, function: String },
    File { text: String, name: String },
    Paste { text: String, rest: String },
}

/// Answers the host's request, which is `length` bytes long.
#[unsafe(no_mangle)]
pub extern "C" fn answer(length: usize) {
    // The trap that follows a panic carries no message.
    std::panic::set_hook(Box::new(|panic| reply("panic", panic.to_string())));
    let mut request = vec![0; length];
    // SAFETY: the host writes `length` bytes.
    unsafe { read_request(request.as_mut_ptr()) };
    match serde_json::from_slice(&request).expect("the page sends only the requests that are listed") {
        Request::Catalogue => reply("catalogue", catalogue::catalogue()),
        Request::Emit { job } => emit::script(&job),
        Request::Plugin { job } => emit::plugin(&job),
        Request::Measure { job, own } => measure::measure(&job, &own),
        Request::Plot { function } => session::plot(function),
        Request::Try(trial) => session::try_values(&trial),
        Request::Ladder { job, function, output } => ladder::rungs(&job, function, output),
        Request::Cost { job, function } => ladder::cost(&job, function),
        Request::File { text, name } => table::from_file(&text, &name),
        Request::Paste { text, rest } => table::from_paste(&text, &rest),
    }
}

fn reply(kind: &str, body: impl Serialize) {
    let text = json!({ "kind": kind, "body": body }).to_string();
    // SAFETY: the host only reads the bytes, and has finished when it returns.
    unsafe { write_reply(text.as_ptr(), text.len()) };
}
