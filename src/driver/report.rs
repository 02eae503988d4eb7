//! What a compile returns. The field names are the JSON keys.

use serde::Serialize;

use crate::base::diagnostic::Diagnostic;
pub use crate::languages::emit::{File, Global};
use crate::languages::emit::{Placed, Rendered};
pub use crate::verify::{Coverage, ErrorKind};

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Compiled {
    pub target: String,
    pub files: Vec<File>,
    /// The globals that the user must create in the game's editor.
    pub globals: Vec<Global>,
    pub functions: Vec<FunctionReport>,
    #[serde(skip)]
    pub notes: Vec<Diagnostic>,
    /// An error for each tolerance that was missed. The files must not be used unless this is empty.
    #[serde(skip)]
    pub misses: Vec<Diagnostic>,
    /// What was measured, for each function.
    #[serde(skip)]
    #[doc(hidden)]
    pub programs: Vec<crate::program::Program>,
    /// As in the options.
    #[serde(skip)]
    #[doc(hidden)]
    pub arguments: Option<Vec<Option<f64>>>,
}

impl Compiled {
    /// The files with an empty line between them, in their own kind of line end.
    pub fn text(&self) -> String {
        let texts: Vec<&str> = self.files.iter().map(|file| file.text.as_str()).collect();
        texts.join(if texts.iter().any(|text| text.ends_with("\r\n")) { "\r\n" } else { "\n" })
    }

    /// Fails with the first of the [`misses`](Self::misses).
    pub fn require_tolerances(&self) -> Result<(), Diagnostic> {
        self.misses.first().cloned().map_or(Ok(()), Err)
    }

    /// Of the whole scripts and classes among the files.
    #[doc(hidden)]
    pub fn script_names(&self) -> Vec<(&str, &File)> {
        let target = crate::games::Target::named(&self.target);
        self.files
            .iter()
            .filter_map(|file| Some((crate::languages::splice::script_name(&file.text, target?)?, file)))
            .collect()
    }

    #[doc(hidden)]
    pub fn rendered(&self) -> Rendered {
        let placed = |function: &FunctionReport| Placed {
            name: function.name.clone(),
            symbol: function.symbol.clone(),
            file: function.file.clone(),
            inputs: function.inputs.iter().flat_map(|input| input.variables.clone()).collect(),
            outputs: function.outputs.iter().flat_map(|output| output.variables.clone()).collect(),
        };
        let functions = self.functions.iter().map(placed).collect();
        Rendered { files: self.files.clone(), globals: self.globals.clone(), functions }
    }
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FunctionReport {
    pub name: String,
    /// The function's or script's name in the emitted text.
    pub symbol: String,
    pub file: String,
    pub operations: u32,
    /// Only for Papyrus: the operations, and the jumps and casts that its compiler adds.
    pub instructions: Option<u32>,
    pub inputs: Vec<InputReport>,
    pub outputs: Vec<OutputReport>,
    /// The lines of the formula that the script computes, if algebra gave another than the one written.
    pub form: Option<Vec<String>>,
    pub choices: Vec<Choice>,
    /// The natives that a proof takes to give the nearest float, though the game does not promise that.
    pub assumes: Vec<String>,
    /// Whether no input in range can stop the script or overflow an integer, by a proof or by trying them all.
    pub proved_safe: bool,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct InputReport {
    pub name: String,
    pub variables: Vec<String>,
    /// As a user would write it: `0..360`.
    pub range: String,
    pub range_assumed: bool,
    /// As a user would write them: `exact(30, 60)`, `clamped`, `wrapped`.
    pub clauses: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct OutputReport {
    pub name: String,
    pub variables: Vec<String>,
    /// In the tolerance's own terms, which `error_kind` names.
    pub max_error: f64,
    /// What no error exceeds, in the same terms. Only a proved figure has one.
    pub error_bound: Option<f64>,
    /// A vector or a rotator is an array of three.
    pub worst_input: serde_json::Map<String, serde_json::Value>,
    /// The same as a user would write it: `here = vec(1, 2, 3), t = 0.5`.
    #[serde(skip)]
    pub worst_input_text: String,
    /// The same as numbers, with three for a vector or a rotator.
    #[serde(skip)]
    pub worst_point: Vec<f64>,
    /// The tolerance in whose terms `max_error` is.
    #[serde(skip)]
    pub held_to: crate::formula::Tolerance,
    /// For each variable, a size that the formula's value never passes.
    #[serde(skip)]
    pub(crate) magnitudes: Vec<f64>,
    pub method: Coverage,
    pub error_kind: ErrorKind,
    /// What the output is held to, as a user would write it. `None` when the error is only reported.
    pub tolerance: Option<String>,
    pub within_tolerance: bool,
    /// Whether every fit in the script has a proved bound, so that a sampled figure samples only the rounding.
    pub approximations_bounded: bool,
    /// How many inputs were tried.
    pub inputs_tried: u64,
    /// Of an exhaustive figure, which is certain if this is 0: the inputs whose exact value f64 is too coarse to give.
    pub inputs_in_doubt: u64,
    /// With only whole inputs: at how many the result is outside the tolerance, with no slack beside a jump.
    /// An estimate if `method` is sampled.
    pub inputs_wrong: Option<u64>,
    /// The largest absolute error that was found at those.
    pub largest_miss: Option<f64>,
    /// The same in words, if any result is wrong or may be.
    #[serde(skip)]
    pub wrong_text: Option<String>,
    #[serde(flatten)]
    pub behaviour: BehaviourReport,
}

/// What an output keeps besides its tolerance. Empty for a loose script, which is not examined.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct BehaviourReport {
    /// Of `landmarks`, `limits`, `direction` and `no steps`. One that the formula does not have is in neither list.
    pub kept: Vec<&'static str>,
    pub not_kept: Vec<Lapsed>,
    /// The least and the greatest result, if limits are kept. A side with no limit is `None`.
    pub limits: Option<[Option<f64>; 2]>,
    pub limits_method: Option<Coverage>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Lapsed {
    pub property: &'static str,
    /// What the script does at one input, in words.
    pub example: String,
}

/// How one call, or one fitted part of the formula, is computed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// The source text of the call.
    pub call: String,
    pub how: String,
}
