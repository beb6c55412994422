"""The hashes of `solve`, computed by code that is not ours."""

import hashlib

from blake3 import blake3
from Crypto.Hash import keccak


def keccak256(message):
    return keccak.new(data=message, digest_bits=256).digest()


HASHES = {
    "sha256": lambda message: hashlib.sha256(message).digest(),
    "sha256d": lambda message: hashlib.sha256(hashlib.sha256(message).digest()).digest(),
    "sha1": lambda message: hashlib.sha1(message).digest(),
    "sha512": lambda message: hashlib.sha512(message).digest(),
    "md5": lambda message: hashlib.md5(message).digest(),
    "keccak256": keccak256,
    "sha3-256": lambda message: hashlib.sha3_256(message).digest(),
    "blake2b-256": lambda message: hashlib.blake2b(message, digest_size=32).digest(),
    "blake3": lambda message: blake3(message).digest(),
}
