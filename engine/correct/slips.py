"""How unlikely it is that somebody who means one word writes another."""

import unicodedata
from functools import lru_cache

_MARK = 0.3  # An accent or an apostrophe.
_DOUBLING = 0.5
_SWAP = 0.7
_SILENT = 0.7  # The h of "Rhythmus" or "nämlich", and the e of "wieder".
_LIKE_SOUND = 1.0
_OMISSION = 1.0
_ADDITION = 1.4
_NEXT_KEY = 1.5
_ANY_LETTER = 2.0
# People seldom get the first letter wrong.
_FIRST_LETTER = 0.6

_SOUNDS = ("aeiouy", "ckq", "csz", "dt", "bp", "fv", "vw", "gk", "gj", "mn", "аоеиыяэ", "ιηυ", "οω")
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (x + y / 2, y) for y, row in enumerate(_KEY_ROWS) for x, key in enumerate(row)}
_UMLAUTS = {"ä": "ae", "ö": "oe", "ü": "ue"}


def cost(written: str, meant: str) -> float:
    """An edit distance in which the slips that people do make are cheap. Both are in lower case."""
    rows = [[0.0]]
    for j in range(len(meant)):
        rows[0].append(rows[0][j] + _odd_letter(meant, j, _OMISSION))
    for i, letter in enumerate(written):
        added = _odd_letter(written, i, _ADDITION)
        row = [rows[i][0] + added]
        for j, wanted in enumerate(meant):
            ways = [
                rows[i][j] + _exchange(letter, wanted, i == 0),
                rows[i][j + 1] + added,
                row[j] + _odd_letter(meant, j, _OMISSION),
            ]
            if i and j and (written[i - 1], letter) == (wanted, meant[j - 1]):
                ways.append(rows[i - 1][j - 1] + _SWAP)
            if i and written[i - 1 : i + 1] == _UMLAUTS.get(wanted):
                ways.append(rows[i - 1][j] + _MARK)
            if j and letter == "f" and meant[j - 1 : j + 1] == "ph":
                ways.append(rows[i][j - 1] + _SILENT)
            row.append(min(ways))
        rows.append(row)
    return rows[-1][-1]


def _odd_letter(word: str, index: int, usual: float) -> float:
    if word[index] == "'":
        return _MARK
    if index == 0:
        return usual + _FIRST_LETTER
    before, letter = word[index - 1], word[index]
    if letter == before:
        return _DOUBLING
    is_silent = (letter == "h" and before in "aeouäöürw") or before + letter == "ie"
    return _SILENT if is_silent else usual


@lru_cache(maxsize=8192)
def _exchange(written: str, meant: str, is_first: bool) -> float:
    if written == meant:
        return 0.0
    a, b = (unicodedata.normalize("NFD", letter)[0] for letter in (written, meant))
    if a == b:
        return _MARK
    if any(a in sound and b in sound for sound in _SOUNDS):
        price = _LIKE_SOUND
    elif a in _KEYS and b in _KEYS:
        (ax, ay), (bx, by) = _KEYS[a], _KEYS[b]
        price = _NEXT_KEY if abs(ax - bx) <= 1 and abs(ay - by) <= 1 else _ANY_LETTER
    else:
        price = _ANY_LETTER
    return price + _FIRST_LETTER * is_first
