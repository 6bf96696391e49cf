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
    query, key, value = (each.reshape(len(each), heads, -1).swapaxes(0, 1) for each in (query, key, value))
    scores = (query * query.shape[2] ** -0.5) @ key.swapaxes(1, 2)
    if bias is not None:
        scores += bias
    scores -= scores.max(axis=2, keepdims=True)
    np.exp(scores, out=scores)
    attended = scores @ value
    attended /= scores.sum(axis=2, keepdims=True)
    return attended.swapaxes(0, 1).reshape(attended.shape[1], -1)
