"""du and Sie, with their verbs, possessives and commands."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import regex

from engine.translate.forms.source import Source
from engine.translate.forms.spelling import inverse, table, with_ending

# The endings of verbs that change their vowel: "geben" stands for "vergeben" too.
_STRONG = table("""geben/gibst nehmen/nimmst sehen/siehst lesen/liest sprechen/sprichst ^essen/^isst
    fressen/frisst messen/misst gessen/gisst helfen/hilfst treffen/triffst werfen/wirfst
    sterben/stirbst werben/wirbst brechen/brichst stechen/stichst treten/trittst stehlen/stiehlst
    fehlen/fehlst pfehlen/pfiehlst befehlen/befiehlst gelten/giltst fahren/fährst schlafen/schläfst
    tragen/trägst schlagen/schlägst lassen/lässt halten/hältst ^schalten/^schaltest laufen/läufst
    fallen/fällst fangen/fängst waschen/wäschst wachsen/wächst ^raten/^rätst verraten/verrätst
    laden/lädst graben/gräbst stoßen/stößt""")
# These have no command, but for "sein" and "haben".
_AUXILIARY = table("""^sind/^bist ^haben/^hast ^werden/^wirst ^können/^kannst ^müssen/^musst
    ^dürfen/^darfst ^sollen/^sollst ^wollen/^willst ^mögen/^magst ^wissen/^weißt ^würden/^würdest
    ^könnten/^könntest ^möchten/^möchtest ^hätten/^hättest ^wären/^wärst ^waren/^warst
    ^sollten/^solltest""")
_DU = _STRONG | _AUXILIARY | table("^tun/^tust vorhaben/vorhast")
_SIE = inverse(_DU) | table("""reist/reisen weist/weisen löst/lösen ^liest/^lesen ^niest/^niesen
    ^rast/^rasen grinst/grinsen bremst/bremsen ierst/ieren hörst/hören ^leerst/^leeren
    schwerst/schweren spielst/spielen zielst/zielen erst/ern elst/eln est/en sst/ssen ßt/ßen
    zt/zen xt/xen st/en""")
_IRREGULAR_COMMANDS = table("seien/sei haben/hab tun/tu")
# Nothing marks a familiar command but its verb, so the commonest are listed.
_COMMANDING = """kommen gehen warten bleiben machen sagen hören sehen schauen geben nehmen lassen
    helfen setzen halten bringen holen rufen öffnen schließen zeigen erzählen vergessen denken
    glauben versuchen passen folgen fragen lesen schreiben sprechen essen trinken schlafen fahren
    laufen stehen legen stellen ziehen drücken klicken wählen suchen finden schicken entschuldigen
    beeilen beruhigen fangen werfen tun seien haben verzeihen erklären benutzen drehen"""
# These stand before "dich" with no subject of their own, or with "ich" left out.
_NO_COMMANDS = ("ohne", "wie", "die", "sie", "gerade", "liebe", "vermisse", "grüße", "sehe")

_BETWEEN_CLAUSES = regex.compile(r"[,;:.!?…–—]|\b(?:[Uu]nd|[Oo]der|[Aa]ber(?= [Sd])|sondern)\b|$")
_SENTENCE_GOES_ON = regex.compile(r"[\p{L}\d,;][^.!?:…„“\"\p{L}\d]*$")
_WORD = regex.compile(r"\p{L}+")
_PLURAL = regex.compile(r"\w{2,}e[rl]?n|sind|tun")
_SECOND_PERSON = regex.compile(r"\w{2,}(?:st|[ßzx]t)")
_ONLY_DU = regex.compile(r"(?:[^aeiouäöüs](?<!wäch)st|est|bist|hast|musst)$")
_NO_VERBS = frozenset(
    """selbst erst zuerst zuallererst
    vorerst fast sonst umsonst meist zumeist jetzt zuletzt längst fest ernst
    zunächst demnächst zumindest höchst äußerst möglichst einst bewusst gewusst verletzt
    besetzt zutiefst denen deren dessen wegen deswegen gegen dagegen neben morgen gestern oben unten
    selten zusammen draußen drinnen eben gern sofern""".split()  # noqa: SIM905
)
_OTHER_SUBJECT = regex.compile(r"ich|wir|er|man|jemand|niemand")
_SINGULAR = regex.compile(r"ist|hat|wird|kann|muss|will|soll|darf|mag|war|hatte|\w+[nrl][dt]e")
_PREPOSITION = regex.compile(r"für|an|auf|über|um|ohne|gegen|durch|in|unter|hinter|vor|neben")
_SUBORDINATING = regex.compile(
    r"dass|daß|ob|obwohl|weil|als|bevor|ehe|bis|da|damit|falls|seit|seitdem|nachdem|indem|so(?:bald"
    r"|lange|fern|weit)|während|w(?:enn|as|er|en|em|ie|ieso|ann|arum|eshalb|o\w*(?<!n)|ohin|elche\w?)"
    r"|der|die|das|den|dem|denen"
)
_LEAD_IN = regex.compile(r"bitte|also|jetzt|nun|dann")
_OBJECT = regex.compile(r"\p{Lu}.*|d(?:as|ie|en|ies\w*)|[kmsd]?ein(?:e|en)?|etwas|nichts|was|es")


@dataclass(slots=True)
class _Clause:
    # Its words, which may be changed, and where each stands in the text.
    words: list[str]
    spans: list[tuple[int, int]]
    opens_sentence: bool
    # It follows "und" or the like with no comma, and may share the subject of the one before.
    is_coordinated: bool
    is_question: bool

    def lower(self, index: int) -> str:
        return self.words[index].lower() if 0 <= index < len(self.words) else ""

    def put(self, index: int, word: str) -> None:
        has_capital = index == 0 and self.opens_sentence and self.words[0][:1].isupper()
        self.words[index] = word.capitalize() if has_capital else word

    def may_be_verb(self, index: int, shape: regex.Pattern[str]) -> bool:
        word = self.lower(index)
        is_noun = (
            word and self.words[index][0].isupper() and not (self.opens_sentence and not index)
        )
        return not is_noun and word not in _NO_VERBS and bool(shape.fullmatch(word))

    def du_verbs(self) -> list[int]:
        """Participles such as "benutzt" look the same, and come with an auxiliary."""
        found = [i for i in range(len(self.words)) if self.may_be_verb(i, _SECOND_PERSON)]
        return [i for i in found if f"^{self.lower(i)}" in _AUXILIARY.values()] or found[:1]

    def has_du_verb_beside(self, index: int) -> bool:
        """Beyond doubt: "lässt" and "sitzt" are also the third person."""
        return any(abs(i - index) == 1 and _ONLY_DU.search(self.lower(i)) for i in self.du_verbs())

    @property
    def has_other_subject(self) -> bool:
        return any(_OTHER_SUBJECT.fullmatch(word.lower()) for word in self.words)

    @property
    def first(self) -> int:
        """Where a command's verb would stand."""
        return next((i for i in range(len(self.words)) if not _LEAD_IN.fullmatch(self.lower(i))), 0)


