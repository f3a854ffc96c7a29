import pytest
import torch
import transformers

from engine.correct.learned.reader import Reader
from engine.correct.learned.words import split
from engine.errors import UserError
from engine.models.checkpoint import load_checkpoint
from engine.models.text_encoder import load_encoder
from tests import encoders

SENTENCES = ["He doesn't like the well-known waitresses, does he?", "No.", "We left at 6:45."]


def log_probabilities(encoder, sentences):
    with torch.no_grad():
        states = encoder(sentences)[1]
        return (encoder.output(encoder.guesses(states)) + encoder.output_bias).log_softmax(-1)


def reference(folder, sentences):
    oracle = transformers.AutoModelForMaskedLM.from_pretrained(folder)
    with torch.no_grad():
        return torch.cat([oracle(torch.tensor([s])).logits[0] for s in sentences]).log_softmax(-1)


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta"])
def test_each_layout_agrees_with_transformers(kind, tmp_path):
    folder = encoders.tiny(tmp_path / kind, kind, SENTENCES)
    sentences = [[2, 7, 9, 8, 3], [2, 6, 3], [2, 10, 4, 11, 12, 13, 3]]
    ours = log_probabilities(load_encoder(folder), sentences)
    assert torch.allclose(ours, reference(folder, sentences), atol=1e-4)


def test_roberta_agrees_with_transformers_in_pieces_and_nearly_in_int8(roberta_folder):
    reader = Reader(roberta_folder)
    tokeniser = transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(roberta_folder / "tokenizer.json")
    )
    sentences = [[p for word in reader.sentence(split(text)) for p in word] for text in SENTENCES]
    assert sentences == tokeniser(SENTENCES).input_ids
    expected = reference(roberta_folder, sentences)
    exact = log_probabilities(load_encoder(roberta_folder), sentences)
    assert torch.allclose(exact, expected, atol=1e-2)

    gap = reader.gap(split("The keys are on the table."), 2, ["are", "is"], context=9)
    seen = [*gap.before, tokeniser.convert_tokens_to_ids("<mask>"), *gap.after]
    wanted = reference(roberta_folder, [seen])[len(gap.before), [o[0] for o in gap.options]]
    assert reader.fits([gap])[0] == pytest.approx(wanted.tolist(), abs=0.6)


def test_an_encoder_and_a_translator_are_not_taken_for_each_other(marian_folder, tmp_path):
    with pytest.raises(UserError, match="marian model; this needs BERT"):
        load_encoder(marian_folder)
    with pytest.raises(UserError, match="bert model; this needs Marian"):
        load_checkpoint(encoders.tiny(tmp_path / "bert", "bert", SENTENCES))
