//! The names that C++, its library, Windows and the plugin SDK keep for themselves. Letter case counts.

use crate::languages::lists_word;

const KEYWORDS: &str = "\
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t char8_t class \
    co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue contract_assert \
    decltype default delete do double dynamic_cast else enum explicit export extern false float for friend goto if \
    import inline int long module mutable namespace new noexcept not not_eq nullptr operator or or_eq private \
    protected public register reinterpret_cast requires return short signed sizeof static static_assert static_cast \
    struct switch template this thread_local throw true try typedef typeid typename typeof union unsigned using \
    virtual void volatile wchar_t while xor xor_eq";

/// Those in capitals with an underscore are too many to list, and are known by their form.
const MACROS: &str = "\
    alloca assert cdecl environ errno far hyper i386 interface linux math_errhandling max min near offsetof pascal \
    setjmp small stderr stdin stdout unix va_arg va_copy va_end va_start \
    ABSOLUTE ALTERNATE BUFSIZ CALLBACK CONST DELETE DIFFERENCE DOMAIN EDOM EOF ERANGE ERROR FALSE FAR HUGE IGNORE IN \
    INFINITE INFINITY MAXFLOAT NAN NDEBUG NEAR NULL OPAQUE OPTIONAL OUT OVERFLOW PASCAL PLOSS RELATIVE RGB SING SNAN \
    SNANF SNANL STRICT THIS TLOSS TRANSPARENT TRUE UNDERFLOW UNICODE VOID WIN32 WINAPI WINDING \
    DrawText GetClassName GetCurrentTime GetMessage GetObject GetProp PlaySound SendMessage SetProp Yield";

/// What our own files declare or refer to.
const OURS: &str = "RE RegisterNatives SKSE detail natives std";

/// The functions of `<cmath>`, each of which also comes with `f` and with `l` after it.
const MATHS: &str = "\
    acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh drem erf erfc exp exp10 exp2 expm1 fabs fadd \
    fdim fdiv finite floor fma fmax fmin fmod fmul frexp fsqrt fsub gamma hypot ilogb isinf isnan j0 j1 jn ldexp \
    lgamma llrint llround log log10 log1p log2 logb lrint lround modf nan nearbyint nextafter nextdown nexttoward \
    nextup pow remainder remquo rint round roundeven scalb scalbln scalbn significand sin sincos sinh sqrt tan tanh \
    tgamma trunc y0 y1 yn";

/// The other global names that a file of formulas might be called.
const GLOBALS: &str = "\
    abort abs access alarm atof atoi clock close daylight difftime div dup exit fmt free index labs ldiv link main \
    malloc nice open pause pipe printf qsort raise rand random read remove rename rewind select signal sleep spdlog \
    srand stat swab sync system time timezone tm truncate wait write \
    AngleArc Arc Beep Chord Ellipse Escape LineTo Pie Polygon Polyline REL REX Rectangle RoundRect Sleep";

pub fn is_reserved(name: &str) -> bool {
    let is_like_macro = name.contains('_') && !name.contains(|letter: char| letter.is_ascii_lowercase());
    is_like_macro || [KEYWORDS, MACROS, OURS].iter().any(|list| lists_word(list, name))
}

/// Whether a namespace of this name would clash with a global function or type.
pub fn is_global(name: &str) -> bool {
    let stem = name.strip_suffix(['f', 'l']).unwrap_or(name);
    lists_word(GLOBALS, name) || lists_word(MATHS, name) || lists_word(MATHS, stem)
}
