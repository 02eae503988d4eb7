//! The built-in templates, and a user's replacements for them. Each is compiled when it is first used.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, Error, UndefinedBehavior};
use serde::Serialize;

use super::comment::comment;
use crate::base::diagnostic::{Diagnostic, closest};

/// Far more than the largest script takes. It stops a user's template that would loop for minutes.
const MOST_STEPS: u64 = 20_000_000;

/// The name and text of each of these files in `templates/`.
macro_rules! templates {
    ($folder:literal: $($name:literal),*) => {
        &[$((concat!($folder, $name, ".j2"), include_str!(concat!("../../../templates/", $folder, $name, ".j2")))),*]
    };
}
pub(crate) use templates;

static SOURCES: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let own = crate::languages::all_facts().flat_map(|facts| facts.templates);
    Vec::from_iter(BTreeMap::from_iter(own.chain(templates!["": "header"]).copied()))
});

static BUILT_IN: LazyLock<Environment> = LazyLock::new(|| environment(BTreeMap::new()));

/// The templates that lay out scripts. The default is the built-in ones.
#[derive(Clone, Debug, Default)]
pub struct Templates(Option<Arc<Environment<'static>>>);

impl Templates {
    /// The name and text of each built-in template.
    pub fn built_in() -> &'static [(&'static str, &'static str)] {
        &SOURCES
    }

    /// The built-in templates, with these in the place of those of the same name. One with a new name must be
    /// included by another.
    pub fn with_overrides(overrides: impl IntoIterator<Item = (String, String)>) -> Result<Self, Diagnostic> {
        // Each language gets its own line ends, however the template was saved.
        let with_plain_ends = |text: String| String::from_iter(text.lines().flat_map(|line| [line, "\n"]));
        let overrides = BTreeMap::from_iter(overrides.into_iter().map(|(name, text)| (name, with_plain_ends(text))));
        let names = || SOURCES.iter().map(|(name, _)| *name);
        let is_included = |name: &str| overrides.values().any(|text| text.contains(name));
        if let Some(stray) = overrides.keys().find(|name| names().all(|known| known != *name) && !is_included(name)) {
            let error = Diagnostic::error(format!("`{stray}` replaces no built-in template, and no other includes it"));
            return Err(error.help(match closest(stray, names()) {
                Some(known) => format!("did you mean `{known}`?"),
                None => format!("the templates are: {}", Vec::from_iter(names()).join(", ")),
            }));
        }
        let mut environment = environment(overrides);
        environment.set_fuel(Some(MOST_STEPS));
        Ok(Self(Some(Arc::new(environment))))
    }

    pub(crate) fn are_custom(&self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn fill(&self, name: &str, variables: impl Serialize) -> Result<String, Diagnostic> {
        let environment = self.0.as_deref().unwrap_or(&BUILT_IN);
        let filled = environment.get_template(name).and_then(|template| template.render(Serde(variables)));
        filled.map_err(|error| failure(&error, name))
    }
}

fn environment(overrides: BTreeMap<String, String>) -> Environment<'static> {
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build();
    environment.set_syntax(syntax.expect("the delimiters are the usual ones"));
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_debug(true);
    environment.set_loader(move |name| {
        let built_in = || SOURCES.iter().find(|(known, _)| *known == name).map(|(_, text)| (*text).to_owned());
        Ok(overrides.get(name).cloned().or_else(built_in))
    });
    environment.add_filter("comment", comment);
    environment.add_filter("pad", |text: &str, width: u16| {
        text.to_owned() + &" ".repeat(usize::from(width).saturating_sub(text.len()))
    });
    environment
}

/// Names the innermost template and line, since that is where the mistake is.
fn failure(error: &Error, outermost: &str) -> Diagnostic {
    let causes = std::iter::successors(Some(error), |error| std::error::Error::source(*error)?.downcast_ref());
    let cause = causes.last().unwrap_or(error);
    let place = cause.line().map(|line| format!(" on line {line}")).unwrap_or_default();
    let detail = cause.detail().map(|detail| format!(": {detail}")).unwrap_or_default();
    let name = cause.name().unwrap_or(outermost);
    let failure = Diagnostic::error(format!("the template `{name}` failed{place}: {}{detail}", cause.kind()));
    let line =
        cause.template_source().zip(cause.line()).and_then(|(text, line)| text.lines().nth(line.checked_sub(1)?));
    line.into_iter().fold(failure, |failure, line| failure.help(format!("the line is `{}`", line.trim())))
}
