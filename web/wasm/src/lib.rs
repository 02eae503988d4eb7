//! The library as a WebAssembly module: a request in JSON goes in, and replies in JSON come out as they become known.
//!
//! `web/src/protocol.d.ts` describes both for the page.

mod catalogue;
mod emit;
mod figures;
mod job;
mod measure;
mod remark;

use serde::{Deserialize, Serialize};
use serde_json::json;

use job::Job;
use measure::OwnScript;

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
    }
}

fn reply(kind: &str, body: impl Serialize) {
    let text = json!({ "kind": kind, "body": body }).to_string();
    // SAFETY: the host only reads the bytes, and has finished when it returns.
    unsafe { write_reply(text.as_ptr(), text.len()) };
}
