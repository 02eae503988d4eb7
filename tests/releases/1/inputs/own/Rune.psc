ScriptName Rune Extends ObjectReference

Float Function Sway()
	Return Wave(30.0)
EndFunction

; mathscribe:begin Wave
; mathscribe:end Wave
