//! The languages. Each is a folder that implements [`Language`]. The other modules hold what they share.

pub mod emit;
mod guide;
pub mod script;
pub(crate) mod splice;

mod cpp;
mod mwscript;
mod obscript;
mod papyrus;
mod unrealscript;

use crate::base::diagnostic::Diagnostic;
use crate::games::{LanguageId, Target};
use crate::program::{Expr, Program, Type};
use emit::{Form, PrintOptions, Rendered, Speller, Unit};
use script::{Faults, Reading, Script};

pub fn of(target: &Target) -> &'static dyn Language {
    match target.language {
        LanguageId::MwScript => &mwscript::MwScript,
        LanguageId::ObScript => &obscript::ObScript,
        LanguageId::Papyrus => &papyrus::Papyrus,
        LanguageId::UnrealScript => &unrealscript::UnrealScript,
        LanguageId::Cpp => &cpp::Cpp,
    }
}

/// The facts of each game's language, so with repeats.
pub(crate) fn all_facts() -> impl Iterator<Item = &'static LanguageFacts> {
    Target::all().iter().map(|target| of(target).facts())
}

pub fn plugin_format(target: &Target) -> Result<&'static dyn PluginFormat, Diagnostic> {
    let message = format!("a plugin holds Morrowind scripts, so it cannot be made for `{}`", target.name);
    let help = "use the target `mwscript`, or write the script to a text file";
    of(target).facts().plugin.ok_or_else(|| Diagnostic::error(message).help(help))
}

/// Every target takes the form `script`.
pub fn require_form(target: &Target, form: Option<Form>) -> Result<(), Diagnostic> {
    let offered = Vec::from_iter(of(target).forms(target).iter().map(|(form, _)| form.word()));
    let Some(word) = form.map(Form::word).filter(|word| *word != "script" && !offered.contains(word)) else {
        return Ok(());
    };
    let error = Diagnostic::error(format!("the target `{}` has no form `{word}`", target.name));
    Err(error.help(format!("its forms are: {}", offered.join(", "))))
}

/// No method has a default, so that the compiler lists what a new language lacks.
pub trait Language {
    fn facts(&self) -> &'static LanguageFacts;

    /// Each form with its label for the page, and the usual one first.
    fn forms(&self, target: &Target) -> &'static [(Form, &'static str)];

    /// Whether the language or its games already give the name a meaning.
    fn is_reserved(&self, name: &str) -> bool;

    /// Optimises a program and reshapes it to obey the language's rules, so that it can be printed one to one.
    /// Every output keeps its value, bar the sign of a zero. One of several may get a type that can be handed back.
    fn legalise(&self, program: Program, target: &Target, form: Option<Form>) -> Result<Program, Diagnostic>;

    fn spell(&self, expr: &Expr, speller: &Speller) -> String;

    fn render(&self, units: &[Unit], options: &PrintOptions) -> Result<Rendered, Diagnostic>;

    /// Reads as the game's compiler would. It fails only where it cannot go on, and adds the rest to `faults`.
    fn read(&self, text: &str, target: &Target, globals: &[(String, Type)], faults: &Faults) -> Reading<Script>;

    /// The rules for putting functions between markers, or the reason why they cannot go there.
    fn splicer(&self) -> Result<splice::Splicer, Diagnostic>;

    /// The first way in which a user's templates break what callers rely on. It fails if that cannot be judged.
    fn breach(&self, custom: &Rendered, built_in: &Rendered) -> Result<Option<String>, Diagnostic>;

    /// What the user is to do with the files, for the page. Code stands between backticks.
    fn steps(&self, rendered: &Rendered, target: &Target, form: Option<Form>) -> Vec<String>;
}

pub struct LanguageFacts {
    /// What starts a comment that runs to the end of its line.
    pub comment: &'static str,
    /// The rule of `grammar/host.pest` that knows its comments and strings.
    lexer: splice::lines::Rule,
    /// The words with which a whole script can start, in lower case.
    heads: &'static [&'static str],
    /// Its names for a float, an int, a short and a bool.
    types: [&'static str; 4],
    /// Whether a cast is written `int(x)`, and not as an operator.
    casts_are_calls: bool,
    /// Whether inputs and outputs are parameters and results, and not variables of the script.
    pub has_functions: bool,
    /// Whether a game interprets it, and so can stop it. Only such text is read back.
    pub is_script: bool,
    /// Whether we know the value that an overflow gives.
    pub knows_overflow: bool,
    /// Whether the compiler needs a script and its file to have one name.
    pub is_named_like_file: bool,
    /// The message and the advice, if it has no `--debug` or `--self-test`.
    pub refuses_instruments: Option<[&'static str; 2]>,
    /// How a script gets a random number from 0 to 1.
    pub random: &'static str,
    templates: &'static [(&'static str, &'static str)],
    pub plugin: Option<&'static dyn PluginFormat>,
}

/// A script of the user's own, which goes in a plugin as text alone.
#[derive(Clone, Debug, Default)]
pub struct OwnScript {
    /// In the game's code page.
    pub text: Vec<u8>,
    /// Whether the game starts it by itself.
    pub starts: bool,
    /// The name and the type of each global to create for it.
    pub globals: Vec<(String, String)>,
}

/// A file that a game loads, with scripts already compiled.
pub trait PluginFormat {
    fn supports(&self, target: &Target) -> Result<(), Diagnostic>;
    fn assemble(&self, parts: &[(&Target, Rendered)], scripts: &[OwnScript]) -> Result<Vec<u8>, Diagnostic>;
    fn is_generated(&self, bytes: &[u8]) -> bool;
    /// As [`Language::steps`].
    fn steps(&self, rendered: &Rendered) -> Vec<String>;
}

/// Whether a list of words, with a space between them, has this one.
fn lists_word(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

#[cfg(test)]
mod tests {
    use super::Language;
    use super::{mwscript::MwScript, papyrus::Papyrus, unrealscript::UnrealScript};

    #[test]
    fn whole_words_are_reserved_in_any_case() {
        let cases: [(&dyn Language, _); 4] =
            [(&MwScript, "Random"), (&MwScript, "ModCurrentHealth"), (&Papyrus, "LENGTH"), (&UnrealScript, "Lerp")];
        for (language, name) in cases {
            assert!(language.is_reserved(name), "{name}");
            assert!(!language.is_reserved(&format!("{name}2")), "{name}");
        }
        assert!(!MwScript.is_reserved("health") && !MwScript.is_reserved(""));
    }
}
