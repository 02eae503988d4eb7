//! In Papyrus and UnrealScript a region holds a whole function, so it must stand where a function may.

use super::lines::{Line, Token};
use super::{Fill, Plan};
use crate::base::diagnostic::Diagnostic;
use crate::games::Language;

pub fn check(plan: &Plan, language: Language) -> Result<(), Diagnostic> {
    let mut outline = Outline::default();
    for (index, line) in plan.kept() {
        if language == Language::Papyrus {
            outline.follow_papyrus(line)?;
        } else {
            outline.follow_unrealscript(line)?;
        }
        if let Some(fill) = plan.fills.iter().find(|fill| fill.replaces.start == index + 1) {
            outline.admit(fill)?;
        }
    }
    for (index, fill) in plan.fills.iter().enumerate() {
        let clash = outline.names.iter().find(|name| name.is_any(&[&fill.symbol])).map(|name| name.span);
        let twin = plan.fills[..index].iter().find(|other| other.symbol.eq_ignore_ascii_case(&fill.symbol));
        if let Some(place) = clash.or(twin.map(|twin| twin.marker)) {
            return Err(Diagnostic::error(format!("the script already has something named `{}`", fill.symbol))
                .at(place)
                .help("rename one of them, or give the output a `prefix`"));
        }
    }
    Ok(())
}

/// What is known at a line, from the lines above it.
#[derive(Default)]
struct Outline<'t> {
    depth: usize,
    has_region: bool,
    /// No code has come since the last region.
    follows_region: bool,
    /// The head of an UnrealScript class or function has begun, and has not reached its `;` or `{`.
    is_in_head: bool,
    /// UnrealScript's `defaultproperties` has begun.
    has_ended: bool,
    /// What is declared outside every function.
    names: Vec<Token<'t>>,
}

fn too_late(token: &Token, what: &str) -> Diagnostic {
    Diagnostic::error(format!("the game's compiler takes no {what} after a function"))
        .at(token.span)
        .help("move the markers below this")
}

impl<'t> Outline<'t> {
    fn admit(&mut self, fill: &Fill) -> Result<(), Diagnostic> {
        (self.has_region, self.follows_region) = (true, true);
        if self.depth > 0 || self.is_in_head || self.has_ended {
            return Err(Diagnostic::error("these markers get a whole function, which cannot stand here")
                .at(fill.marker)
                .help(format!(
                    "move them between the script's other functions, and call `{}` from here",
                    fill.symbol
                )));
        }
        Ok(())
    }

    fn follow_papyrus(&mut self, line: &Line<'t>) -> Result<(), Diagnostic> {
        if self.has_region && line.starts_with(&["scriptname"]) {
            return Err(too_late(&line.code[0], "`ScriptName`"));
        }
        self.follows_region &= line.code.is_empty();
        if let Some(comment) = line.comments.iter().find(|comment| self.follows_region && comment.text.starts_with('{'))
        {
            return Err(too_late(comment, "`{ comment }`"));
        }
        let has = |words: &[&str]| line.code.iter().any(|token| token.is_any(words));
        let keyword = line.code.iter().position(|token| token.is_any(&["function", "event", "property", "state"]));
        // In Skyrim these two are ordinary names.
        let opens_section = self.depth == 0 && line.starts_with(&["group", "struct"]) && keyword.is_none();
        if line.starts_with(&["endfunction", "endevent", "endproperty", "endstate", "endgroup", "endstruct"]) {
            self.depth = self.depth.saturating_sub(1);
        } else if opens_section || keyword.is_some_and(|keyword| line.code[keyword].is_any(&["state"])) {
            self.depth += 1;
        } else if let Some(keyword) = keyword {
            self.names.extend(line.code.get(keyword + 1));
            self.depth += usize::from(!has(&["native", "auto", "autoreadonly"]));
        }
        Ok(())
    }

    fn follow_unrealscript(&mut self, line: &Line<'t>) -> Result<(), Diagnostic> {
        let is_class = line.starts_with(&["class"]) && line.code.get(1).is_none_or(|next| next.text != "<");
        if self.depth == 0 && !self.has_ended && !self.is_in_head {
            if self.has_region && (is_class || line.starts_with(&["var", "enum", "struct"])) {
                return Err(too_late(&line.code[0], &format!("`{}`", line.code[0].text)));
            }
            self.is_in_head = is_class;
        }
        let mut is_in_metadata = false;
        for (index, token) in line.code.iter().enumerate() {
            let next = line.code.get(index + 1).map_or("", |next| next.text);
            match token.text {
                _ if self.has_ended => break,
                // A variable's tooltip is free text.
                "<" if line.starts_with(&["var"]) => is_in_metadata = true,
                _ if is_in_metadata => is_in_metadata = token.text != ">",
                "(" => self.depth += 1,
                "{" => (self.depth, self.is_in_head) = (self.depth + 1, false),
                "}" | ")" => self.depth = self.depth.saturating_sub(1),
                _ if self.depth > 0 => {}
                ";" => self.is_in_head = false,
                _ if token.is_any(&["defaultproperties"]) => self.has_ended = true,
                _ if token.is_any(&["function", "event", "state"]) => self.is_in_head = true,
                _ if !is_class && ["(", ",", ";", "[", "=", "<"].contains(&next) => self.names.push(*token),
                _ => {}
            }
        }
        Ok(())
    }
}
