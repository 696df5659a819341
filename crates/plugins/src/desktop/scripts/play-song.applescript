on run argv
	set wanted to item 2 of argv
	tell application "Music"
		set hits to search library playlist 1 for wanted
		if hits is missing value or (count of hits) is 0 then return ""
		play item 1 of hits
		return name of item 1 of hits
	end tell
end run
