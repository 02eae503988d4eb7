//! Regions such as `Snap(posX, 32) -> posX`, whose code works on the user's own variables. They share their temporaries.

use std::collections::{HashMap, HashSet};

use super::lines::{HostLine, lines};
use super::locals::{LOCAL_TYPES, declared_by};
use super::markers::{MarkedCall, MarkedRegion};
use super::{Fill, Part, Splice};
use crate::base::diagnostic::Diagnostic;
use crate::languages::script::{Reading, error, warning};
use crate::program::{Program, Statement, VarId, marks, visit};

/// The name of the region that declares the temporaries, after `locals of`.
pub const SHARED: &str = "every-call";

/// The type and the name of each temporary.
#[derive(Default)]
pub struct Temporaries(pub Vec<(&'static str, String)>);

fn is_whole(ty: &str) -> bool {
    ["short", "long", "int"].contains(&ty)
}

impl Splice<'_> {
    pub(super) fn add_call(
        &mut self,
        region: &MarkedRegion,
        call: &MarkedCall,
        part: &Part,
        shared: &mut Temporaries,
    ) -> Reading<()> {
        let (function, text) = (&part.rendered.functions[0], &part.rendered.files[0].text);
        if call.results.len() != function.outputs.len() {
            let message = format!(
                "`{}` has {} results, but this names {}",
                region.name,
                function.outputs.len(),
                call.results.len()
            );
            return Err(error(
                region.marker,
                message,
                "after `->`, name a variable for each output, and three for a `vec` or a `rot`",
            ));
        }
        let code = lines(text, self.facts);
        let ours: HashMap<&str, &str> = code.iter().filter_map(declared_by).map(|(ty, name)| (name, ty)).collect();
        let (mut renamed, mut before, mut after) = (HashMap::new(), Vec::new(), Vec::new());
        let mut read_in_place = Vec::new();
        let variables = call.arguments.iter().filter(|argument| MarkedCall::number(argument).is_none());
        for ((theirs, name), &id) in variables.zip(&function.inputs).zip(&part.program.inputs) {
            let (their_type, ty) =
                (self.type_of(theirs, region)?, ours.get(name.as_str()).copied().unwrap_or_default());
            self.warn_of_cut(their_type, ty, theirs, region);
            if their_type.is_some_and(|own| own == ty || is_whole(own) && ty == "long")
                && !is_written(&part.program.body, id)
            {
                renamed.insert(name.as_str(), theirs.clone());
                read_in_place.push((theirs.to_ascii_lowercase(), id));
            } else {
                before.push((name.as_str(), theirs));
            }
        }
        for (index, (theirs, name)) in call.results.iter().zip(&function.outputs).enumerate() {
            let (their_type, ty) =
                (self.type_of(theirs, region)?, ours.get(name.as_str()).copied().unwrap_or_default());
            self.warn_of_cut(Some(ty), their_type.unwrap_or_default(), theirs, region);
            if their_type == Some("short") && part.passes_short[index] {
                let message = format!("`{theirs}` is a `short`, and this result may go past 32767");
                self.notes.push(warning(region.marker, message, "declare it as a `long`"));
            }
            let same = read_in_place.iter().filter(|(variable, _)| variable.eq_ignore_ascii_case(theirs));
            let spoils_input =
                { same }.any(|&(_, input)| is_read_after(part.program, input, part.program.outputs[index]));
            if their_type.is_some_and(|own| own == ty || own == "long" && is_whole(ty)) && !spoils_input {
                renamed.insert(name.as_str(), theirs.clone());
            } else {
                after.push((name.as_str(), theirs));
            }
        }

        let mut shown = HashMap::from_iter(before.iter().chain(&after).map(|&(name, theirs)| (name, theirs.clone())));
        let taken = HashSet::from_iter(self.their_locals().map(|(_, _, name)| name.to_ascii_lowercase()));
        let mut used = HashSet::new();
        for (ty, name) in code.iter().filter_map(declared_by) {
            renamed.entry(name).or_insert_with(|| shared.next(ty, &mut used, &taken));
        }
        shown = renamed.clone().into_iter().chain(shown).collect();
        let header = code.iter().take_while(|line| line.code.is_empty()).filter(|line| !line.comments.is_empty());
        let body = code.iter().skip_while(|line| line.code.is_empty() || line.starts_with(&LOCAL_TYPES));
        let mut new_lines = Vec::from_iter(header.map(|line| with_names(line, text, &shown)));
        new_lines.extend(before.iter().map(|(name, theirs)| format!("set {} to {theirs}", renamed[name])));
        new_lines
            .extend(body.filter(|line| !line.starts_with(&LOCAL_TYPES)).map(|line| with_names(line, text, &renamed)));
        new_lines.extend(after.iter().map(|(name, theirs)| format!("set {theirs} to {}", renamed[name])));
        new_lines.retain(|line| !line.is_empty());
        self.fills.push(Fill { new_lines, is_call: true, ..Fill::of(function, region) });
        Ok(())
    }

    /// With the position of each one's line.
    fn their_locals(&self) -> impl Iterator<Item = (usize, &'static str, &str)> {
        let is_theirs = |(position, _): &(usize, _)| self.regions.iter().all(|region| !region.lines.contains(position));
        let lines = self.lines.iter().enumerate().filter(is_theirs);
        lines.filter_map(|(position, line)| declared_by(line).map(|(ty, name)| (position, ty, name)))
    }

    /// `None` for a global, or another script's variable.
    fn type_of(&mut self, name: &str, region: &MarkedRegion) -> Reading<Option<&'static str>> {
        let declared =
            self.their_locals().find(|(_, _, own)| own.eq_ignore_ascii_case(name)).map(|(at, ty, _)| (at, ty));
        let refuse = |problem: &str, help: &str| Err(error(region.marker, format!("`{name}` {problem}"), help));
        match declared {
            Some((position, _)) if position > region.lines.start => {
                refuse("is declared only further down", "move its declaration to the top")
            }
            Some((_, ty)) if ty != "float" && !is_whole(ty) => {
                refuse("is not a number", "name a `float`, a `long` or a `short`")
            }
            Some((_, ty)) => Ok(Some(if ty == "int" { "long" } else { ty })),
            None => {
                let message = format!("`{name}` is not declared in this script, so it is taken for a global");
                let note = Diagnostic::note(message).at(region.marker);
                self.notes.extend((!name.contains('.') && !self.notes.contains(&note)).then_some(note));
                Ok(None)
            }
        }
    }

    fn warn_of_cut(&mut self, from: Option<&str>, to: &str, theirs: &str, region: &MarkedRegion) {
        if from == Some("float") && is_whole(to) {
            let message =
                format!("between `{theirs}` and the function, a float becomes a whole number and loses its fraction");
            self.notes.push(warning(region.marker, message, "give both one type, or round it in the formula"));
        }
    }
}

