"""Why a draft may need a second look."""

EMPTY = "The model gave no translation, so the source was kept"
LOOPING = "The translation repeated itself"
UNTRANSLATED = "The translation looks like the source"
TOO_SHORT = "The translation may leave something out"
TOO_LONG = "The translation is much longer than the source"
MISPLACED = "A link, name or symbol was put back by position"
NUMBERS = "The numbers differ from the source's"
ALONE = "Translated apart from the rest of its sentence"
UNSURE = "The model was unsure of this translation"

ALL = (EMPTY, LOOPING, UNTRANSLATED, TOO_SHORT, TOO_LONG, MISPLACED, NUMBERS, ALONE, UNSURE)
