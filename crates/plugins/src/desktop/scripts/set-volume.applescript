on run argv
	set volume output volume ((item 2 of argv) as integer) output muted ((item 3 of argv) is "1")
end run
