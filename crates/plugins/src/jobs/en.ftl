kind-job = job
examples-jobs = every weekday at 8am send me my brief
field-prompt = job's text
jobs-heading = Jobs
job-as-source = job #{ $id }

job-will-save = Run this by itself: { $prompt }
job-when = When: { $when }
job-next = Next: { $times }
job-to = Sent to: { $channel }
job-by-phrase = It only reads, and needs no model.
job-by-model = It only searches and reads, with the model, using at most { $limit } tokens a run.
job-lacks-model = It needs a model, and none is set up, so it will fail until you run guanjia setup.
job-addresses = It may load only: { $addresses }
job-will-pause = Pause job { $job }
job-will-delete = Delete job { $job }

job-added = Saved job { $job }
job-edited = Changed job { $job }
job-now-paused = Paused job { $job }
job-resumed = Resumed job { $job }
job-deleted = Deleted job { $job }
job-active = next { $at }
job-paused = paused
job-failing = paused after failing
job-ended = ended
job-no-service = No background service is running, so it will not run. Start one with: guanjia service install

job-result = 🗓 { $prompt } (job #{ $id })
job-failed = Job #{ $id } ({ $prompt }) failed: { $why }
job-gave-up = Job #{ $id } ({ $prompt }) has failed { $count } times in a row, and is paused: { $why }
    Once that is mended, say "resume job { $id }".
job-missed = Job #{ $id } ({ $prompt }) was not run at { $at }: the computer was asleep, or the service stopped. Say "run job { $id }" if you still want it.
job-interrupted = The service stopped twice while running it.
runs-heading = Runs
run-waiting = running
run-done = done
run-failed = failed
run-missed = missed
run-by-hand = by hand

job-bad-cron = "{ $text }" is not a cron line: { $cause }
    .hint = Give five fields, such as "0 9 * * 1", or say it in words.
job-never = "{ $text }" has no time still to come.
    .hint = Name a later time.
job-writes = A job runs with nobody present, so it can only read, and this would change something.
    .hint = Use a repeating reminder or todo instead.
job-bad-limit = A job's token limit must be from { $least } to { $most }.
    .hint = Give another, or leave it out.
job-too-many = There are already { $limit } jobs.
    .hint = Delete some first.
job-unchanged = That changes nothing in the job.
    .hint = Give a new --prompt, --when or --max-tokens.

command-job = Have things looked up on a schedule and sent to you
command-job-add = Add a job
command-job-list = List the jobs
command-job-run = Run a job now and show its result
command-job-edit = Change a job
command-job-pause = Pause a job
command-job-resume = Resume a job
command-job-delete = Delete a job
command-job-history = List the latest runs
arg-job-id = Its id, or words from its text
arg-job-prompt = What to do each time
arg-job-when = When, in words or as a cron line
arg-job-max_tokens = The most tokens that one run may use
arg-job-yes = Save it without asking
setting-jobs-max_tokens = The token limit that a new job is given; job edit changes one job's
setting-jobs-grace_minutes = How late a job may still run

# What each tool is doing, as a row in the terminal or a line in a question.
doing-add_job = Scheduling a job
doing-list_jobs = Listing jobs
doing-job_history = Reading a job's runs
doing-edit_job = Changing a job
doing-pause_job = Pausing a job
doing-resume_job = Resuming a job
doing-delete_job = Deleting a job
