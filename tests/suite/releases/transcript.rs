//! Runs the command lines that `tools/record-release` wrote down: each after `$ `, then its exit status and any JSON.

use std::fs;
use std::path::Path;

use serde_json::Value;

/// Requires the same exit status and every JSON key, and gives `compare` the line, the recorded JSON and today's.
pub fn replay(release: &Path, list: &str, compare: impl Fn(&str, &Value, &Value)) {
    let project = super::project_of(release);
    let transcript = fs::read_to_string(release.join("recorded").join(list)).unwrap();
    for entry in transcript.strip_prefix("$ ").unwrap().split("\n$ ") {
        let (line, result) = entry.split_once('\n').unwrap();
        let (status, json) = result.split_once('\n').unwrap_or((result, ""));
        let (words, stdin) = match line.split_once(" < ") {
            Some((words, file)) => (words, fs::read(project.path(file)).unwrap()),
            None => (line, Vec::new()),
        };
        let outcome = project.feed_words(&Vec::from_iter(words.split(' ')), &stdin);
        let line = format!("{}: {line}", release.display());
        assert_eq!(outcome.status.to_string(), status, "{line}\n{}", outcome.stderr);
        if !json.trim().is_empty() {
            let [then, now] = [json, &outcome.stdout].map(|text| serde_json::from_str(text).expect(&line));
            assert_eq!(lost_key(&then, &now), None, "{line}");
            compare(&line, &then, &now);
        }
    }
}

/// The path of a key that is gone or has another type. A null says nothing of its type, and rows may come and go.
fn lost_key(then: &Value, now: &Value) -> Option<String> {
    match (then, now) {
        (Value::Null, _) => None,
        (Value::Object(then), Value::Object(now)) => then.iter().find_map(|(key, value)| {
            let rest = now.get(key).map_or(Some(String::new()), |now| lost_key(value, now));
            rest.map(|rest| format!(".{key}{rest}"))
        }),
        (Value::Array(then), Value::Array(now)) => {
            let lost = then.iter().find(|item| now.iter().all(|other| lost_key(item, other).is_some()))?;
            Some(format!("[]{}", now.first().and_then(|other| lost_key(lost, other)).unwrap_or_default()))
        }
        _ => (std::mem::discriminant(then) != std::mem::discriminant(now)).then(String::new),
    }
}

#[test]
fn a_key_may_be_added_but_not_dropped_or_retyped() {
    let then = serde_json::json!({ "rows": [{ "error": 1, "fault": null }] });
    let lost = |now| lost_key(&then, &serde_json::json!({ "rows": [now], "new": 1 }));
    assert_eq!(lost(serde_json::json!({ "error": 2.5, "fault": "stops" })), None);
    assert_eq!(lost(serde_json::json!({ "error": "1", "fault": null })).unwrap(), ".rows[].error");
    assert_eq!(lost(serde_json::json!({ "error": 1 })).unwrap(), ".rows[].fault");
}
