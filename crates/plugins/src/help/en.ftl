help-heading = Say what you want done. These need no model:
help-with-model = Anything else goes to your model, which uses the same tools.
help-without-model = For anything else, add a model with: guanjia setup
help-commands = For subcommands: guanjia --help
pleasantry-greeting = I'm here when you need me.
pleasantry-thanks = Any time.
pleasantry-dropped = All right, I added nothing.
