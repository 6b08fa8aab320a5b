"""English words that say little about a prompt's subject, in any project."""

FILLER = """
    actually ahead already always another anything around back cannot down else even ever every
    everything first get give go good help hi instead keep know last let like look make many may
    maybe must need never new next nothing now off ok okay once one only other out over please
    really right same see seem since something still sure take tell thank thing think though try
    two under until up use want way well without work yes yet
"""

# A programmer says these all day, so a note shares them with a prompt by chance.
EVERYDAY = """
    add api app application branch break bug build call change check class clean code command commit
    config create data default delete directory doc error example explain fail failure feature field
    file find fix folder function handle implement input install issue line list load log main
    message method missing module move name number open option output package page pass path problem
    project read refactor remove rename repo request result return review run script server set
    setting show start state string support test time tool type update user value variable version
    write wrong
"""
