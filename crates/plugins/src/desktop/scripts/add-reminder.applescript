on run argv
	set theTitle to item 2 of argv
	set theStart to current date
	-- The day goes to 1 first, or on the 31st a shorter month would roll over.
	set day of theStart to 1
	set year of theStart to (item 3 of argv) as integer
	set month of theStart to (item 4 of argv) as integer
	set day of theStart to (item 5 of argv) as integer
	set time of theStart to (item 6 of argv) as integer
	tell application "Reminders"
		set made to make new reminder at end of default list with properties {name:theTitle, remind me date:theStart}
		set stored to remind me date of made
		set place to name of default list
	end tell
	return (year of stored as text) & " " & (month of stored as integer) & " " & (day of stored) & " " & (time of stored) & " " & place
end run
