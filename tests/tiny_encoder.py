"""A BERT with random weights, small enough to make in a test, and an `accurate` model over it."""

import string

import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from keyconcept.models import catalog
from keyconcept.models.accurate.encoder import load_encoder
from keyconcept.models.accurate.model import AccurateModel
from keyconcept.models.accurate.network import NetworkShape
from keyconcept.models.accurate.ranker import Blend
from keyconcept.models.accurate.training.network import TrainableNetwork

SHAPE = NetworkShape(frozen_layers=1, rank=4, head_width=24, head_layers=1)


def save_encoder(folder, texts=(), *, width=24, layers=2, inner_width=48, seed=0):
    """Its pieces are the words of `texts`, and single characters."""
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    characters = [*string.ascii_lowercase, *string.digits]
    words = sorted({word for text in texts for word in text.lower().split() if word.isalpha()})
    pieces = dict.fromkeys([*special, *characters, *(f"##{each}" for each in characters), *string.punctuation, *words])
    tokenizer = Tokenizer(models.WordPiece({piece: row for row, piece in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    names = dict(zip(("pad_token", "unk_token", "cls_token", "sep_token", "mask_token"), special, strict=True))
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **names).save_pretrained(folder)
    torch.manual_seed(seed)
    sizes = {"hidden_size": width, "intermediate_size": inner_width, "num_hidden_layers": layers}
    config = transformers.BertConfig(vocab_size=len(pieces), num_attention_heads=2, initializer_range=0.2, **sizes)
    transformers.BertModel(config).save_pretrained(folder)
    return folder


def untrained_model(encoder_folder, most_windows=4):
    torch.manual_seed(0)
    network = TrainableNetwork(load_encoder(str(encoder_folder)), SHAPE).as_saved()
    return AccurateModel.over(catalog.load("fast"), network, Blend(0.6, 0.0, 0.4, 0.0), most_windows)
