"""A corrector's trained part, and its file."""

import hashlib
import json
import lzma
from dataclasses import asdict, dataclass
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from engine.atomic import write_atomically
from engine.correct.learned.lexicon import Lexicon
from engine.correct.learned.output import Patterns
from engine.correct.learned.stored import Label, Settings
from engine.correct.learned.words import KINDS
from engine.errors import UserError

_MOST_LEXICON_BYTES = 50_000_000


@dataclass(frozen=True, slots=True)
class Trained:
    # The adapters, and the layers above the encoder.
    tagger: dict[str, Tensor]
    patterns: Patterns
    # What each piece of evidence adds to an edit's score.
    weights: Tensor  # (kinds, evidence)
    lexicon: Lexicon

    def scores(self, kinds: Tensor, evidence: Tensor, priors: Tensor) -> Tensor:
        """For each row, how strongly an edit is to be believed."""
        favoured = torch.tensor([self.lexicon.favoured.get(kind, 0.0) for kind in KINDS])
        favour = favoured[kinds] * priors.clamp(max=0).exp()
        return (self.weights[kinds] * evidence).sum(-1) + priors + favour

    def save(self, path: Path, encoder: str, settings: Settings) -> None:
        lexicon = lzma.compress(json.dumps(asdict(self.lexicon), ensure_ascii=False).encode())
        tensors = {f"tagger.{name}": _small(value) for name, value in self.tagger.items()} | {
            "keys": _small(self.patterns.keys),
            "counts": self.patterns.counts.bfloat16(),
            "weights": self.weights,
            "lexicon": torch.frombuffer(bytearray(lexicon), dtype=torch.uint8),
        }
        identity = hashlib.sha256(tensors["keys"].numpy().tobytes()).hexdigest()[:16]
        label = Label(encoder, identity, settings)
        write_atomically(path, safetensors.torch.save(tensors, label.as_metadata()))

    @classmethod
    def load(cls, path: Path) -> "Trained":
        try:
            tensors = safetensors.torch.load(path.read_bytes())
            packed = tensors.pop("lexicon").numpy().tobytes()
            lexicon = json.loads(lzma.LZMADecompressor().decompress(packed, _MOST_LEXICON_BYTES))
            patterns = Patterns(tensors.pop("keys").float(), tensors.pop("counts").float())
            weights = tensors.pop("weights")
            tagger = {name.removeprefix("tagger."): value for name, value in tensors.items()}
            return cls(tagger, patterns, weights, Lexicon(**lexicon))
        except (safetensors.SafetensorError, lzma.LZMAError, KeyError, TypeError, ValueError) as e:
            raise UserError(f"{path}: is damaged, or is not a corrector") from e


def _small(value: Tensor) -> Tensor:
    return value.half() if value.dim() == 2 else value
