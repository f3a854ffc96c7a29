"""The words by which speakers say their own gender: "je suis prête", "ich bin Ärztin"."""

from dataclasses import dataclass

import regex

from engine.translate.forms.source import Source
from engine.translate.forms.spelling import inverse, table, with_ending


@dataclass(frozen=True, slots=True)
class Grammar:
    # Its groups named "word" are those that agree with the speaker.
    pattern: str
    # Masculine endings with their feminine ones. Only those that few other words have are listed.
    endings: dict[str, str]
    # Where nouns have capitals, only the source can tell a role from a name.
    needs_role: bool = False

    def respell(self, form: int, text: str, source: Source) -> str:
        if self.needs_role and not source.names_a_role:
            return text
        wanted, other = (inverse(self.endings), self.endings)[:: -1 if form else 1]
        for found in reversed(list(regex.finditer(self.pattern, text))):
            if not any(with_ending(found["word"], each) for each in (wanted, other)):
                continue  # An article changes only with its noun.
            for start, end in reversed(found.spans("word")):
                word = text[start:end]
                text = text[:start] + (with_ending(word, wanted) or word) + text[end:]
        return text


def _after(verbs: str, adverbs: str, and_: str, not_: str = "(?!)") -> str:
    word = rf"(?:(?:{adverbs}) )*+(?!(?:{not_})\b)(?P<word>\p{{Ll}}+)\b(?![-'’])"
    return rf"\b(?i:{verbs}) {word}(?: {and_} {word}(?=\s*(?:[,.!?]|$)))?"


GRAMMARS = {
    "fr": Grammar(
        _after(
            r"je (?:ne )?(?:suis|serais?|sois|me sens)|(?:j|je n)['’](?:étais|ai été|en suis)"
            "|suis-je",
            r"pas|plus|jamais|très|si|trop|bien|un peu|assez|aussi|déjà|encore|toujours|enfin|donc"
            r"|tout à fait|toute?|\p{L}+ment|(?P<word>devenue?)(?= )",
            "et",
            "ici|ainsi|celui|lui|qui|parmi|au|du|peu|devant|avant|pourtant|maintenant|souvent"
            "|depuis|deux|mieux|hier|à|partie de",
        ),
        table("""é/ée eux/euse if/ive ier/ière ger/gère ien/ienne ant/ante ent/ente ait/aite
            pris/prise ^assis/^assise ais/aise ois/oise ain/aine i/ie u/ue ort/orte and/ande it/ite
            ^prêt/^prête ^sûr/^sûre ^seul/^seule ^beau/^belle ^vieux/^vieille ^nouveau/^nouvelle
            ^fou/^folle ^gentil/^gentille ^bon/^bonne ^nul/^nulle ^inquiet/^inquiète ^fier/^fière
            ^jaloux/^jalouse ^confus/^confuse ^idiot/^idiote ^ouvert/^ouverte ^avocat/^avocate
            cteur/ctrice ^docteur/^docteure ^chanteur/^chanteuse ^danseur/^danseuse el/elle"""),
    ),
    "de": Grammar(
        r"\b(?:[Ii]ch (?:bin|war)|(?:bin|war) ich) (?:(?:auch|nur|jetzt|hier|nicht|doch) )*"
        r"(?:(?P<word>[kds]?eine?|[Ii]hre?|der|die) )?(?!\p{L}*(?i:mutter|vater|bruder|schwester"
        r"|tochter|opfer|monster|fehler|nummer)\b)(?P<word>\p{Lu}\p{Ll}+)\b(?!-)",
        table("""^ein/^eine ^kein/^keine ^dein/^deine ^sein/^seine ^Ihr/^Ihre ^ihr/^ihre ^der/^die
            er/erin ist/istin ent/entin ant/antin or/orin eur/eurin at/atin ekt/ektin ot/otin
            Arzt/Ärztin arzt/ärztin Koch/Köchin nwalt/nwältin reund/reundin Chef/Chefin
            Kollege/Kollegin oge/ogin Nachbar/Nachbarin Kunde/Kundin"""),
        needs_role=True,
    ),
    "es": Grammar(
        _after("estoy|soy|estuve|me siento", r"muy|tan|un poco|demasiado|\p{L}+mente", "y", "nada"),
        table("""ado/ada ido/ida oso/osa ero/era ^seguro/^segura
            ^listo/^lista ^solo/^sola ^contento/^contenta ^enfermo/^enferma
            ^nuevo/^nueva ^loco/^loca echo/echa ano/ana ^vivo/^viva"""),
    ),
    "it": Grammar(
        _after(
            "sono|ero|sarò|mi sento",
            r"molto|così|troppo|già|(?P<word>stat[oa])(?= )|\p{L}+mente",
            "e",
        ),
        table("""ato/ata ito/ita uto/uta oso/osa ano/ana ^stanco/^stanca ^pronto/^pronta
            ^sicuro/^sicura ^contento/^contenta ^nuovo/^nuova ^pazzo/^pazza ^vivo/^viva"""),
    ),
}