impl Temporaries {
    /// The first of a type that this call has not used.
    fn next(&mut self, ty: &'static str, used: &mut HashSet<String>, taken: &HashSet<String>) -> String {
        let mut names = (1..).map(|number| format!("ms_{ty}{number}"));
        let name = names.find(|name| !taken.contains(name) && used.insert(name.clone())).expect("the names never end");
        self.0.extend((!self.0.contains(&(ty, name.clone()))).then(|| (ty, name.clone())));
        name
    }
}

fn with_names(line: &HostLine, text: &str, names: &HashMap<&str, String>) -> String {
    let is_gap = |character: char| !character.is_ascii_alphanumeric() && character != '_';
    // In the header, spaces have set a column after the old name.
    let (mut follows_name, is_header) = (false, line.code.is_empty());
    let piece = |piece: &str| {
        let (word, is_padding) = (piece.trim_end_matches(is_gap), follows_name && piece == " ");
        follows_name = is_padding || is_header && names.contains_key(word);
        match names.get(word) {
            Some(name) => format!("{name}{}{}", &piece[word.len()..], if is_header { " " } else { "" }),
            None if is_padding => String::new(),
            None => piece.to_owned(),
        }
    };
    line.span.of(text).trim_end().split_inclusive(is_gap).map(piece).collect()
}

fn is_written(block: &[Statement], variable: VarId) -> bool {
    let mut is_written = false;
    visit::each_write_in(block, &mut |id| is_written |= id == variable);
    is_written
}

/// Whether any path reads an input after it has set an output.
fn is_read_after(program: &Program, input: VarId, output: VarId) -> bool {
    /// Gives whether the output may be set after the block, or `None` at such a read.
    fn follow(block: &[Statement], input: VarId, output: VarId, is_set: bool) -> Option<bool> {
        block.iter().try_fold(is_set, |is_set, statement| {
            let is_set = is_set || matches!(statement, Statement::While(_, body) if is_written(body, output));
            let mut reads = false;
            visit::head(statement).into_iter().for_each(|expr| visit::each_read(expr, &mut |id| reads |= id == input));
            let after = Some(is_set || marks::written(statement).contains(&output)).filter(|_| !(reads && is_set))?;
            visit::blocks(statement)
                .try_fold(after, |after, inner| Some(follow(inner, input, output, is_set)? || after))
        })
    }
    follow(&program.body, input, output, false).is_none()
}
