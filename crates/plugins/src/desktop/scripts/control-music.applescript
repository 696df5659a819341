on run argv
	set wanted to item 2 of argv
	tell application "Music"
		if wanted is "play" then play
		if wanted is "pause" then pause
		if wanted is "next" then next track
		if wanted is "previous" then previous track
		return player state as text
	end tell
end run
