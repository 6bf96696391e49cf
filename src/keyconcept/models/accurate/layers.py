"""The parts of a transformer, on NumPy. A matrix has a row for each output, as torch saves it."""

import numpy as np

from keyconcept.arrays import Arrays, Floats


def linear(weights: Arrays, name: str, given: Floats) -> Floats:
    output = given @ weights[f"{name}.weight"].T
    output += weights[f"{name}.bias"]
    return output


def layer_norm(weights: Arrays, name: str, states: Floats, epsilon: float = 1e-5) -> Floats:
    centred = states - states.mean(axis=1, keepdims=True)
    centred /= np.sqrt(np.einsum("ij,ij->i", centred, centred) / centred.shape[1] + epsilon)[:, None]
    centred *= weights[f"{name}.weight"]
    centred += weights[f"{name}.bias"]
    return centred


def gelu(given: Floats) -> Floats:
    """By the approximation of Hendrycks and Gimpel (2016), since NumPy has no error function."""
    output = given * given
    output *= 0.044715 * 0.7978845608
    output += 0.7978845608
    output *= given
    np.tanh(output, out=output)
    output += 1
    output *= given
    output *= 0.5
    return output


def attention(query: Floats, key: Floats, value: Floats, heads: int, bias: Floats | None = None) -> Floats:
    """`bias` is head × query × key."""
    query, key, value = (each.reshape(len(each), heads, -1) for each in (query, key, value))
    # As head × key × query, since NumPy is faster at a softmax down the columns.
    scores = key.swapaxes(0, 1) @ np.ascontiguousarray(query.transpose(1, 2, 0) * query.shape[2] ** -0.5)
    if bias is not None:
        scores += bias.swapaxes(1, 2)
    scores -= scores.max(axis=1, keepdims=True)
    np.exp(scores, out=scores)
    attended = value.transpose(1, 2, 0) @ scores
    attended /= (np.ones(len(key), np.float32) @ scores)[:, None]
    return attended.reshape(-1, len(query)).T
