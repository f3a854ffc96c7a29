"""tu and vous, with their verbs, possessives and commands."""

from collections.abc import Callable
from typing import TypeAlias

import regex

from engine.translate.forms.source import Source
from engine.translate.forms.spelling import cased_like, inverse, table, with_ending

_IRREGULAR = table("""^êtes/^es ^avez/^as ^allez/^vas faites/fais ^dites/^dis ^pouvez/^peux
    ^voulez/^veux ^devez/^dois ^savez/^sais ^voyez/^vois ^croyez/^crois ^buvez/^bois venez/viens
    tenez/tiens prenez/prends mettez/mets connaissez/connais paraissez/parais ^partez/^pars
    ^sortez/^sors ^dormez/^dors ^sentez/^sens ^mentez/^mens ^servez/^sers ^courez/^cours
    ^vivez/^vis ^suivez/^suis ^lisez/^lis crivez/cris duisez/duis truisez/truis ^riez/^ris
    ^souriez/^souris ^taisez/^tais ^plaisez/^plais cevez/çois asseyez/assieds ^mourez/^meurs
    tendez/tends pondez/ponds ^perdez/^perds ^vendez/^vends ^rendez/^rends scendez/scends
    aignez/ains ^éteignez/^éteins joignez/joins ^battez/^bats ^soyez/^sois ^ayez/^aies
    ^puissiez/^puisses ^fassiez/^fasses ^sachiez/^saches
    ^disiez/^dises ^veniez/^viennes ^alliez/^ailles
    ^laissez/^laisses ^baissez/^baisses ^glissez/^glisses issez/is oubliez/oublies étudiez/étudies
    vérifiez/vérifies ^criez/^cries ^priez/^pries appréciez/apprécies inquiétez/inquiètes
    chetez/chètes appelez/appelles jetez/jettes levez/lèves menez/mènes férez/fères pérez/pères
    pétez/pètes oyez/oies ayez/aies uyez/uies ntrez/ntres vrez/vres ffrez/ffres ^tirez/^tires
    ^jurez/^jures ssurez/ssures dorez/dores gnorez/gnores parez/pares eurez/eures spirez/spires
    ésirez/ésires mangiez/mangeais""")
_TU = _IRREGULAR | table("rez/ras iez/ais ez/es")
_VOUS = inverse(_TU) | table("^suis/^suivez ^vas/^allez")
# Nothing marks a familiar command but its verb, so the commonest are listed.
_COMMANDING = """venez allez attendez restez faites dites écoutez regardez donnez prenez laissez
    aidez asseyez tenez apportez appelez ouvrez montrez racontez oubliez pensez essayez suivez
    demandez lisez écrivez parlez mangez buvez dormez mettez cliquez choisissez cherchez envoyez
    excusez dépêchez calmez arrêtez entrez sortez soyez taisez revenez fermez
    inquiétez bougez touchez"""

_CLITICS = r"(?:(?:ne|me|te|le|la|les|lui|leur|nous|vous|y|en) |[nmlt]['’])*"
_NOT_A_DATE = r"(?!(?<=\b(?:un|le|ce|de|du|[mts]on|[nv]otre|au|ai|a|as|avez) )rendez-vous)"
_PLURAL_VERB = rf"{_NOT_A_DATE}(?!(?:chez|assez|nez)\b)(?:\p{{L}}+ez|êtes|\p{{L}}*faites|dites)\b"
_CLAUSE_START = r"(?<=(?:^|[.!?,:;«]|\b(?:et|alors|puis|mais))\s*)"
# After a comma, a familiar command cannot be told from a verb whose subject came before it.
_COMMAND_START = r"(?:(?<=(?:^|[.!?:;«]|plaît,?|prie,)\s*)|\b(?=\p{L}+-(?:moi|toi|nous|les?|la)\b))"
_VOWEL = regex.compile(r"(?i)[aeiouyéèêâîôœ]|h(?!a[iu]|ont|ors)")
_FEMININE = regex.compile(
    r"(?!(?:père|frère|livre|verre|problème|rêve|monde|corps|ventre|groupe|compte|poste|rôle|titre"
    r"|téléphone|service|texte|code|site|style|type|modèle|maître|partenaire|souffle|sourire|siège"
    r"|collègue|collège|lycée|musée|côté|comité|thé|dîner|véhicule|portefeuille|portable|parapluie"
    r"|numéro|nombre|peuple|cadre|choix|commentaire|salaire|domicile|propre)$)"
    r"(?:\w+(?<!ag|ism|èm|amm)e|\w*(?:[stx]ion|aison|té|tié)|main|voix|sœur|soeur|peau|clé|fin|nuit"
    r"|mort|part|peur|couleur|douleur|valeur|chanson|leçon|façon|maman|photo|moto|foi|page|plage"
    r"|jambe|dent|faim|soif|réunion|boisson|télé|vidéo|radio)"
)
_STRESSING = r"(?:à|de|pour|avec|chez|sans|sur|en|par|que|comme|vers|contre|après|avant|et|entre)"

