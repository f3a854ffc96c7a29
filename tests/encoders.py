"""Small seeded text encoders, in the layouts that BERT and its kin are published in."""

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

SPECIAL = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]"]


def tiny(folder, kind, texts):
    splitter = pre_tokenizers.BertPreTokenizer()
    words = sorted({word for text in texts for word, _ in splitter.pre_tokenize_str(text)})
    ids = {word: number for number, word in enumerate([*SPECIAL, *words])}
    tokeniser = Tokenizer(models.WordPiece(ids, unk_token="[UNK]"))
    tokeniser.pre_tokenizer = splitter
    tokeniser.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=len(ids),
        hidden_size=64,
        num_hidden_layers=3,
        num_attention_heads=4,
        intermediate_size=96,
        initializer_range=0.1,
        pad_token_id=1,
    )
    torch.manual_seed(0)
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
    tokeniser.save(str(folder / "tokenizer.json"))
    return folder
