//! The names that each language keeps for itself. The script languages ignore letter case.

use super::{Language, reserved_cpp};

const MWSCRIPT_KEYWORDS: &str = "\
    begin else elseif end endif endwhile float if long messagebox player return set short to while x y z \
    ifx setx whilex";

/// Locals that the engine writes, and the globals of the base game.
const MWSCRIPT_VARIABLES: &str = "\
    chargenstate companion day dayspassed gamehour minimumprofit month nolore onpcadd onpcdrop onpcequip onpchitme \
    onpcrepair onpcsoulgemuse pcknownwerewolf pcrace pcskipequip pcvampire pcwerewolf random100 stayoutside timescale \
    year";

const MWSCRIPT_FUNCTIONS: &str = "\
    activate additem addsoulgem addspell addtolevcreature addtolevitem addtopic aiactivate aiescort aiescortcell \
    aifollow aifollowcell aitravel aiwander bc becomewerewolf betacomment cast cellchanged cellupdate centeroncell \
    centeronexterior changeweather choice clearforcejump clearforcemovejump clearforcerun clearforcesneak \
    clearinfoactor coc coe disable disablelevitation disableplayercontrols disableplayerfighting \
    disableplayerjumping disableplayerlooking disableplayermagic disableplayerviewswitch disableteleporting \
    disablevanitymode dontsaveobject drop enable enablebirthmenu enableclassmenu enableinventorymenu \
    enablelevelupmenu enablelevitation enablemagicmenu enablemapmenu enablenamemenu enableplayercontrols \
    enableplayerfighting enableplayerjumping enableplayerlooking enableplayermagic enableplayerviewswitch \
    enableracemenu enablerest enablestatreviewmenu enablestatsmenu enableteleporting enablevanitymode equip \
    explodespell face fadein fadeout fadeto fall filljournal fillmap fixme forcegreeting forcejump forcemovejump \
    forcerun forcesneak getaipackagedone getangle getarmortype getattacked getblightdisease getbuttonpressed \
    getcollidingactor getcollidingpc getcommondisease getcurrentaipackage getcurrenttime getcurrentweather \
    getdeadcount getdetected getdisabled getdistance geteffect getforcejump getforcemovejump getforcerun \
    getforcesneak getinterior getitemcount getjournalindex getlineofsight getlocked getlos getmasserphase getpccell \
    getpcinjail getpcjumping getpcrank getpcrunning getpcsleep getpcsneaking getpctraveling \
    getplayercontrolsdisabled getplayerfightingdisabled getplayerjumpingdisabled getplayerlookingdisabled \
    getplayermagicdisabled getplayerviewswitchdisabled getpos getrace getsecondspassed getsecundaphase \
    getsoundplaying getspell getspelleffects getspellreadied getsquareroot getstandingactor getstandingpc \
    getstartingangle getstartingpos getstat gettarget getvanitymodedisabled getweapondrawn getweapontype \
    getwerewolfkills getwindspeed goodbye gotojail hasitemequipped hassoulgem help hitattemptonme hitonme \
    hurtcollidingactor hurtstandingactor iswerewolf journal lock loopgroup lowerrank menumode menutest modregion \
    move moveworld onactivate ondeath onknockout onmurder ori outputrefinfo payfine payfinethief pcclearexpelled \
    pcexpell pcexpelled pcforce1stperson pcforce3rdperson pcget3rdperson pcjoinfaction pclowerrank pcraiserank \
    placeatme placeatpc placeitem placeitemcell playbink playgroup playloopsound3d playloopsound3dvp playsound \
    playsound3d playsound3dvp playsoundvp position positioncell ra raiserank random reloadlua removeeffects \
    removefromlevcreature removefromlevitem removeitem removesoulgem removespell removespelleffects \
    repairedonme resetactors resurrect rotate rotateworld samefaction say saydone scriptrunning setangle setatstart \
    setdelete setjournalindex setpos setwerewolfacrobatics show showmap showrestmenu showscenegraph showvars \
    skipanim ssg startcombat startscript stopcombat stopscript stopsound streammusic sv t3d tai tap tb tcb tcg tcl \
    testcells testinteriorcells testmodels tfh tfow tgm tm toggleactorspaths toggleai toggleborders togglecollision \
    togglecollisionboxes togglecollisiongrid togglefogofwar togglefullhelp togglegodmode togglemenus togglenavmesh \
    togglepathgrid togglerecastmesh togglescripts togglesky togglevanitymode togglewater togglewireframe \
    toggleworld tpg ts turnmoonred turnmoonwhite tvm tw twa twf undowerewolf unlock user1 user2 user3 user4 \
    wakeuppc xbox \
    xarccos xarcsin xarctan xarctan2 xcos xdegrad xhypot xpow xraddeg xsin xsqrt xtan";

/// Each of these makes a function with each of the verbs of [`is_mwscript_statistic`].
const MWSCRIPT_STATISTICS: &str = "\
    acrobatics agility alarm alchemy alteration armorbonus armorer athletics attackbonus axe blindness block \
    bluntweapon castpenalty chameleon conjuration defendbonus destruction disposition enchant endurance \
    factionreaction fatigue fight flee flying handtohand health healthgetratio heavyarmor hello illusion \
    intelligence invisible level lightarmor longblade luck magicka marksman mediumarmor mercantile mysticism \
    paralysis pccrimelevel pcfacrep pcvisionbonus personality reputation resistblight resistcorprus resistdisease \
    resistfire resistfrost resistmagicka resistnormalweapons resistparalysis resistpoison resistshock restoration \
    scale security shortblade silence sneak spear speechcraft speed strength superjump swimspeed unarmored \
    waterbreathing waterlevel waterwalking willpower";

