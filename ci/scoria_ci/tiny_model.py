"""Writes a two-layer Llama model with seeded weights, as a GGUF file of 3 MB."""

import math
import random
import struct
from pathlib import Path

LAYERS, HEADS, KEY_HEADS, VOCABULARY = 2, 4, 2, 512
# Multiples of 256, the block of the K quantisations.
WIDTH, HIDDEN_WIDTH = 256, 512
# What training starts from. Each layer then adds about as much as the embedding holds.
DEVIATION = 0.02

GGUF_VERSION, ALIGNMENT = 3, 32
# GGUF's numbers for the types of metadata, of tensors and of tokens.
INT32, UINT32, FLOAT32, STRING, ARRAY = 5, 4, 6, 8, 9
TENSOR_F32, TENSOR_F16 = 0, 1
NORMAL_TOKEN, UNKNOWN_TOKEN, CONTROL_TOKEN, BYTE_TOKEN = 1, 2, 3, 6


def string(text: str) -> bytes:
    return struct.pack("<Q", len(text.encode())) + text.encode()


def array(kind: int, items: list[bytes]) -> bytes:
    return struct.pack("<IIQ", ARRAY, kind, len(items)) + b"".join(items)


def padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % ALIGNMENT)


def metadata() -> dict[str, bytes]:
    """Text becomes a token for each byte."""
    tokens = {"<unk>": UNKNOWN_TOKEN, "<s>": CONTROL_TOKEN, "</s>": CONTROL_TOKEN}
    tokens |= {f"<0x{byte:02X}>": BYTE_TOKEN for byte in range(256)}
    tokens |= {f"unused{index}": NORMAL_TOKEN for index in range(len(tokens), VOCABULARY)}
    counts = {
        "context_length": 256,
        "block_count": LAYERS,
        "embedding_length": WIDTH,
        "feed_forward_length": HIDDEN_WIDTH,
        "attention.head_count": HEADS,
        "attention.head_count_kv": KEY_HEADS,
    }
    return {
        "general.architecture": struct.pack("<I", STRING) + string("llama"),
        **{f"llama.{key}": struct.pack("<II", UINT32, count) for key, count in counts.items()},
        "llama.attention.layer_norm_rms_epsilon": struct.pack("<If", FLOAT32, 1e-5),
        "tokenizer.ggml.model": struct.pack("<I", STRING) + string("llama"),
        "tokenizer.ggml.tokens": array(STRING, [string(token) for token in tokens]),
        "tokenizer.ggml.token_type": array(INT32, [struct.pack("<i", t) for t in tokens.values()]),
    }


def shapes() -> dict[str, tuple[int, ...]]:
    """The length of a row comes first."""
    key_width = WIDTH // HEADS * KEY_HEADS
    layer = {
        "attn_norm": (WIDTH,),
        "attn_q": (WIDTH, WIDTH),
        "attn_k": (WIDTH, key_width),
        "attn_v": (WIDTH, key_width),
        "attn_output": (WIDTH, WIDTH),
        "ffn_norm": (WIDTH,),
        "ffn_gate": (WIDTH, HIDDEN_WIDTH),
        "ffn_up": (WIDTH, HIDDEN_WIDTH),
        "ffn_down": (HIDDEN_WIDTH, WIDTH),
    }
    return {
        "token_embd": (WIDTH, VOCABULARY),
        "output_norm": (WIDTH,),
        "output": (WIDTH, VOCABULARY),
        **{f"blk.{index}.{name}": layer[name] for index in range(LAYERS) for name in layer},
    }


def weights(shape: tuple[int, ...], rng: random.Random) -> tuple[int, bytes]:
    count = math.prod(shape)
    if len(shape) == 1:
        return TENSOR_F32, struct.pack(f"<{count}f", *(rng.uniform(0.8, 1.2) for _ in range(count)))
    values = (rng.gauss(0, DEVIATION) for _ in range(count))
    return TENSOR_F16, struct.pack(f"<{count}e", *values)


def write(file: Path) -> None:
    rng, entries, tensors = random.Random(0), metadata(), shapes()
    header = b"GGUF" + struct.pack("<IQQ", GGUF_VERSION, len(tensors), len(entries))
    header += b"".join(string(key) + value for key, value in entries.items())
    data = b""
    for name, shape in tensors.items():
        kind, values = weights(shape, rng)
        header += string(f"{name}.weight")
        header += struct.pack(f"<I{len(shape)}QIQ", len(shape), *shape, kind, len(data))
        data += padded(values)
    file.write_bytes(padded(header) + data)
