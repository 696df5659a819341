examples-desktop = set the volume to 30 / open calculator
desktop-will-open = Open { $what }
desktop-opened = Opened { $what }
desktop-a-search = a search for "{ $words }"
desktop-not-a-mac = That needs a Mac.
    .hint = Use a reminder or an event here, or a CalDAV calendar.

app-not-listed = "{ $name }" is not among the apps that may be opened.
    .hint = The owner can add it under [desktop.apps] in config.toml.
app-not-installed = { $name } is not installed.
    .hint = If it has another desktop file, add that file's name under [desktop.apps] in config.toml.
app-not-an-editor = { $name } is not an editor for projects.
    .hint = Leave it out, or make it yours with guanjia config set desktop.editor.
projects-not-set = No folder of projects has been chosen.
    .hint = guanjia config set desktop.projects FOLDER
project-not-said = A project can be opened only by a name in the owner's own message.
project-unclear = { $count } projects match "{ $name }".
    .hint = Say the whole name of its folder.

volume-word = volume
volume-will-change = Change the volume
volume-set = The volume is { $level }%
volume-muted = Muted
volume-range = The volume goes from 0 to 100.
    .hint = Give a level in that range, or say up, down or mute.
volume-unknown = This output does not report its volume.
    .hint = Say a level, or use the device's own control.
music-word = music
music-will = Control playback: { $what }
music-play = Playing
music-pause = Paused
music-next = Skipped to the next track
music-previous = Went back a track
music-playing = Playing { $name }
music-searched = "{ $song }" is not in your music, so a search for it is open in your browser. Nothing is playing yet.

capture-will-screenshot = Take a screenshot of the whole screen
capture-will-photo = Take a photo with this computer's camera
capture-seen = The model will see it.
capture-saved = Saved a picture as { $path }
capture-as-source = a picture

apple-will-add = Add "{ $title }" at { $at } to Apple's app
apple-added-reminder = Added "{ $title }" to Apple Reminders ({ $list }): { $at }
apple-added-event = Added "{ $title }" to Apple Calendar ({ $list }): { $at }
apple-stays = Undo and later changes here do not reach that copy.
apple-first-only = Only its first time was copied. Undo and later changes here do not reach that copy.
apple-not-copied = It was not copied to Apple's app: { $why }
apple-unconfirmed = Apple's app did not report back what it stored.
    .hint = Look there before adding it again.
apple-once-ahead = Only a single time that is still to come can be added there.
    .hint = Name one such time.

mac-not-allowed = macOS does not let this program control { $app }.
    .hint = Allow it in System Settings › Privacy & Security › Automation, under your terminal, or under guanjia for the service.
mac-timed-out = { $app } did not answer, and may still do it.
    .hint = Answer any prompt on the Mac's screen, and look there before trying again.
mac-no-such = { $app } has no such list or calendar that can be written to.
    .hint = Check desktop.apple_calendar.
mac-no-screenshot = The screenshot could not be taken.
    .hint = Allow it in System Settings › Privacy & Security › Screen Recording.
mac-no-photo = The photo could not be taken.
    .hint = Allow it in System Settings › Privacy & Security › Camera.

check-will = Open a search and the calculator, read the volume and the player, take a screenshot and a photo that are deleted at once, and on a Mac look at Reminders and Calendar. The service, if it runs, does the same.
check-here = Desktop actions, from here
check-service = From the service
check-no-service = The service was not checked: it is not running, or did not answer.
check-browser = browser
check-app = apps
check-volume = volume
check-music = music
check-screenshot = screenshot
check-photo = photo
check-reminders = Reminders
check-calendar = Calendar

setting-desktop-search_url = The address that a search's words are added to
setting-desktop-music_url = The same, for a song that is not in your music
setting-desktop-music = The folder of your music on Linux; default ~/Music
setting-desktop-projects = The folder that holds your projects
setting-desktop-editor = The app that projects open in
setting-desktop-apps = More apps that may be opened, each with what you call it
setting-desktop-copy_to_apple = Also add each new reminder and event to Apple's apps
setting-desktop-apple_calendar = The Apple calendar to add to; default the first that can be written
file-not-a-document = { $path } is not a kind of file that is safe to open: { $kinds }.
    .hint = Give the owner its path with send_file instead.

# What each tool is doing, as a row in the terminal or a line in a question.
doing-open = Opening
doing-open_file = Opening a file
doing-play_music = Controlling the music
doing-set_volume = Setting the volume
doing-capture = Taking a picture
doing-open_url = Opening a page
doing-search_in_browser = Searching in your browser
doing-add_to_apple = Adding to an Apple app
