"""Text to token ids and back, for one model and one direction."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from engine import languages
from engine.errors import UserError
from engine.models import catalogue
from engine.models.layout import TOKENISER_FILES, TRANSLATORS, read_config, read_json
from engine.models.search import Marks

SPACE = "▁"
_NOTHING = "\U0010fff0"
# Any word is capitalised at the start of a sentence or in a heading.
_CAPITAL_ODDS = 1.0
_CONTROL = re.compile(r"</?s>|<pad>|<unk>|>>.+<<")


class Pieces:
    """One side's SentencePiece model, with the ids that the network knows its pieces by."""

    def __init__(self, model: Path, ids: Path | None) -> None:
        try:
            # From bytes, because the library cannot open every path on Windows.
            self.splitter = SentencePieceProcessor(model_proto=model.read_bytes())
        except RuntimeError as error:
            raise UserError(f"{model}: is not a SentencePiece model") from error
        if ids:
            self.ids: dict[str, int] = read_json(ids)
        else:
            pieces = self.splitter.id_to_piece(list(range(len(self.splitter))))
            self.ids = {piece: id for id, piece in enumerate(pieces)}
        self.pieces = {id: piece for piece, id in self.ids.items()}
        self.unknown = self.ids["<unk>"]
        self.knows = cache(lambda character: self.unknown not in self.encode(character))

    def split(self, text: str) -> list[str]:
        return self.splitter.encode(text, out_type=str)

    def surfaces(self, text: str) -> list[str]:
        """What each token of `text` stands for, the unknown ones too."""
        return [piece.replace(SPACE, " ") for piece in self.split(text)]

    def encode(self, text: str) -> list[int]:
        return [self.ids.get(piece, self.unknown) for piece in self.split(text)]

    def encode_joined(self, text: str) -> list[int]:
        """As it is written straight after a bracket, or in Chinese."""
        # A character that no vocabulary has takes the space that would be put in front.
        pieces = (piece.replace(_NOTHING, "") for piece in self.split(_NOTHING + text)[1:])
        return [self.ids.get(piece, self.unknown) for piece in pieces if piece]

    def commonest_first(self) -> list[int]:
        ranked = sorted(range(len(self.splitter)), key=self.splitter.get_score, reverse=True)
        pieces = self.splitter.id_to_piece(ranked)
        return [self.ids[p] for p in pieces if p in self.ids and not _CONTROL.fullmatch(p)]

    def usual_case(self, word: str) -> str:
        """The spelling that the vocabulary finds likeliest, with the benefit of doubt to `word`."""

        def likelihood(form: str) -> float:
            return sum(map(self.splitter.get_score, self.splitter.encode(form)))

        other = max((word.capitalize(), word.upper()), key=likelihood)
        return other if likelihood(other) > likelihood(word) + _CAPITAL_ODDS else word

    def spell(self, tokens: Iterable[int]) -> str:
        """With a space in front where the first token begins a word."""
        return "".join(self.pieces[token] for token in tokens).replace(SPACE, " ")


class Vocabulary:
    def __init__(self, folder: Path, source: str, target: str) -> None:
        config = read_config(folder, TRANSLATORS)
        kind = config["model_type"]
        files = [folder / name for name in TOKENISER_FILES[kind]]
        # The words that tell the model its task; they go before every source.
        self.task = ""
        self._lead: list[int] = []
        opening = [config.get("decoder_start_token_id", 0)]
        if kind == "t5":
            self.source = self.target = Pieces(files[0], None)
            names = (languages.name(code).split(" (")[0] for code in (source, target))
            self.task = "translate {} to {}: ".format(*names)
            self._lead = self.source.encode(self.task)
        elif kind == "marian":
            separate = folder / "target_vocab.json"
            self.source = Pieces(files[0], files[2])
            self.target = Pieces(files[1], separate if separate.is_file() else files[2])
            self.task = self._marian_task(folder, target)
            self._lead = [self.source.ids[self.task]] if self.task else []
        else:
            self.source = self.target = Pieces(*files)
            self._lead = [self._m2m_language(folder, source)]
            opening.append(self._m2m_language(folder, target))
        end = config["eos_token_id"]
        size = config.get("decoder_vocab_size") or config["vocab_size"]
        spelt = self.target.pieces
        never = [id for id in range(size) if id not in spelt or _CONTROL.fullmatch(spelt[id])]
        self.marks = Marks(tuple(opening), end, tuple(id for id in never if id != end))

    def read(self, text: str) -> list[int]:
        """What the encoder is given for a sentence."""
        return [*self._lead, *self.source.encode(text), self.marks.end]

    def _marian_task(self, folder: Path, target: str) -> str:
        offered = [piece for piece in self.source.ids if piece.startswith(">>") and "<<" in piece]
        wanted = [f">>{tag}<<" for tag in catalogue.marian_tags(target)]
        wanted += [piece for piece in offered if languages.recognise(piece[2:-2]) == target]
        task = next((piece for piece in wanted if piece in offered), "")
        if not task and len(offered) > 1:
            raise UserError(f"{folder}: does not translate into {languages.name(target)}")
        return task

    def _m2m_language(self, folder: Path, language: str) -> int:
        codes = catalogue.m2m_languages()
        if (code := languages.base(language)) not in codes:
            raise UserError(f"{folder}: does not know {languages.name(language)}")
        return len(self.source.ids) + codes.index(code)
