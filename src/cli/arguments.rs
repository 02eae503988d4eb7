//! The commands, their options and their help.

use std::path::PathBuf;

use clap::builder::{RangedU64ValueParser, Resettable};
use clap::{ArgGroup, Args, Parser, Subcommand};
use mathscribe::driver::audit::Bindings;
use mathscribe::formula::Tolerance;
use mathscribe::games::Target;
use mathscribe::options::{Form, Method, Reduction};

use crate::values;

// The examples use double quotes, which work in cmd, PowerShell and sh alike.
const EXAMPLES: &str = r#"Examples:
  mathscribe emit -e "sind(angle)" --in angle=0..360 -t mwscript
  mathscribe check aim.math -t papyrus
  mathscribe run Aim.psc -t papyrus dx=3 dy=4
  mathscribe build

Exit status: 0 success, 1 an error in the input or a missed tolerance, 2 wrong usage."#;

const EMIT_EXAMPLES: &str = r#"Examples:
  mathscribe emit -e "sind(angle)" --in angle=0..360 -t mwscript
  mathscribe emit -e "atan2d(dx, dy)" --within 0.01 -t papyrus
  mathscribe emit -e "25 * level^1.95" --in level:int=1..255 --within 0.1% -t ut99
  mathscribe emit aim.math -t papyrus -o Scripts/Source/AimMath.psc
  mathscribe emit aim.math -t mwscript --form script -o scripts/
  mathscribe emit aim.math -t mwscript -o AimMath.esp"#;

const BUILD_EXAMPLES: &str = r#"Examples:
  mathscribe build
  mathscribe build --manifest MyMod/mathscribe.toml --check

A manifest has an [[output]] for each file to write, or script to put functions into:
  [[output]]
  source = "math/aim.math"
  target = "papyrus"
  path = "Scripts/Source/AimMath.psc"

  [[output]]
  source = "math/aim.math"
  target = "mwscript"
  function = "Falloff"
  into = "scripts/trap.mwscript"    # between `; mathscribe:begin Falloff` and `; mathscribe:end Falloff`"#;

const TEMPLATES_EXAMPLES: &str = r#"Examples:
  mathscribe templates my-templates
  mathscribe emit aim.math -t papyrus --templates my-templates"#;

const COMPLETIONS_EXAMPLES: &str = r#"Examples:
  mathscribe completions powershell | Out-String | Invoke-Expression
  mathscribe completions bash > ~/.local/share/bash-completion/completions/mathscribe"#;

const CHECK_EXAMPLES: &str = r#"Examples:
  mathscribe check -e "ln(v)" --in v=0.001..100000 --within 1e-4 -t mwscript
  mathscribe check -e "sin(x)" --in x=-pi..pi --method taylor --terms 4 -t mwscript
  mathscribe check -e "sind(a)" --in a=0..360 -t mwscript --script sine.txt --bind a=Angle
  mathscribe check aim.math -t papyrus --json"#;

const COMPARE_EXAMPLES: &str = r#"Examples:
  mathscribe compare -e "sind(angle)" --in angle=0..360 -t mwscript
  mathscribe compare -e "exp(x)" --in x=0..5 --within 0.1% -t papyrus --plot exp.svg"#;

const RUN_EXAMPLES: &str = r#"Examples:
  mathscribe run bow.math -t mwscript d=0..2000:250
  mathscribe run -e "sind(angle)" --in angle=0..360 -t mwscript angle=0..90:15
  mathscribe run SindAngle.mwscript -t mwscript SindAngle_angle=30
  mathscribe run AimMath.uc -t ut99 --function Falloff dist=100 radius=512 --json"#;

const RECIPES_EXAMPLES: &str = r#"Examples:
  mathscribe recipes
  mathscribe recipes LeadTarget | mathscribe emit - -t ut99 --name Aiming
  mathscribe recipes morrowind | mathscribe emit - -t mwscript --form script -o scripts/
  mathscribe emit -e "HourOfDay(days) >= 20" --in days=0..10000 -t papyrus"#;