def familiar(text: str, source: Source) -> str:
    # "Sie" is said once for each "you", and once more for each command.
    commands = len(regex.findall(r"\b(?:Sie|Ihnen)\b", text)) - source.yous
    mood: Callable[[str], str] | None = None
    clauses = list(_clauses(text))
    for clause in clauses:
        inherited, mood = mood if clause.is_coordinated else None, None
        for index, word in enumerate(clause.words):
            is_first = index == 0 and clause.opens_sentence
            if word == "Ihnen" and (source.yous or not is_first):
                clause.put(index, "dir")
            elif found := regex.fullmatch(r"Ihr(e[mnrs]?|erseits|etwegen)?", word):
                if source.your_leads or not is_first:
                    clause.put(index, f"dein{found[1] or ''}")
            elif word in ("du", "Du") or (word == "Sie" and (source.you_leads or not is_first)):
                mood = _address(clause, index, source, commands > 0) or mood
        is_free = not (mood or clause.has_other_subject or "sie" in clause.words)
        if inherited and is_free and clause.may_be_verb(0, _PLURAL):
            clause.put(0, (mood := inherited)(clause.lower(0)))
        if mood and "sich" in clause.words:
            at = clause.words.index("sich")
            has_object = any(map(_OBJECT.fullmatch, clause.words[at + 1 : at + 2]))
            clause.put(at, "dir" if has_object else "dich")
    return _written(text, clauses)


def polite(text: str, _: Source) -> str:
    clauses, is_addressed = list(_clauses(text)), False
    for clause in clauses:
        words, first = [word.lower() for word in clause.words], clause.first
        goes_on = is_addressed and clause.is_coordinated and not clause.has_other_subject
        # A model that was steered only half the way writes "Kannst Sie".
        is_mixed = any(
            map(clause.has_du_verb_beside, (i for i, w in enumerate(clause.words) if w == "Sie"))
        )
        is_addressed = "du" in words or goes_on or is_mixed
        if is_addressed and clause.du_verbs():
            for index in clause.du_verbs():
                clause.put(index, with_ending(words[index], _SIE) or words[index])
        elif "du" not in words and _is_command(clause, first, is_addressed):
            clause.put(first, _COMMANDS.get(words[first], words[first] + "n"))
            clause.words[first] += " Sie"
            is_addressed = True
        for index, word in enumerate(words):
            if word in ("dich", "dir") and is_addressed:
                clause.put(index, "sich")
            elif word in ("du", "dich", "dir"):
                clause.words[index] = "Ihnen" if word == "dir" else "Sie"
            elif found := regex.fullmatch(r"dein(e[mnrs]?|s|erseits|etwegen)?", word):
                clause.words[index] = "Ihr" + {None: "", "s": "es"}.get(found[1], found[1])
    return _written(text, clauses)


