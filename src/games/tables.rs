//! One table for each game.

use super::{Conversion, Costs, Extender, LanguageId, Target};
use crate::program::Native::{self, *};

type Natives = &'static [(Native, &'static str)];

const MWSE: Natives = &[
    (Sin, "xSin"),
    (Cos, "xCos"),
    (Tan, "xTan"),
    (Asin, "xArcSin"),
    (Acos, "xArcCos"),
    (Atan, "xArcTan"),
    (Atan2, "xArcTan2"),
    (Hypot, "xHypot"),
    (Pow, "xPow"),
    (Sqrt, "xSqrt"),
    (ToRadians, "xDegRad"),
    (ToDegrees, "xRadDeg"),
];

const OBLIVION: Natives = &[(RemainderInt, "%")];

/// Not `Sin`, `Cos`, `Tan` or `Log`, whose units and optional arguments are unknown.
const FALLOUT_3: Natives = &[(Sqrt, "Sqrt"), (Abs, "Abs")];

/// Those that mean the same in OBSE and xNVSE.
const EITHER_EXTENDER: Natives = &[
    (Exp, "Exp"),
    (Pow, "Pow"),
    (FloorToInt, "Floor"),
    (CeilToInt, "Ceil"),
    (SinDegrees, "dSin"),
    (CosDegrees, "dCos"),
    (TanDegrees, "dTan"),
    (AsinDegrees, "dASin"),
    (AcosDegrees, "dACos"),
    (AtanDegrees, "dATan"),
];

/// The last six are other names for those in degrees, and are only read.
const OBSE: Natives = &[
    (Ln, "Log"),
    (Sin, "rSin"),
    (Cos, "rCos"),
    (Tan, "rTan"),
    (Asin, "rASin"),
    (Acos, "rACos"),
    (Atan, "rATan"),
    (Atan2, "rATan2"),
    (SinDegrees, "Sin"),
    (CosDegrees, "Cos"),
    (TanDegrees, "Tan"),
    (AsinDegrees, "ASin"),
    (AcosDegrees, "ACos"),
    (AtanDegrees, "ATan"),
];

const PAPYRUS: Natives = &[
    (Abs, "Math.abs"),
    (Sqrt, "Math.sqrt"),
    (Pow, "Math.pow"),
    (SinDegrees, "Math.sin"),
    (CosDegrees, "Math.cos"),
    (TanDegrees, "Math.tan"),
    (AsinDegrees, "Math.asin"),
    (AcosDegrees, "Math.acos"),
    (AtanDegrees, "Math.atan"),
    (FloorToInt, "Math.Floor"),
    (CeilToInt, "Math.Ceiling"),
    (ToRadians, "Math.DegreesToRadians"),
    (ToDegrees, "Math.RadiansToDegrees"),
    (RemainderInt, "%"),
];

const SKSE: Natives = &[
    (Ln, "Math.Log"),
    (BitAnd, "Math.LogicalAnd"),
    (BitOr, "Math.LogicalOr"),
    (ShiftLeft, "Math.LeftShift"),
    (ShiftRight, "Math.RightShift"),
];

const FALLOUT_4: Natives = &[(Min, "Math.Min"), (Max, "Math.Max")];

const UNREAL: Natives = &[
    (Abs, "Abs"),
    (Sin, "Sin"),
    (Cos, "Cos"),
    (Tan, "Tan"),
    (Exp, "Exp"),
    (Ln, "Loge"),
    (Sqrt, "Sqrt"),
    (Square, "Square"),
    (Min, "FMin"),
    (Max, "FMax"),
    (Clamp, "FClamp"),
    (MinInt, "Min"),
    (MaxInt, "Max"),
    (ClampInt, "Clamp"),
    (Pow, "**"),
    (Remainder, "%"),
    (BitAnd, "&"),
    (BitOr, "|"),
    (ShiftLeft, "<<"),
    (ShiftRight, ">>"),
    (Length, "VSize"),
    (Normal, "Normal"),
    (Dot, "Dot"),
    (Cross, "Cross"),
    (Mirror, "MirrorVectorByNormal"),
    (Rotate, ">>"),
    (Unrotate, "<<"),
    (Direction, "vector"),
    (Rotation, "rotator"),
    (OrthoRotation, "OrthoRotation"),
    (NormalizeRotator, "Normalize"),
];

