//! The names that Papyrus and its games keep for themselves, in lower case.

pub const KEYWORDS: &str = "\
    as auto autoreadonly betaonly bool collapsed collapsedonbase collapsedonref conditional const customevent \
    customeventname debugonly default else elseif endevent endfunction endgroup endif endproperty endstate endstruct \
    endwhile event extends false float function global group hidden if import int is length mandatory native new none \
    parent property return scripteventname scriptname self state string struct structvarname true var while";

/// Every script has these members.
pub const MEMBERS: &str = "getstate gotostate onbeginstate onendstate oninit";

/// The scripts of the games and their extenders that no import path is without.
pub const SCRIPTS: &str = "\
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
