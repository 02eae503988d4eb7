//! Reads `mathscribe.toml`. Each `[[output]]` becomes the options that `emit` would be given.

use std::ops::Range;
use std::path::{Path, PathBuf};

use mathscribe::diagnostic::{Diagnostic, Span, closest};
use mathscribe::options::{Form, Method, Reduction};
use mathscribe::splice;
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::arguments::CompileArgs;
use crate::output;
use crate::values::{self, Words};

type Setting = Option<Spanned<String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    templates: Setting,
    #[serde(default)]
    output: Vec<Spanned<Entry>>,
    #[serde(default)]
    script: Vec<ScriptEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScriptEntry {
    source: Spanned<String>,
    path: Spanned<String>,
    #[serde(default)]
    start: bool,
    #[serde(default)]
    globals: Vec<Spanned<String>>,
}

/// A script of the user's own that goes in a plugin.
pub struct ManifestScript {
    pub source: PathBuf,
    pub plugin: PathBuf,
    pub starts: bool,
    pub globals: Vec<(String, String)>,
    pub span: Span,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    source: Spanned<String>,
    target: Spanned<String>,
    path: Setting,
    into: Setting,
    function: Option<String>,
    form: Setting,
    name: Setting,
    prefix: Setting,
    within: Option<Spanned<Value>>,
    method: Setting,
    terms: Option<usize>,
    reduction: Setting,
    templates: Setting,
    #[serde(default)]
    textbook: bool,
    #[serde(default, alias = "no-native")]
    no_native: bool,
    #[serde(default)]
    clamp: bool,
    #[serde(default)]
    loose: bool,
    #[serde(default)]
    exhaustive: bool,
    #[serde(default)]
    proved: bool,
    #[serde(default)]
    split: bool,
    #[serde(default)]
    debug: bool,
    #[serde(default, alias = "self-test")]
    self_test: bool,
}

pub struct ManifestOutput {
    pub compile: CompileArgs,
    pub source: PathBuf,
    pub destination: Destination,
    pub function: Option<String>,
    pub split: bool,
    pub debug: bool,
    pub self_test: bool,
    /// Where the manifest names the destination.
    pub span: Span,
}

pub enum Destination {
    Path(PathBuf),
    Into(PathBuf),
}

impl Destination {
    pub fn path(&self) -> &Path {
        let (Self::Path(path) | Self::Into(path)) = self;
        path
    }
}

/// Paths start from `directory`.
pub fn parse(text: &str, directory: &Path) -> Result<(Vec<ManifestOutput>, Vec<ManifestScript>), Diagnostic> {
    let manifest: Manifest = toml::from_str(text).map_err(|error| explain(&error, text))?;
    if manifest.output.is_empty() && manifest.script.is_empty() {
        return Err(Diagnostic::error("the manifest has no `[[output]]`").help("`mathscribe build --help` shows one"));
    }
    let output = |entry: Spanned<Entry>| {
        let whole = span(entry.span());
        let entry = entry.into_inner();
        Entry { templates: entry.templates.or(manifest.templates.clone()), ..entry }.into_output(whole, directory)
    };
    let scripts = manifest.script.iter().map(|entry| entry.to_script(directory)).collect::<Result<_, _>>()?;
    Ok((manifest.output.into_iter().map(output).collect::<Result<_, _>>()?, scripts))
}

fn span(range: Range<usize>) -> Span {
    Span { start: range.start, end: range.end }
}

const SLASHES: &str = "inside double quotes a backslash starts an escape: write the path with `/`";

fn explain(error: &toml::de::Error, text: &str) -> Diagnostic {
    let (message, place) = (error.message(), error.span().map(span).unwrap_or_default());
    let mut quoted = message.split('`').skip(1).step_by(2);
    let line = place.first_line(text);
    let diagnostic = if message.starts_with("unknown field") {
        let (key, known) = (place.of(text), Vec::from_iter(quoted.skip(1).filter(|key| !key.contains('-'))));
        Diagnostic::error(format!("unknown key `{key}`")).help(match closest(key, known.iter().copied()) {
            Some(known) => format!("did you mean `{known}`?"),
            None => format!("the keys here are: {}", known.join(", ")),
        })
    } else if let Some(key) = quoted.next().filter(|_| message.starts_with("missing field")) {
        Diagnostic::error(format!("this output has no `{key}`")).help("`mathscribe build --help` shows a whole one")
    } else if line.contains(['\u{a0}', '\u{202f}']) {
        Diagnostic::error("this line has a non-breaking space").help("type an ordinary space in its place")
    } else if line.contains('\\') {
        Diagnostic::error(message).help(SLASHES)
    } else if line.trim_start().starts_with("[output]") {
        Diagnostic::error(message).help("write `[[output]]`, with two brackets")
    } else if line.contains('=') && !line.contains(['"', '\'']) {
        Diagnostic::error(message).help("text goes in straight double quotes, as in `target = \"papyrus\"`")
    } else {
        Diagnostic::error(message)
    };
    diagnostic.at(place)
}

/// Parses a value as the option of the same name would be.
fn read<T, E: ToString>(value: &Spanned<String>, parse: impl Fn(&str) -> Result<T, E>) -> Result<T, Diagnostic> {
    parse(value.get_ref()).map_err(|reason| {
        let reason = reason.to_string();
        let (message, advice) =
            reason.split_once("\n\n").map_or((&*reason, None), |(first, rest)| (first, Some(rest.trim())));
        advice.into_iter().fold(Diagnostic::error(message).at(span(value.span())), Diagnostic::help)
    })
}

