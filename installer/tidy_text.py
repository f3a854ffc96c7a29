"""Which sentences are tidy enough to teach a corrector what is right.

A wrong line in the training text teaches a false alarm, and a dropped line costs little.
"""

import regex

_MARKS = str.maketrans({"’": "'", "‘": "'", "\u00ad": "", "\u200b": ""})
_WIDE = str.maketrans(",?!:;", "，？！：；")
_SHAPE = {
    "en": regex.compile(r"""[A-Z"][A-Za-zé\d ,.'?!:;%$"—-]*[\w%][.?!]"?"""),
    "de": regex.compile(r"[A-ZÄÖÜ][A-Za-zÄÖÜäöüßé\d ,.'?!:;%„“–-]*[\w%“][.?!]"),
    "zh": regex.compile(r"[\p{Han}A-Za-z\d][\p{Han}A-Za-z\d ，、：；“”《》·%]*[。？！]"),
}
_SLOPPY = r"\s[,.?!:;]|[,;:?!][\p{L},.]|\p{Ll}\.\p{L}|\.\.|--|\p{Ll}\p{Lu}|%\w|\$\p{L}|\s-\S"
_FAULT = {
    "en": regex.compile(
        rf"{_SLOPPY}|\b(\w+) \1\b|\bi\b|\b[aA] [aei]|\ban [bcdfgjklmnpqrstvwz]|\s'|in' "
        r"|(?i:\b(?:thee|thou|thy|thine|hath|doth|shalt|ye|yer|ya|nay|aye|tis|twas|ere|wi|o|ta|na"
        r"|sb|sth|etc|cant|wont|lets|ill be|its (?:a|an|the|not)|your welcome)\b)"
        r"|^(?:Yes|Yeah|No|Ok|OK|Okay|Great|Sure|Well|Hi|Hey|Hello|Alright|Perfect|Sorry|Thanks)"
        r" (?:I|you|your|it|we|that|what|how|can|let|the)\b"
    ),
    "de": regex.compile(
        rf"{_SLOPPY}|\b(\p{{L}}{{4,}}) \1\b|\b(?:jd[mns]?|etw|usw|bzw|z|B|d|Zuviel|zuviel)\b"
        # The courtly plural and the capitals of letters, which would blur case and agreement.
        r"|(?<=\w,? )(?:Euch|Euer|Eure\w?|Ihr(?! \p{Lu})|Du|Dich|Dir|Dein\w*)\b"
        r"|\b(?:[Dd]aß|[Mm]uß\w*|[Ll]äßt|[Ll]aßt?|wußte\w*|bißchen)\b|\s'|\p{L}[.?!] \p{Ll}"
        r"|\b(?:etwas|nichts) \p{Ll}+(?<!ander|d|all|welch|beid)es\b(?! \p{Lu})"
        r"|\b(?:dem|[mdsk]?einem|ihrem|unserem|diesem|im|zum|vom|beim) (?:\p{Ll}+ )?"
        r"\p{Ll}{3,}(?<!ein|ihr|dies|unser|jed)em \p{Lu}"
        # A request whose "Sie" is written small, and a clause without its comma.
        r"|(?:^|, |[Bb]itte )(?:[Kk]licken|[Nn]ehmen|[Ww]ählen|[Dd]rücken|[Bb]eachten) sie\b"
        r"|(?<=\w)(?<!\b(?i:und|oder|aber|als|so|ohne|auch|nur|selbst|denn|doch|außer|erst))"
        r" (?:dass|weil|ob|wenn|obwohl|bevor|nachdem|sobald|indem)\b"
    ),
    "zh": regex.compile(
        r"[，、：；]{2}|[，、：；][。？！]|的的|了了(?![解结])|[A-Za-z]+ [A-Za-z]+"
        r"|[吾汝矣]|著(?![名作])"
        r"|%[a-z]|(\p{Han}{2})\1(?=[的中里])|好象|[极大]大的[提鼓增改减降]|什幺|甚么|那幺|怎幺"
        # 的 before a complement, where 得 belongs.
        r"|[变做说跑走长写唱睡吃玩干来过弄搞打听看想活穿显觉记懂值]的"
        r"(?:很|太|真(?![相正实理])|非常|不错|更|越来越|如此|这么|那么|十分|好[。！，吗]|漂亮[。！])"
        # 的 after an adverb, where 地 belongs.
        r"|(?:慢慢|悄悄|静静|轻轻|偷偷|狠狠|紧紧|默默|渐渐|好好|不断|不停|迅速|仔细|小心|完全|彻底"
        r"|更好|很好|更快|很快|轻易|轻松|认真|努力|清楚|简单|成功|顺利|安全|正确|有效|快速|直接|耐心)"
        r"[的得](?=[走说看听做把将被向从在为去来想进使用处理完成解了知道告诉打开找到通过运行回离等])"
    ),
}
_WORD = regex.compile(r"\p{L}+(?:'\p{L}+)?")
_SMALL_WORD = regex.compile(r"(?<![\p{L}'-])\p{Ll}+(?:'\p{L}+)?(?![\p{L}'-])")
_HAN = regex.compile(r"\p{Han}")
_NOT_LETTERS = regex.compile(r"[\W_]+")


def normalised(text: str, language: str) -> str:
    text = " ".join(text.translate(_MARKS).split())
    if language == "zh":
        return regex.sub(r" (?![A-Za-z\d])|(?<![A-Za-z\d]) ", "", text.translate(_WIDE))
    if language == "de":
        return text.replace("»", "„").replace("«", "“")
    return regex.sub("[“”]", '"', text)


def fingerprint(line: str) -> str:
    """The same for lines that differ only in case, spaces and punctuation."""
    return _NOT_LETTERS.sub("", line).casefold()


def outline(line: str) -> str:
    """How a line begins, by which formulas that recur are recognised."""
    return line[:4] if _HAN.search(line) else " ".join(_WORD.findall(line.lower())[:3])


def is_tidy(line: str, language: str, words: set[str]) -> bool:
    """Whether `line` is one plain sentence of a subtitle's size, spelt as `words` has it."""
    if not _SHAPE[language].fullmatch(line) or _FAULT[language].search(line):
        return False
    if language == "zh":
        han = "".join(_HAN.findall(line))
        # GB 2312 holds the common Simplified characters and no others.
        is_simplified = han.encode("gb2312", "ignore").decode("gb2312") == han
        is_paired = line.count("“") == line.count("”")
        return 4 <= len(line) <= 45 and len(han) >= 0.7 * len(line) and is_simplified and is_paired
    count = len(line.split())
    small = _SMALL_WORD.findall(line)
    return (
        3 <= count <= 28
        and sum(map(line.count, '"„“')) % 2 == 0
        and len(small) >= count * (0.5 if language == "en" else 0.3)  # Else a title or a list.
        and all(word in words for word in small)
    )