/// Write a formula, say how accurate it must be, and get the cheapest game script that is that accurate.
#[derive(Parser)]
#[command(name = "mathscribe", version, after_help = EXAMPLES)]
pub struct CommandLine {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write the script for a formula
    #[command(after_help = EMIT_EXAMPLES)]
    Emit(EmitArgs),
    /// Report the error and the cost of the script that `emit` would write
    #[command(after_help = CHECK_EXAMPLES)]
    Check(CheckArgs),
    /// List the ways of computing a formula, with what each costs and how wrong it is
    #[command(after_help = COMPARE_EXAMPLES)]
    Compare(CompareArgs),
    /// Run a script, or the script for a formula, on given inputs in 32-bit floats as a game does
    #[command(after_help = RUN_EXAMPLES)]
    Run(RunArgs),
    /// List the ready formulas that any formula can call, or print their source
    #[command(after_help = RECIPES_EXAMPLES)]
    Recipes(RecipesArgs),
    /// Bring every script and plugin in a mod's manifest up to date
    #[command(after_help = BUILD_EXAMPLES)]
    Build(BuildArgs),
    /// Write the built-in templates to a directory, to change and use with --templates
    #[command(after_help = TEMPLATES_EXAMPLES)]
    Templates(TemplatesArgs),
    /// Print a script that makes a shell complete mathscribe's commands and options
    #[command(after_help = COMPLETIONS_EXAMPLES)]
    Completions(CompletionsArgs),
}

#[derive(Args)]
pub struct BuildArgs {
    /// The list of outputs. Its paths start from its own directory
    #[arg(long, value_name = "FILE", default_value = "mathscribe.toml")]
    pub manifest: PathBuf,
    /// Write nothing, and exit with 1 if anything is out of date
    #[arg(long)]
    pub check: bool,
    /// Overwrite files that mathscribe did not generate
    #[arg(long)]
    pub force: bool,
    /// Use the templates in this directory, in place of any that the manifest names
    #[arg(long, value_name = "DIR")]
    pub templates: Option<PathBuf>,
}

