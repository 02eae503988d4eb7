//! The names that MWScript and Morrowind keep for themselves, in any letter case.

use crate::languages::lists_word;

const KEYWORDS: &str = "\
    begin else elseif end endif endwhile float if long messagebox player return set short to while x y z \
    ifx setx whilex";

/// Locals that the engine writes, and the globals of the base game.
const VARIABLES: &str = "\
    chargenstate companion day dayspassed gamehour minimumprofit month nolore onpcadd onpcdrop onpcequip onpchitme \
    onpcrepair onpcsoulgemuse pcknownwerewolf pcrace pcskipequip pcvampire pcwerewolf random100 stayoutside timescale \
    year";

const FUNCTIONS: &str = "\
    activate additem addsoulgem addspell addtolevcreature addtolevitem addtopic aiactivate aiescort aiescortcell \
    aifollow aifollowcell aitravel aiwander bc becomewerewolf betacomment cast cellchanged cellupdate centeroncell \
    centeronexterior changeweather choice clearforcejump clearforcemovejump clearforcerun clearforcesneak \
    clearinfoactor coc coe disable disablelevitation disableplayercontrols disableplayerfighting \
    disableplayerjumping disableplayerlooking disableplayermagic disableplayerviewswitch disableteleporting \
    disablevanitymode dontsaveobject drop dropsoulgem enable enablebirthmenu enableclassmenu enableinventorymenu \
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
    getplayermagicdisabled getplayerviewswitch getplayerviewswitchdisabled getpos getrace getsecondspassed \
    getsecundaphase getsoundplaying getspell getspelleffects getspellreadied getsquareroot getstandingactor \
    getstandingpc getstartingangle getstartingpos getstat gettarget getvanitymodedisabled getweapondrawn \
    getweapontype getwerewolfkills getwindspeed goodbye gotojail hasitemequipped hassoulgem help hitattemptonme \
    hitonme hurtcollidingactor hurtstandingactor iswerewolf journal lock loopgroup lowerrank menumode menutest \
    modregion move moveworld onactivate ondeath onknockout onmurder ori outputrefinfo payfine payfinethief \
    pcclearexpelled pcexpell pcexpelled pcforce1stperson pcforce3rdperson pcget3rdperson pcjoinfaction pclowerrank \
    pcraiserank placeatme placeatpc placeitem placeitemcell playbink playgroup playloopsound3d playloopsound3dvp \
    playsound playsound3d playsound3dvp playsoundvp position positioncell ra raiserank random reloadlua \
    removeeffects removefromlevcreature removefromlevitem removeitem removesoulgem removespell removespelleffects \
    repairedonme resetactors resurrect rotate rotateworld samefaction say saydone scriptrunning setangle setatstart \
    setdelete setjournalindex setnavmeshnumber setpos setwerewolfacrobatics show showmap showrestmenu showscenegraph \
    showvars skipanim ssg startcombat startscript stopcelltest stopcombat stopscript stopsound streammusic sv t3d ta \
    tai tap tb tcb tcg tcl testcells testinteriorcells testmodels tfh tfow tgm tm toggleactorspaths toggleai \
    toggleborders togglecollision togglecollisionboxes togglecollisiongrid toggledebugtext togglefogofwar \
    togglefullhelp togglegodmode togglegrid togglekillstats toggleloadfade togglemenus togglenavmesh togglepathgrid \
    togglerecastmesh togglescripts togglesky toggletexturestring togglevanitymode togglewater togglewireframe \
    toggleworld tpg ts turnmoonred turnmoonwhite tvm tw twa twf undowerewolf unlock user1 user2 user3 user4 wakeuppc \
    xadditem xaitravel xarccos xarcsin xarctan xarctan2 xbox xcontentlist xcos xdegrad xdistance xdrop xequip \
    xfilereadfloat xfilereadlong xfilereadshort xfilereadstring xfilereadtext xfilerewind xfileseek xfilewritefloat \
    xfilewritelong xfilewriteshort xfilewritestring xfilewritetext xfirstitem xfirstnpc xfirststatic xgetbaseagi \
    xgetbaseend xgetbasegold xgetbaseid xgetbaseint xgetbaseluc xgetbaseper xgetbasespe xgetbasestr xgetbasewil \
    xgetcharge xgetcombat xgetcondition xgetencumb xgetgold xgetmaxcharge xgetmaxcondition xgetname xgetowner \
    xgetpctarget xgetquality xgetref xgetservice xgetvalue xgetweight xhasitemequipped xhypot xinventory xisfemale \
    xisprovider xistrader xistrainer xkeypressed xlogmessage xmemlook xmessagefix xmodservice xmycellid xnextref \
    xnextstack xpccellid xplace xposition xpositioncell xpow xraddeg xrefid xreftype xremoveitem xsetbasegold \
    xsetgold xsetname xsetref xsetservice xsin xsqrt xstartcombat xstringbuild xstringcompare xstringlength \
    xstringparse xtan xtextinput xtextinputalt";

/// Each of these makes a function with each of the verbs of [`is_reserved`].
const STATISTICS: &str = "\
    acrobatics agility alarm alchemy alteration armorbonus armorer athletics attackbonus axe blindness block \
    bluntweapon castpenalty chameleon conjuration defendbonus destruction disposition enchant endurance \
    factionreaction fatigue fight flee flying handtohand health healthgetratio heavyarmor hello illusion \
    intelligence invisible level lightarmor longblade luck magicka marksman mediumarmor mercantile mysticism \
    paralysis pccrimelevel pcfacrep pcvisionbonus personality reputation resistblight resistcorprus resistdisease \
    resistfire resistfrost resistmagicka resistnormalweapons resistparalysis resistpoison resistshock restoration \
    scale security shortblade silence sneak spear speechcraft speed strength superjump swimspeed unarmored \
    waterbreathing waterlevel waterwalking willpower";

pub fn is_reserved(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let mut subjects = ["get", "set", "mod", "modcurrent"].into_iter().filter_map(|verb| name.strip_prefix(verb));
    subjects.any(|subject| lists_word(STATISTICS, subject))
        || [KEYWORDS, VARIABLES, FUNCTIONS].iter().any(|list| lists_word(list, &name))
}
