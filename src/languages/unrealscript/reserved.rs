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

/// What else `Object` has in UT3, the UDK or XCOM 2, and their classes of `Engine` that a formula might be named like.
/// Older games' scripts may call a function of such a name.
pub const OF_UNREAL_3: &str = "\
    admin bookmark brush bytetofloat camera cameraanim cameramode camerashake canvas ch_classisnative chreleaselog \
    clamprotaxisfrombase clamprotaxisfromrange console createguid cylinder damagetype double emitter enumfromstring \
    evalinterpcurvevector2d factory floattobyte font generateuniqueid getangulardegreesfromradians \
    getbuildchangelistnumber getengineversion getguidfromstring getlanguage getnetfuncname \
    getperobjectconfigsections getrandomoptionsumfrequency getscripttrace getspecialvalue getstringfromguid \
    gettweenedratio importjson incylinder interaction invalidateguid isasyncloadingwrapper isguidvalid isnetscript \
    ispointinbox keypoint ladder landscape lensflare lineboxintersection makerotationtranslationmatrix minint \
    nativeoutputdebugstring note objective parselocalizedpropertypath pathnode pointinbox pointlight prefab \
    profnodeevent profnodesetdepththreshold profnodesettimethresholdseconds profnodestart profnodestop \
    projectvectoronto pylon qword rayplaneintersection route scene scoreboard scout sequence setspecialvalue \
    settings sgn skylight spotlight srgbcolortolinearcolor surface teleporter terrain tostringt3d v2dlerp v2dnormal \
    v2dsize v2dsizesq vehicle volume vrandcone3 wrapf wrapindex";

/// Such classes of Unreal Engine 1 and 2.
pub const OF_UNREAL_1_AND_2: &str = "\
    ammo brush camera canvas console decoration effects font keypoint mover pickup scout spotlight teleporter";

/// The variables of `Actor` that an input might be named like. A snippet may be pasted into any class.
pub const OF_ACTOR: &str = "\
    acceleration attached base buoyancy children collisionheight collisionradius components creationtime drawscale \
    drawscale3d group instigator layer level lifespan location mass owner physics prepivot region remoterole role \
    rotation rotationrate tag target timers touching velocity worldinfo";