#[derive(Args)]
pub struct TemplatesArgs {
    /// Where to write them
    #[arg(value_name = "DIR")]
    pub directory: PathBuf,
    /// Overwrite templates that have been changed
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct CompletionsArgs {
    #[arg(ignore_case = true)]
    pub shell: clap_complete::Shell,
}

#[derive(Args)]
pub struct EmitArgs {
    #[command(flatten)]
    pub compile: CompileArgs,
    /// Write to this file or directory, and not to standard output. An .esp or .omwaddon gets a Morrowind plugin
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// Overwrite a file that mathscribe did not generate
    #[arg(long)]
    pub force: bool,
    /// Emit only this `fn` of the file
    #[arg(long, value_name = "NAME", conflicts_with = "expression")]
    pub function: Option<String>,
    /// Give each `fn` a file of its own, named after it
    #[arg(long, conflicts_with = "name")]
    pub split: bool,
    /// Add the game's own message, showing the inputs and results
    #[arg(long)]
    pub debug: bool,
    /// Emit a script that tries a few dozen inputs inside the game and reports the worst error
    #[arg(long, conflicts_with = "debug")]
    pub self_test: bool,
    /// Print the scripts and their figures as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct CheckArgs {
    #[command(flatten)]
    pub compile: CompileArgs,
    /// Draw the error against the inputs
    #[arg(long, value_name = "FILE.svg", value_parser = values::svg_path)]
    pub plot: Option<PathBuf>,
    /// Draw the curve itself above its error, as a formula with a table always has it
    #[arg(long, requires = "plot")]
    pub curve: bool,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
    /// Measure this script, or - for standard input, in place of the one that `emit` would write
    #[arg(long, conflicts_with_all = ["form", "prefix", "method", "terms", "reduction", "no_native", "clamp", "templates"])]
    pub script: Option<PathBuf>,
    /// The script's variable for an input or output of the formula. VARIABLE=NUMBER fixes a variable instead
    #[arg(long = "bind", value_name = "NAME=VARIABLE", requires = "script", value_parser = Bindings::pair)]
    pub bindings: Vec<(String, String)>,
    /// The script's function, when it has several
    #[arg(long, value_name = "NAME", requires = "script")]
    pub function: Option<String>,
}

#[derive(Args)]
pub struct CompareArgs {
    #[command(flatten)]
    pub compile: CompileArgs,
    /// Add a row for a script of your own. Give it once for each script
    #[arg(long = "script", value_name = "SCRIPT")]
    pub scripts: Vec<PathBuf>,
    /// The scripts' variable for an input or output of the formula, when the names differ
    #[arg(long = "bind", value_name = "NAME=VARIABLE", requires = "scripts", value_parser = Bindings::pair)]
    pub bindings: Vec<(String, String)>,
    /// The scripts' function, when they have several
    #[arg(long, value_name = "NAME", requires = "scripts")]
    pub function: Option<String>,
    /// Draw cost against error
    #[arg(long, value_name = "FILE.svg", value_parser = values::svg_path)]
    pub plot: Option<PathBuf>,
    /// Print the tables as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
// After `-e`, the first value stands where a file would.
#[command(mut_group("source", |group| group.multiple(true)))]
#[command(mut_arg("inputs", |inputs| inputs.conflicts_with(Resettable::Reset).requires("expression")))]
#[command(mut_arg("file", |file| file.index(1).help("A script or a .math file, or - for standard input")))]
pub struct RunArgs {
    #[command(flatten)]
    pub compile: CompileArgs,
    /// The function to run, when there are several
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    /// The inputs. A value is a number, true, false or inf; a vector or a rotator is three, as in v=1,2,3. A sweep such
    /// as d=0..2000:250 gives a row for each step
    #[arg(index = 2, value_name = "NAME=VALUE", value_parser = values::assignment)]
    pub values: Vec<values::NamedValues>,
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct RecipesArgs {
    /// The recipe, or the whole group, to print as a .math file
    pub name: Option<String>,
}

/// What to compile, and how.
#[derive(Args, Clone)]
#[command(group(ArgGroup::new("source").required(true)))]
pub struct CompileArgs {
    /// A .math file, or - for standard input
    #[arg(group = "source")]
    pub file: Option<PathBuf>,
    /// One formula, in which every free name is an input
    #[arg(short, long, value_name = "EXPR", group = "source", allow_hyphen_values = true)]
    pub expression: Option<String>,
    #[arg(short, long, value_parser = values::TargetParser, help = values::target_help(), hide_possible_values = true)]
    pub target: &'static Target,
    /// With -e, an input's range, and its type if not float: x=-1..1, level:int=1..50, armed:bool. Where the game may
    /// leave the range, add a word: "t=0..1 clamped", "a=-180..180 wrapped". For more landmarks: "a=0..90 exact(30, 60)"
    #[arg(long = "in", value_name = "NAME=LO..HI", conflicts_with = "file")]
    pub inputs: Vec<String>,
    /// The tolerance of outputs that have none: 0.001, 0.1% or "1% or 0.001" [default: 0.01% or 0.0001]
    #[arg(long, value_name = "TOL", value_parser = values::tolerance, allow_hyphen_values = true)]
    pub within: Option<Tolerance>,
    /// Text to paste, or a whole script, which in ObScript is a stage or a user function
    /// [default: snippet for MWScript, otherwise script]
    #[arg(long, value_parser = values::one_of(values::FORMS), ignore_case = true)]
    pub form: Option<Form>,
    /// The name of the script or class, and with -e of the function [default: from the file or the formula]
    #[arg(long, value_parser = values::identifier)]
    pub name: Option<String>,
    /// Put this before every name that other scripts can see
    #[arg(long, value_name = "TEXT", value_parser = values::identifier)]
    pub prefix: Option<String>,
    /// How to approximate. taylor, minimax and rational override the game's own functions, and native insists on them
    #[arg(long, value_parser = values::one_of(values::METHODS), ignore_case = true, default_value = "auto")]
    pub method: Method,
    /// Use this many terms. With no stated tolerance, the error is only reported
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    pub terms: Option<usize>,
    /// With --terms, take the textbook form and only report its error, even if a tolerance is stated
    #[arg(long, requires = "terms")]
    pub textbook: bool,
    /// How to bring a large argument into range: with while loops, or through an integer
    #[arg(long, value_parser = values::one_of(values::REDUCTIONS), ignore_case = true, default_value = "auto")]
    pub reduction: Reduction,
    /// Use none of the game's maths functions but the square root
    #[arg(long)]
    pub no_native: bool,
    /// Try every input and not a sample, so that the figure is certain. For one float input, or for ints
    #[arg(long)]
    pub exhaustive: bool,
    /// Spend far more on a proof of the error, and fail without one
    #[arg(long)]
    pub proved: bool,
    /// Clamp every input to its range first. For one input, write `clamped` or `wrapped` after its range
    #[arg(long)]
    pub clamp: bool,
    /// Ask for the tolerance alone, and not for exact landmarks, limits, direction or freedom from steps
    #[arg(long)]
    pub loose: bool,
    /// Use the templates in this directory in place of the built-in ones of the same names
    #[arg(long, value_name = "DIR")]
    pub templates: Option<PathBuf>,
}