const UNREAL_SINCE_2: Natives = &[
    (Asin, "Asin"),
    (Acos, "Acos"),
    (QuatFromRotator, "QuatFromRotator"),
    (QuatToRotator, "QuatToRotator"),
    (QuatSlerp, "QuatSlerp"),
];
const UNREAL_SINCE_3: Natives =
    &[(Lerp, "Lerp"), (RoundToInt, "Round"), (LengthSquared, "VSizeSq"), (QuatSlerpShortest, "QuatSlerp")];

/// Only what is exact: `std::sin` and its kin are dear, and differ from one C library to the next.
const CPP: Natives = &[
    (Abs, "std::fabs"),
    (Sqrt, "std::sqrt"),
    (Remainder, "std::fmod"),
    (Min, "detail::lesser"),
    (Max, "detail::greater"),
    (Clamp, "detail::clamp"),
    (MinInt, "detail::lesser"),
    (MaxInt, "detail::greater"),
    (ClampInt, "detail::clamp"),
    (FloorToInt, "detail::floorToInt"),
    (CeilToInt, "detail::ceilToInt"),
    (RemainderInt, "detail::remainder"),
    (BitAnd, "detail::bitAnd"),
    (BitOr, "detail::bitOr"),
    (ShiftLeft, "detail::shiftLeft"),
    (ShiftRight, "detail::shiftRight"),
];

const MORROWIND: Target = Target {
    name: "mwscript",
    aliases: &["morrowind", "openmw", "tribunal"],
    games: "Morrowind with Tribunal, and OpenMW",
    language: LanguageId::MwScript,
    conversion: Conversion::TruncatesWhenPositive,
    costs: Costs::UNIFORM,
    has_short: true,
    divides_integers: false,
    calls_stand_alone: true,
    natives: &[&[(Sqrt, "GetSquareRoot")]],
    ..SKYRIM
};

/// The plainest game. The others say how they differ from it, or from their nearest kin.
pub const SKYRIM: Target = Target {
    name: "papyrus",
    aliases: &["skyrim", "skyrimse", "sse"],
    games: "Skyrim, and every other Papyrus game",
    language: LanguageId::Papyrus,
    conversion: Conversion::Truncates,
    costs: Costs::INSTRUCTIONS,
    has_short: false,
    divides_integers: true,
    has_doubles: false,
    has_loops: true,
    extender: None,
    has_choice_operator: false,
    log: "Log",
    stopwatch: None,
    has_vectors: false,
    calls_stand_alone: false,
    correctly_rounded: &[Sqrt],
    scripted: &[],
    extension: &[],
    natives: &[PAPYRUS],
};

const FALLOUT_4_PLAIN: Target = Target {
    name: "fallout4",
    aliases: &["fo4"],
    games: "Fallout 4",
    scripted: &[Min, Max],
    natives: &[PAPYRUS, FALLOUT_4],
    ..SKYRIM
};

const OBLIVION_PLAIN: Target = Target {
    name: "oblivion",
    aliases: &[],
    games: "Oblivion and its Remaster, with no extender",
    language: LanguageId::ObScript,
    costs: Costs::UNIFORM,
    divides_integers: false,
    has_doubles: true,
    has_loops: false,
    log: "MessageBox",
    calls_stand_alone: true,
    correctly_rounded: &[],
    natives: &[OBLIVION],
    ..SKYRIM
};

const ANY_UNREAL: Target = Target {
    name: "unrealscript",
    aliases: &["unreal"],
    games: "every Unreal Engine 1 to 3 game",
    language: LanguageId::UnrealScript,
    conversion: Conversion::MayRound,
    costs: Costs::UNIFORM,
    has_vectors: true,
    natives: &[UNREAL],
    ..SKYRIM
};

