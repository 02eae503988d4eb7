ScriptName Twice Hidden

Float Function Doubled(Float afValue) Global
	Return afValue * 2.0
EndFunction

Float Function Halved(Float afValue) Global
	Return afValue / 2.0
EndFunction
