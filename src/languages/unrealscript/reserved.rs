//! The names that UnrealScript and its games keep for themselves, in lower case.

pub const KEYWORDS: &str = "\
    abstract always array arraycount assert auto automated begin bool break button byte cache case class clockwisefrom \
    coerce collapsecategories config const continue cpptext cross databinding default defaultproperties delegate \
    dependson deprecated do dot duplicatetransient edfindable editconst editfixedsize editinline editinlinenew \
    editinlineuse editoronly else end enum enumcount event exec expands export extends false final float for foreach \
    function global globalconfig goto guid hidecategories if ignores immutable implements import init input instanced \
    int interface interp intrinsic invariant iterator latent local localized map name nameof native \
    nativereplication new noclear noexport noimport none nontransactional notplaceable nousercreate operator \
    optional out perobjectconfig placeable pointer postoperator preoperator private protected public reliable \
    replication repnotify return rng rot safereplace self server client simulated singular skip state static stop \
    string struct super switch transient travel true unreliable until var vect while within";

/// The constants and variables of `Object`, and the types that expressions name.
pub const MEMBERS: &str = "\
    degtorad degtounrrot index_none maxint netindex object objectarchetype objectflags objectinternal outer pi \
    radtodeg radtounrrot rotator unrrottodeg unrrottorad vector";

/// The other structs of `Object`, and the classes that every game has. A variable may be named like them.
pub const TYPES: &str = "\
    actor boundingbox boundingvolume box color commandlet component controller coords core engine field gameinfo hud \
    info interpcurve intpoint inventory level light linearcolor material matrix mesh mutator package pawn plane player \
    projectile property quat range rangevector scale sound subsystem system texture trigger twovectors vector2d \
    vector4 weapon";

/// The functions and events of `Object`, in any generation.
pub const FUNCTIONS: &str = "\
    abs acos asc asin atan atan2 beginstate caps ceil chr clamp clamplength clamprotaxis classischildof clearconfig \
    colortolinearcolor continuedstate cos created debugbreak degreestoradians disable divide dumpstatestack \
    dynamicloadobject eatstr enable endstate eval evalinterpcurvefloat evalinterpcurvevector exp fceil fclamp \
    fcubicinterp ffloor finddeltaangle findobject finterpconstantto finterpeasein finterpeaseinout finterpeaseout \
    finterpto fmax fmin fpctbyrange frand getangulardistance getangularfromdotdist getaxes getdotdistance \
    getenum getfuncname getheadingangle getitemname getmappedrangevalue getpackagename getperobjectnames \
    getpropertytext getrangepctbyvalue getrangevaluebypct getreferencers getrightmost getrotatoraxis getstatename \
    getsystemtime getunaxes gotostate instr interpcurveeval interpcurvegetinputdomain interpcurvegetoutputrange \
    inversetransformnormal inversetransformvector invert isa ischildstate isinstate isonconsole ispendingkill \
    issoaking isutracing iszero joinarray left len lerp lerpcolor localize locs log loge loginternal makecolor \
    makelinearcolor makerotationmatrix makerotator matrixgetaxis matrixgetorigin matrixgetrotator max mid min \
    mirrorvectorbynormal normal normal2d normalize normalizerotaxis nozdot orthorotation parsestringintoarray \
    pathname pausedstate pointdisttoline pointdisttoplane pointdisttosegment pointprojecttoplane poppedstate \
    popstate projectonto pushedstate pushstate quatdot quatfindbetween quatfromaxisandangle quatfromrotator \
    quatinvert quatproduct quatrotatevector quatslerp quattorotator radianstodegrees rand randrange rdiff repl \
    replacetext resetconfig right rinterpto rlerp rotrand round rsize rsmerp rtransform saveconfig sclamprotaxis \
    scripttrace setpropertytext setutracing sin smerp split splitstring sqrt square staticclearconfig \
    staticsaveconfig stopwatch strcmp tan timestamp tohex transformnormal transformvector transformvectorbyrotation \
    unwindheading vect2d vinterpto vlerp vrand vrandcone vrandcone2 vsize vsize2d vsizesq vsizesq2d vsmerp warn \
    warninternal";
