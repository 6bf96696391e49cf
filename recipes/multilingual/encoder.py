"""What the multilingual model takes from a pretrained encoder: its pieces, and two vectors for each."""

import json
from dataclasses import dataclass

import numpy as np
import torch

from keyconcept.arrays import Floats
from keyconcept.progress import track

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_PIECES_A_PASS = 512


@dataclass(frozen=True)
class EncoderPieces:
    names: list[str]
    log_probabilities: Floats
    inputs: Floats  # the embeddings, which tell how a piece is used
    outputs: Floats  # the encoding of the piece alone, which is alike for words of one meaning in any language


def encoder_pieces(encoder: str = ENCODER) -> EncoderPieces:
    from transformers import AutoModel, AutoTokenizer

    tokenizer, network = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder).eval()
    names, scores = zip(*json.loads(tokenizer.backend_tokenizer.to_str())["model"]["vocab"], strict=True)
    framed = torch.tensor([[tokenizer.cls_token_id, number, tokenizer.sep_token_id] for number in range(len(names))])
    with torch.inference_mode():
        parts = track(framed.split(_PIECES_A_PASS), "Encoding the pieces")
        outputs = torch.cat([network(input_ids=part).last_hidden_state.mean(dim=1) for part in parts])
    inputs = network.get_input_embeddings().weight.detach()[: len(names)]
    return EncoderPieces(list(names), np.array(scores, np.float32), inputs.numpy(), outputs.numpy())