const PAPYRUS_KEYWORDS: &str = "\
    as auto autoreadonly betaonly bool collapsed collapsedonbase collapsedonref conditional const customevent \
    customeventname debugonly default else elseif endevent endfunction endgroup endif endproperty endstate endstruct \
    endwhile event extends false float function global group hidden if import int is length mandatory native new none \
    parent property return scripteventname scriptname self state string struct structvarname true var while";

/// Every script has these members.
const PAPYRUS_MEMBERS: &str = "getstate gotostate onbeginstate onendstate oninit";

/// The scripts of the games and their extenders that no import path is without.
const PAPYRUS_SCRIPTS: &str = "\
    action activator activemagiceffect actor actorbase actorvalue actorvalueinfo alias ammo apparatus armor \
    armoraddon art associationtype book camera cell class colorcomponent colorform combatstyle component \
    constructibleobject container debug defaultobjectmanager door effectshader enchantment encounterzone equipslot \
    explosion f4se faction flora form formlist formtype furniture game gamedata globalvariable hazard headpart \
    holotape idle imagespacemodifier impactdataset ingredient input key keyword leveledactor leveleditem \
    leveledspell light location locationalias locationreftype magiceffect math message miscobject modevent \
    musictype netimmerse objectmod objectreference outfit package perk potion projectile quest race \
    refcollectionalias referencealias scene scriptobject scroll shaderparticlegeometry shout skse soulgem sound \
    soundcategory sounddescriptor spawnertask spell static stringutil talkingactivator terminal textureset topic \
    topicinfo treeobject ui uicallback utility visualeffect voicetype weapon weather wordofpower worldspace \
    wornobject";

const UNREAL_KEYWORDS: &str = "\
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
const UNREAL_MEMBERS: &str = "\
    degtorad degtounrrot index_none maxint netindex object objectarchetype objectflags objectinternal outer pi \
    radtodeg radtounrrot rotator unrrottodeg unrrottorad vector";

/// The other structs of `Object`, and the classes that every game has. A variable may be named like them.
const UNREAL_TYPES: &str = "\
    actor boundingbox boundingvolume box color commandlet component controller coords core engine field gameinfo hud \
    info interpcurve intpoint inventory level light linearcolor material matrix mesh mutator package pawn plane player \
    projectile property quat range rangevector scale sound subsystem system texture trigger twovectors vector2d \
    vector4 weapon";

/// The functions and events of `Object`, in any generation.
const UNREAL_FUNCTIONS: &str = "\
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

impl Language {
    /// Whether the language or its games already give the name a meaning.
    pub fn is_reserved(self, name: &str) -> bool {
        let lower = name.to_ascii_lowercase();
        let lists: &[&str] = match self {
            Language::Cpp => return reserved_cpp::is_reserved(name),
            Language::MwScript if is_mwscript_statistic(&lower) => return true,
            Language::MwScript => &[MWSCRIPT_KEYWORDS, MWSCRIPT_VARIABLES, MWSCRIPT_FUNCTIONS],
            Language::Papyrus => &[PAPYRUS_KEYWORDS, PAPYRUS_MEMBERS, PAPYRUS_SCRIPTS],
            Language::UnrealScript => &[UNREAL_KEYWORDS, UNREAL_MEMBERS, UNREAL_FUNCTIONS],
        };
        lists.iter().any(|list| lists_word(list, &lower))
    }

    /// Whether the games have a script, class or struct of this name.
    pub fn is_type(self, name: &str) -> bool {
        let types = match self {
            Language::MwScript => return false,
            Language::Cpp => return reserved_cpp::is_global(name),
            Language::Papyrus => PAPYRUS_SCRIPTS,
            Language::UnrealScript => UNREAL_TYPES,
        };
        lists_word(types, &name.to_ascii_lowercase())
    }

    /// Whether the name is a word of the grammar, as opposed to the name of a function or script.
    pub fn is_keyword(self, name: &str) -> bool {
        let keywords = match self {
            Language::Cpp => return lists_word(reserved_cpp::KEYWORDS, name),
            Language::MwScript => MWSCRIPT_KEYWORDS,
            Language::Papyrus => PAPYRUS_KEYWORDS,
            Language::UnrealScript => UNREAL_KEYWORDS,
        };
        lists_word(keywords, &name.to_ascii_lowercase())
    }
}

fn is_mwscript_statistic(name: &str) -> bool {
    let mut subjects = ["get", "set", "mod", "modcurrent"].into_iter().filter_map(|verb| name.strip_prefix(verb));
    subjects.any(|subject| lists_word(MWSCRIPT_STATISTICS, subject))
}

pub(super) fn lists_word(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

#[cfg(test)]
mod tests {
    use super::Language::*;

    #[test]
    fn whole_words_are_reserved_in_any_case() {
        for (language, name) in
            [(MwScript, "Random"), (MwScript, "ModCurrentHealth"), (Papyrus, "LENGTH"), (UnrealScript, "Lerp")]
        {
            assert!(language.is_reserved(name), "{name}");
            assert!(!language.is_reserved(&format!("{name}2")), "{name}");
        }
        assert!(!MwScript.is_reserved("health") && !MwScript.is_reserved(""));
        assert!(Papyrus.is_keyword("State") && !Papyrus.is_keyword("Spell"));
    }
}
