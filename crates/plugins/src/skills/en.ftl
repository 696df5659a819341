skills-heading = Skills
field-description = description
field-steps-of-skill = skill's text
skill-will-save = Save this as the skill { $name }:
skill-will-change = Replace the skill { $name } with this:
skill-differences = What changes
skill-will-delete = Delete the skill { $name } ({ $description })
skill-saved = Saved the skill { $name }: { $path }
skill-deleted = Deleted the skill { $name }
skill-page = Page { $page } of { $pages }; see the others with --page.

skill-unknown = There is no skill called { $name }.
    .hint = List them to see their names.
skill-no-file = The skill's folder has no text file { $file }.
skill-bad-name = A skill's name is lower-case English words and digits joined by hyphens, up to { $limit } characters.
skill-hidden = The draft holds control or invisible characters, which the owner could not see.
    .hint = Write it without them.
skill-secret = The draft holds what looks like a key or token.
    .hint = Put a placeholder in its place.
skill-broken = Skipped { $path }: a skill is text of up to { $limit } KiB that starts with a description between two lines of ---.
skill-twice = Skipped { $path }: another skill is called { $name }.

command-skill = List, read and delete skills
command-skill-list = List the skills
command-skill-show = Print a skill
command-skill-delete = Delete a skill
arg-skill-name = Its name
arg-skill-file = Another file in its folder
arg-skill-page = Which page of a long one

arrival-skill = Skill: { $name } ({ $description })
skill-file-left = Left out { $path }: it is a link, is not text, is too large or too many, or would replace a file.

kind-approval = approval
command-skill-approve = Read a skill that came from elsewhere, and trust it
skill-will-approve = Trust the skill { $name }, and let a model follow this as your own words:
skill-approved = Approved the skill { $name }
skill-as-source = the skill { $name }, which you have not approved
skills-unapproved = * Not approved, so a model that reads it must ask you more often. To read and trust one: guanjia skill approve NAME
skills-too-many = There are over { $limit } skills, so { $path } and those after it are not read.
    .hint = Delete some.

# What each tool is doing, as a row in the terminal or a line in a question.
doing-save_skill = Saving a skill
doing-load_skill = Reading a skill
doing-list_skills = Listing skills
doing-delete_skill = Deleting a skill
