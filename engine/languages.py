"""Language codes, names and scripts."""

import re
from pathlib import Path

from engine.errors import UserError

# Code, three-letter codes, English name, own name.
_TABLE = """
af afr|Afrikaans|Afrikaans
am amh|Amharic|አማርኛ
ar ara|Arabic|العربية
az aze|Azerbaijani|Azərbaycanca
be bel|Belarusian|Беларуская
bg bul|Bulgarian|Български
bn ben|Bengali|বাংলা
bs bos|Bosnian|Bosanski
ca cat|Catalan|Català
cs ces cze|Czech|Čeština
cy cym wel|Welsh|Cymraeg
da dan|Danish|Dansk
de deu ger|German|Deutsch
el ell gre|Greek|Ελληνικά
en eng|English|English
eo epo|Esperanto|Esperanto
es spa|Spanish|Español
et est|Estonian|Eesti
eu eus baq|Basque|Euskara
fa fas per|Persian|فارسی
fi fin|Finnish|Suomi
fr fra fre|French|Français
ga gle|Irish|Gaeilge
gl glg|Galician|Galego
gu guj|Gujarati|ગુજરાતી
he heb iw|Hebrew|עברית
hi hin|Hindi|हिन्दी
hr hrv|Croatian|Hrvatski
hu hun|Hungarian|Magyar
hy hye arm|Armenian|Հայերեն
id ind|Indonesian|Bahasa Indonesia
is isl ice|Icelandic|Íslenska
it ita|Italian|Italiano
ja jpn jp|Japanese|日本語
ka kat geo|Georgian|ქართული
kk kaz|Kazakh|Қазақша
km khm|Khmer|ខ្មែរ
kn kan|Kannada|ಕನ್ನಡ
ko kor|Korean|한국어
lo lao|Lao|ລາວ
lt lit|Lithuanian|Lietuvių
lv lav|Latvian|Latviešu
mk mkd mac|Macedonian|Македонски
ml mal|Malayalam|മലയാളം
mn mon|Mongolian|Монгол
mr mar|Marathi|मराठी
ms msa may|Malay|Bahasa Melayu
my mya bur|Burmese|မြန်မာ
ne nep|Nepali|नेपाली
nl nld dut|Dutch|Nederlands
no nor nb nob nn nno|Norwegian|Norsk
pa pan|Punjabi|ਪੰਜਾਬੀ
pl pol|Polish|Polski
ps pus|Pashto|پښتو
pt por|Portuguese|Português
ro ron rum|Romanian|Română
ru rus|Russian|Русский
si sin|Sinhala|සිංහල
sk slk slo|Slovak|Slovenčina
sl slv|Slovenian|Slovenščina
sq sqi alb|Albanian|Shqip
sr srp|Serbian|Српски
sv swe|Swedish|Svenska
sw swa|Swahili|Kiswahili
ta tam|Tamil|தமிழ்
te tel|Telugu|తెలుగు
th tha|Thai|ไทย
tl tgl fil|Tagalog|Tagalog
tr tur|Turkish|Türkçe
uk ukr|Ukrainian|Українська
ur urd|Urdu|اردو
uz uzb|Uzbek|Oʻzbekcha
vi vie|Vietnamese|Tiếng Việt
yi yid|Yiddish|ייִדיש
zh zho chi cmn chs sc chinese 中文 简体|Chinese (Simplified)|简体中文
zh-Hant cht tc big5 繁體 繁体|Chinese (Traditional)|繁體中文
"""
_ROWS = [(c.split(), en, own) for c, en, own in (r.split("|") for r in _TABLE.strip().split("\n"))]
_ALIASES = {a.casefold(): codes[0] for codes, en, own in _ROWS for a in (*codes, en, own)}

NAMES = {codes[0]: english for codes, english, _ in _ROWS}
OWN_NAMES = {codes[0]: own for codes, _, own in _ROWS}

# Their second three-letter code is ISO 639-2's bibliographic one.
_TWICE_CODED = {
    *("cs", "cy", "de", "el", "eu", "fa", "fr", "hy", "is"),
    *("ka", "mk", "ms", "my", "nl", "ro", "sk", "sq", "zh"),
}

_TAG = re.compile(r"([a-z]{2,3})((?:-[a-z0-9]{2,8})*)")
# What players and download sites put after the language in a file name.
_TRACK_KINDS = {"forced", "sdh", "cc", "default", "full"}


def recognise(code: str) -> str | None:
    """Our code for a tag or name (`en-US`, `ger`, `zh_TW`, `French`); None if it is unknown.

    Regions are dropped. Chinese is `zh` in simplified characters and `zh-Hant` in traditional.
    """
    text = code.strip().casefold().replace("_", "-")
    if text in _ALIASES:
        return _ALIASES[text]
    tag = _TAG.fullmatch(text)
    language = _ALIASES.get(tag[1]) if tag else None
    if tag and language == "zh":
        subtags = set(tag[2].split("-"))
        if "hans" not in subtags and subtags & {"hant", "tw", "hk", "mo"}:
            return "zh-Hant"
    return language


def normalise(code: str) -> str:
    """As `recognise`, but an unknown language is the user's mistake."""
    if language := recognise(code):
        return language
    raise UserError(f"unknown language {code!r}: use a code such as en, de, zh or zh-Hant")


def base(code: str) -> str:
    """The language without its script or region: `zh` for `zh-Hant`."""
    return (recognise(code) or code).split("-")[0]


def name(code: str) -> str:
    return NAMES.get(recognise(code) or code, code)


def three_letters(code: str, *, bibliographic: bool = False) -> str:
    """The ISO 639-2 code. Some languages have two: MP4 stores `deu`, and Matroska `ger`."""
    codes = next(codes for codes, _, _ in _ROWS if codes[0] == base(code))
    return codes[2] if bibliographic and codes[0] in _TWICE_CODED else codes[1]


def has_spaces(code: str) -> bool:
    """Whether the script puts spaces between words."""
    return base(code) not in {"zh", "ja", "th", "lo", "km", "my"}


def is_right_to_left(code: str) -> bool:
    return base(code) in {"ar", "fa", "he", "ps", "ur", "yi"}


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def split_file_name(path: Path) -> tuple[str, str | None]:
    """The title and the language in a name such as `film.zh-CN.srt` or `film.en.forced.srt`."""
    parts = path.stem.split(".")
    while len(parts) > 2 and parts[-1].casefold() in _TRACK_KINDS:
        parts.pop()
    # `film.en.hi.srt` is English for the hard of hearing; `film.hi.srt` is Hindi.
    if len(parts) > 2 and parts[-1].casefold() == "hi" and recognise(parts[-2]):
        parts.pop()
    last = parts[-1]
    # In `Let.It.Be.srt` the last part is a word of the title.
    is_word = len(last) <= 3 and last.istitle() and last not in ("En", "Eng", "Chs", "Cht")
    language = recognise(last) if len(parts) > 1 and not is_word else None
    return (".".join(parts[:-1]), language) if language else (path.stem, None)


def from_file_name(path: Path) -> str | None:
    return split_file_name(path)[1]