def _address(
    clause: _Clause, index: int, source: Source, has_commands: bool
) -> Callable[[str], str] | None:
    """Make this "Sie", or a "du" with the wrong verb, familiar. Returns how its verb was made."""
    is_du = clause.lower(index) == "du"
    if is_du and clause.du_verbs():
        return _statement
    if clause.has_du_verb_beside(index):
        clause.put(index, "du")
        return _statement
    verb = _verb_of(clause, index)
    if verb is None:
        if not is_du and (index or not clause.opens_sentence):
            clause.put(index, "dich")
        return None
    word = clause.lower(verb)
    leads = verb == clause.first == index - 1 and not clause.is_question
    is_bare = clause.opens_sentence and clause.lower(verb - 1) in ("", "bitte")
    may_command = f"^{word}" not in _AUXILIARY or (word == "haben" and not source.yous)
    mood = _command if leads and may_command and (has_commands or is_bare) else _statement
    clause.put(verb, mood(word))
    if not is_du or mood is _command:
        clause.put(index, "du" if mood is _statement else "")
    return mood


def _verb_of(clause: _Clause, index: int) -> int | None:
    """The verb whose subject this pronoun is; None for an object."""
    words, before = [word.lower() for word in clause.words], clause.lower(index - 1)
    they_lead = index > 0 and clause.words[0] == "Sie"
    if _PREPOSITION.fullmatch(before) or clause.has_other_subject or they_lead:
        return None
    if index == 0:
        verb = 1
    elif not _SUBORDINATING.fullmatch(before) and clause.may_be_verb(index - 1, _PLURAL):
        verb = index - 1
    elif any(map(_SUBORDINATING.fullmatch, (before, words[0]))):
        is_main = clause.opens_sentence and index > 1 and words[1].endswith("t")
        if any(map(_SINGULAR.fullmatch, words)) or (is_main and clause.is_question):
            return None
        verb = len(words) - 1
    else:
        return None
    return verb if clause.may_be_verb(verb, _PLURAL) else None


def _statement(verb: str) -> str:
    """The form for "du", from that for "Sie"."""
    if irregular := with_ending(verb, _DU):
        return irregular
    stem = _stem(verb)
    return stem + ("est" if _needs_e(stem) else "t" if stem[-1] in "sßzx" else "st")


def _command(verb: str) -> str:
    if verb in _IRREGULAR_COMMANDS:
        return _IRREGULAR_COMMANDS[verb]
    stem, strong = _stem(verb), with_ending(verb, _STRONG)
    if strong and strong.count("i") > verb.count("i"):
        return strong.removesuffix("t" if stem.endswith("s") else "st")
    return stem + "e" * (_needs_e(stem) or verb.endswith(("igen", "ern", "eln")))


def _stem(verb: str) -> str:
    return verb.removesuffix("en" if verb.endswith("en") else "n")


def _needs_e(stem: str) -> bool:
    return bool(regex.search(r"(?:[dt]|(?:[^aeiouäöülrhmn]|ch)[mn])$", stem))


_COMMANDS = {_command(verb) + ending: verb for verb in _COMMANDING.split() for ending in ("", "e")}


def _is_command(clause: _Clause, index: int, follows_one: bool) -> bool:
    word, is_reflexive = clause.lower(index), clause.lower(index + 1) == "dich"
    is_verb = word in _COMMANDS or (
        is_reflexive and word.endswith("e") and word not in _NO_COMMANDS
    )
    is_verb &= clause.may_be_verb(index, _WORD)
    # "Glaube ich nicht" and "ich komme und hole dich" are none.
    subjects = {"ich", "Sie"}.intersection(clause.words[index + 1 : index + 2])
    is_free = follows_one or not clause.is_coordinated
    return is_verb and is_free and not subjects and not clause.is_question


def _clauses(text: str) -> Iterator[_Clause]:
    position = end = 0
    for found in _BETWEEN_CLAUSES.finditer(text):
        words, position = list(_WORD.finditer(text, position, found.start())), found.end()
        if words:
            start = words[0].start()
            opens = not _SENTENCE_GOES_ON.search(text[max(0, start - 12) : start])
            is_coordinated = end > 0 and text[end:start].strip() in ("und", "oder")
            is_question = bool(regex.match(r"[^.!?]*\?", text, pos=start))
            spans = [word.span() for word in words]
            yield _Clause([w[0] for w in words], spans, opens, is_coordinated, is_question)
            end = spans[-1][1]


def _written(text: str, clauses: list[_Clause]) -> str:
    for clause in reversed(clauses):
        for word, (start, end) in zip(clause.words[::-1], clause.spans[::-1], strict=True):
            text = text[: start - (not word)] + word + text[end:]
    return text