_Found: TypeAlias = regex.Match[str]
_Rule = tuple[str, str | Callable[[_Found], str]]


def familiar(text: str, _: Source) -> str:
    return _by_rules(text, _TO_FAMILIAR)


def polite(text: str, _: Source) -> str:
    return _by_rules(text, _TO_POLITE)


def _by_rules(text: str, rules: list[_Rule]) -> str:
    for pattern, new in rules:
        for found in reversed(list(regex.finditer(pattern, text, regex.I))):
            words = cased_like(found[0], found.expand(new) if isinstance(new, str) else new(found))
            text = text[: found.start()] + words + text[found.end() :]
    return text


def _singular(verb: str) -> str:
    return with_ending(verb.lower(), _TU) or verb


def _plural(verb: str) -> str:
    return with_ending(verb.lower(), _VOUS) or verb


def _command(verb: str) -> str:
    return regex.sub(r"(?<=e|^va)s$", "", _singular(verb))


def _is_asked(found: _Found) -> bool:
    return bool(regex.match(r"[^.!]*\?", found.string, pos=found.end()))


def _elided(word: str, found: _Found) -> str:
    """Such as "te " or "t'", by what follows the match."""
    return word[:-1] + "'" if _VOWEL.match(found.string, pos=found.end()) else word + " "


def _subject(found: _Found) -> str:
    clitics, verb = found[1], _singular(found[2])
    rest = clitics.partition("vous ")[2] + verb
    return "tu " + clitics.replace("vous ", "t'" if _VOWEL.match(rest) else "te ") + verb


def _inverted(found: _Found) -> str:
    return _singular(found[1]) + "-tu" if _is_asked(found) else _command(found[1]) + "-toi"


def _possessive(found: _Found) -> str:
    noun = found[2].lower()
    return "ta " if _FEMININE.fullmatch(noun) and not _VOWEL.match(found[1]) else "ton "


_COMMANDS = {_command(verb): verb for verb in _COMMANDING.split()}

_TO_FAMILIAR: list[_Rule] = [
    (r"\bveuillez ", lambda found: "merci " + _elided("de", found)),
    (rf"(?<!-|\bne )\b(?:vous|tu) ({_CLITICS})({_PLURAL_VERB})(?!-vous)", _subject),
    (rf"\b({_PLURAL_VERB})-(?:vous|tu)\b", _inverted),
    (rf"{_CLAUSE_START}({_CLITICS})({_PLURAL_VERB})", lambda found: found[1] + _command(found[2])),
    (rf"(?<=\b{_STRESSING} )vous\b(?! {_CLITICS}\p{{L}}+(?:er|ir|[dit]re)\b)", "toi"),
    (r"(?<!-)\bvous(?=-même|\s*(?:[,.!?]|$|aussi|qui))", "toi"),
    (r"(?<!-)\bvous ", lambda found: _elided("te", found)),
    (r"\bvotre (?=((?:(?:propre|jeune|autre|pauvre) )?(\p{L}+)))", _possessive),
    (r"\bva-y\b", "vas-y"),
    (r"\bvos\b", "tes"),
    (r"\bla vôtre\b", "la tienne"),
    (r"\bvôtre(s?)\b", r"tien\1"),
]
_TO_POLITE: list[_Rule] = [
    (r"(?<!\b(?:tu|ne) )\bt['’](es|as)\b", r"tu \1"),
    (r"\bvas-y\b", "allez-y"),
    (rf"(?<!-)\btu ((?:t['’])?{_CLITICS})(\p{{L}}+)", lambda m: f"vous {m[1]}{_plural(m[2])}"),
    (r"\b(\p{L}+)-tu\b", lambda found: _plural(found[1]) + "-vous"),
    (
        rf"{_COMMAND_START}((?:ne |n['’]){_CLITICS})?({'|'.join(_COMMANDS)})\b(?!-(?:je|t-))",
        lambda found: (
            found[0] if _is_asked(found) else (found[1] or "") + _COMMANDS[found[2].lower()]
        ),
    ),
    (r"\b(?:te|toi)\b", "vous"),
    (r"(?<!-)\bt['’]", "vous "),
    (r"(?<!\b(?:le|un|ce|du|[mts]on|[nv]otre) )\b(?:ton|ta)\b(?= )", "votre"),
    (r"\btes\b", "vos"),
    (r"(?<=\b(?:l[ea]s?|aux?|du|des) )tien(?:ne)?(s?)\b", r"vôtre\1"),
]