pub const ALL: &[Target] = &[
    MORROWIND,
    Target { name: "mwse", aliases: &[], games: "Morrowind with MWSE's xSin family", extension: MWSE, ..MORROWIND },
    SKYRIM,
    Target { name: "skse", aliases: &[], games: "Skyrim with SKSE", natives: &[PAPYRUS, SKSE], ..SKYRIM },
    FALLOUT_4_PLAIN,
    ANY_UNREAL,
    Target {
        name: "ut99",
        aliases: &["ue1", "deusex"],
        games: "Unreal Tournament and Deus Ex",
        natives: &[UNREAL, &[(Atan, "Atan"), (LerpAlphaFirst, "Lerp")]],
        ..ANY_UNREAL
    },
    Target {
        name: "ut2004",
        stopwatch: Some("StopWatch"),
        aliases: &["ue2"],
        games: "Unreal Tournament 2004",
        conversion: Conversion::Truncates,
        natives: &[
            UNREAL,
            UNREAL_SINCE_2,
            &[(Atan2, "Atan"), (LerpAlphaFirst, "Lerp"), (Round, "Round"), (Ceil, "Ceil")],
        ],
        ..ANY_UNREAL
    },
    Target {
        name: "ut3",
        log: "`Log",
        has_choice_operator: true,
        aliases: &[],
        games: "Unreal Tournament 3",
        conversion: Conversion::Truncates,
        natives: &[UNREAL, UNREAL_SINCE_2, UNREAL_SINCE_3, &[(Atan2, "Atan")]],
        ..ANY_UNREAL
    },
    Target {
        name: "udk",
        log: "`Log",
        has_choice_operator: true,
        aliases: &["xcom2"],
        games: "UDK and XCOM 2",
        conversion: Conversion::Truncates,
        natives: &[
            UNREAL,
            UNREAL_SINCE_2,
            UNREAL_SINCE_3,
            &[(Atan, "Atan"), (Atan2, "Atan2"), (FloorToInt, "FFloor"), (CeilToInt, "FCeil"), (RemainderInt, "%")],
        ],
        ..ANY_UNREAL
    },
    Target {
        name: "skse-cpp",
        aliases: &["cpp"],
        games: "a native SKSE plugin for Skyrim",
        language: LanguageId::Cpp,
        costs: Costs::PROCESSOR,
        divides_integers: false,
        correctly_rounded: &[Sqrt],
        natives: &[CPP],
        ..SKYRIM
    },
    Target {
        name: "morrowind-plain",
        aliases: &[],
        games: "Morrowind without its expansions",
        natives: &[],
        ..MORROWIND
    },
    OBLIVION_PLAIN,
    Target {
        name: "obse",
        games: "Oblivion with OBSE",
        has_loops: true,
        extender: Some(Extender { name: "OBSE", most_parameters: 10, short_circuits: false }),
        log: "printc",
        natives: &[OBLIVION, FALLOUT_3, EITHER_EXTENDER, OBSE],
        ..OBLIVION_PLAIN
    },
    Target {
        name: "fallout3",
        aliases: &["fo3", "newvegas", "fnv"],
        games: "Fallout 3 and New Vegas, with no extender",
        log: "",
        natives: &[OBLIVION, FALLOUT_3],
        ..OBLIVION_PLAIN
    },
    Target {
        name: "nvse",
        games: "New Vegas with xNVSE",
        has_loops: true,
        extender: Some(Extender { name: "xNVSE", most_parameters: 15, short_circuits: true }),
        log: "printc",
        natives: &[OBLIVION, FALLOUT_3, EITHER_EXTENDER, &[(Atan2, "ATan2")]],
        ..OBLIVION_PLAIN
    },
    Target {
        name: "f4se",
        aliases: &[],
        games: "Fallout 4 with F4SE",
        natives: &[PAPYRUS, FALLOUT_4, SKSE, &[(Exp, "Math.Exp")]],
        ..FALLOUT_4_PLAIN
    },
    Target {
        name: "starfield",
        aliases: &[],
        games: "Starfield",
        scripted: &[Min, Max, Clamp],
        natives: &[PAPYRUS, FALLOUT_4, &[(Clamp, "Math.Clamp")]],
        ..FALLOUT_4_PLAIN
    },
];
