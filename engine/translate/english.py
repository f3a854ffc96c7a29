"""English words that show where sentences end, for subtitles whose punctuation does not."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Words that leave a sentence unfinished.
UNFINISHED = _set("""a an the my your our their its and or but nor of to in on at for with from by
    into than as if because whose which who when where while i we they he she i'm i've i'll we're
    we've they're you're it's that's there's is are was were be been has have had will would can
    could should very every such about between not just like""")
# Those of them on which no sentence ends, however long the pause.
NEVER_LAST = _set("a an the my your our their its and or but nor than if because i'm we're very")
# Words that usually begin a sentence, and that seldom do.
OPENING = _set("""so but now well and i we he she they it's that's there's i'm i've i'll we're we've
    you're they're let's here's this there what why how thank yes no okay oh please""")
CONTINUING = _set("""of to that which who whose whom than with from by into for in on at as or about
    is are was were be been has have had will would can could because where up out""")
_ORDINARY = _set("""you it do did does then all these those one his her him me us them some any each
    both many most much more other another here today tomorrow yesterday tonight first next last
    finally also even only still yet again always never sometimes often usually maybe perhaps
    actually really basically anyway however instead otherwise although though unless until since
    after before once over under through during without whatever nobody nothing someone something
    somebody everyone everything everybody anyone anything people things hello hi hey welcome
    thanks sorry yeah ok right sure good great fine come go get give take make let look listen wait
    stop tell say see think try keep put turn open close leave stay sit hold help find use click
    press choose select remember imagine don't doesn't didn't isn't aren't wasn't weren't can't
    couldn't won't wouldn't shouldn't haven't hasn't he's she's what's who's where's how's we'll
    you'll they'll it'll you've they've we'd you'd he'd she'd they'd must might shall two three""")
# These are no names, so that with a capital they begin a sentence.
NO_NAMES = (UNFINISHED | OPENING | CONTINUING | _ORDINARY) - _set("i i'm i've i'll will")
# Before a colon these head a remark. They do not name a speaker.
HEADINGS = _set("""note warning caution tip hint example question answer step part chapter episode
    lesson rule number first second third finally next remember look listen again problem result
    danger attention important translation subtitles source update solution reason summary""")