fn read_if_set<T, E: ToString>(
    setting: &Setting,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<Option<T>, Diagnostic> {
    setting.as_ref().map(|value| read(value, parse)).transpose()
}

fn word<T: Copy>(setting: &Setting, words: Words<T>) -> Result<Option<T>, Diagnostic> {
    let list = || Vec::from_iter(words.iter().map(|(word, _)| *word)).join(", ");
    read_if_set(setting, |given| {
        values::meaning(words, given).ok_or_else(|| format!("this must be one of: {}", list()))
    })
}

fn path_from(directory: &Path, text: &str) -> Result<PathBuf, String> {
    match text {
        "" => Err("this path is empty".to_owned()),
        // `"math\new.math"` is valid TOML, with a line break in it.
        _ if text.contains(char::is_control) => Err(format!("this path has a control character\n\n{SLASHES}")),
        // A manifest from Windows must mean the same on a build server.
        _ => Ok(directory.join(text.replace('\\', "/"))),
    }
}

impl ScriptEntry {
    fn to_script(&self, directory: &Path) -> Result<ManifestScript, Diagnostic> {
        let plugin = |text: &str| {
            match path_from(directory, text)? {
            path if output::has_extension(&path, &["omwaddon"]) => Ok(path),
            _ => Err("your own scripts go only in an `.omwaddon`\n\nthe original game needs bytecode for them, which its editor makes".to_owned()),
        }
        };
        let global = |text: &str| match Vec::from_iter(text.split_whitespace())[..] {
            [ty @ ("short" | "long" | "float"), name] => {
                Ok((values::identifier(name).map_err(|reason| reason.to_string())?, ty.to_owned()))
            }
            _ => Err("write a type and a name, as in `long Score`".to_owned()),
        };
        Ok(ManifestScript {
            source: read(&self.source, |text| path_from(directory, text))?,
            plugin: read(&self.path, plugin)?,
            starts: self.start,
            globals: self.globals.iter().map(|text| read(text, global)).collect::<Result<_, _>>()?,
            span: span(self.source.span()),
        })
    }
}

impl Entry {
    fn into_output(self, whole: Span, directory: &Path) -> Result<ManifestOutput, Diagnostic> {
        let path = |text: &str| path_from(directory, text);
        let (destination, place) = match (&self.path, &self.into) {
            (Some(value), None) => (Destination::Path(read(value, path)?), span(value.span())),
            (None, Some(value)) => (Destination::Into(read(value, path)?), span(value.span())),
            _ => {
                return Err(Diagnostic::error("an output needs either `path` or `into`, and not both")
                    .at(whole)
                    .help("`path` names a file to generate, and `into` a script of yours that has markers"));
            }
        };
        let within = self.within.map(|value| {
            let text = value.get_ref().as_str().map(str::to_owned);
            let number = value.get_ref().as_float().or(value.get_ref().as_integer().map(|whole| whole as f64));
            Spanned::new(value.span(), text.or(number.map(|number| number.to_string())).unwrap_or_default())
        });
        let source = read(&self.source, path)?;
        let mut compile = CompileArgs {
            file: Some(source.clone()),
            expression: None,
            inputs: Vec::new(),
            target: read(&self.target, values::target)?,
            within: read_if_set(&within, values::tolerance)?,
            form: word(&self.form, values::FORMS)?,
            name: read_if_set(&self.name, values::identifier)?,
            prefix: read_if_set(&self.prefix, values::identifier)?,
            method: word(&self.method, values::METHODS)?.unwrap_or(Method::Auto),
            terms: self.terms,
            textbook: self.textbook,
            reduction: word(&self.reduction, values::REDUCTIONS)?.unwrap_or(Reduction::Auto),
            no_native: self.no_native,
            exhaustive: self.exhaustive,
            proved: self.proved,
            clamp: self.clamp,
            loose: self.loose,
            templates: read_if_set(&self.templates, path)?,
        };
        let is_into = matches!(destination, Destination::Into(_));
        let conflicts = [
            (
                is_into && compile.form.is_some_and(|form| form != Form::Snippet),
                "`into` takes a snippet, so it cannot have another `form`",
            ),
            (is_into && self.self_test, "`self_test` needs a `path`, and not `into`"),
            (
                self.split && (is_into || self.name.is_some()),
                "`split` names each file after its function, so it takes no `name` or `into`",
            ),
            (self.debug && self.self_test, "`debug` and `self_test` cannot go together"),
            (self.textbook && self.terms.is_none(), "`textbook` needs `terms`"),
            (self.terms == Some(0), "`terms` must be at least 1"),
        ];
        if let Some((_, message)) = conflicts.into_iter().find(|(holds, _)| *holds) {
            return Err(Diagnostic::error(message).at(whole));
        }
        if is_into {
            splice::supports(compile.target).map_err(|error| error.at(place))?;
            compile.form = Some(Form::Snippet);
        }
        Ok(ManifestOutput {
            compile,
            source,
            destination,
            function: self.function,
            split: self.split,
            debug: self.debug,
            self_test: self.self_test,
            span: place,
        })
    }
}
