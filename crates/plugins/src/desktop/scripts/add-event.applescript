on run argv
	set theTitle to item 2 of argv
	set theStart to current date
	-- The day goes to 1 first, or on the 31st a shorter month would roll over.
	set day of theStart to 1
	set year of theStart to (item 3 of argv) as integer
	set month of theStart to (item 4 of argv) as integer
	set day of theStart to (item 5 of argv) as integer
	set time of theStart to (item 6 of argv) as integer
	set theEnd to theStart + ((item 7 of argv) as integer)
	set isAllDay to (item 8 of argv) is "1"
	set wanted to item 9 of argv
	tell application "Calendar"
		if wanted is "" then
			set chosen to first calendar whose writable is true
		else
			set chosen to first calendar whose writable is true and name is wanted
		end if
		set made to make new event at end of events of chosen with properties {summary:theTitle, start date:theStart, end date:theEnd, allday event:isAllDay}
		if not isAllDay then make new sound alarm at end of sound alarms of made with properties {trigger interval:-10}
		set stored to start date of made
		set place to name of chosen
	end tell
	return (year of stored as text) & " " & (month of stored as integer) & " " & (day of stored) & " " & (time of stored) & " " & place
end run
