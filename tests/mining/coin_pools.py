"""Test pools and nodes for the ProgPoW coins, Ergo and Iron Fish, with none of our code."""

import hashlib
import http.server
import json
import struct

import meowpow
from pools import EthProxyPool, KawpowPool, Pool, RavencoinChain, seed_of, serve_http, sha256d


def keccak_f800(words):
    """Returns the first eight words of the permutation, as bytes."""

    def rotate(x, bits):
        return (x << bits % 32 | x >> 32 - bits % 32) & 0xFFFFFFFF

    a, shifter = [*words, *[0] * (25 - len(words))], 1
    for _ in range(22):
        parity = [a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20] for x in range(5)]
        a = [a[i] ^ parity[(i - 1) % 5] ^ rotate(parity[(i + 1) % 5], 1) for i in range(25)]
        x, y, moving = 1, 0, a[1]
        for step in range(24):
            x, y = y, (2 * x + 3 * y) % 5
            moving, a[x + 5 * y] = a[x + 5 * y], rotate(moving, (step + 1) * (step + 2) // 2)
        a = [
            a[r + x] ^ ~a[r + (x + 1) % 5] & a[r + (x + 2) % 5]
            for r in range(0, 25, 5)
            for x in range(5)
        ]
        for bit in range(7):
            a[0] ^= (shifter & 1) << (1 << bit) - 1 & 0xFFFFFFFF
            shifter = (shifter << 1 ^ (shifter >> 7) * 0x71) % 256
    return struct.pack("<8I", *a[:8])


def absorb(data, padding=()):
    return keccak_f800([*struct.unpack(f"<{len(data) // 4}I", data), *padding])


class EvrmorePool(KawpowPool):
    """These pools check the final hash for a given mix, but cannot check the mix itself."""

    first, last = b"EVRMORE-PROGPOW", b"EVRMORE-P"

    def hash(self, epoch, header, nonce, mix):
        claimed = bytes.fromhex(mix[2:])
        seed = absorb(header + nonce.to_bytes(8, "little"), self.first)
        return absorb(seed + claimed, self.last), claimed


class FiroPool(EvrmorePool):
    first, last = (1, *[0] * 7, 0x80008081), (0, 1, *[0] * 6, 0x80008081)


class MeowcoinPool(KawpowPool):
    def hash(self, epoch, header, nonce, mix):
        claimed = bytes.fromhex(mix[2:])
        return meowpow.light_verify(header, claimed, nonce), claimed


class ZanoPool(EthProxyPool):
    difficulty = 2**-26

    def announce(self, job, header, seed, target):
        self.work = ["0x" + header, "0x" + seed_of(0), hex(target), f"0x{50 * int(job):016x}"]
        self.send({"id": 0, "result": []})
        self.send({"id": 0, "result": self.work})

    def hash(self, epoch, header, nonce, mix):
        claimed = bytes.fromhex(mix[2:])
        seed = absorb(header + nonce.to_bytes(8, "little"))[:8][::-1]
        return absorb(header + seed + claimed), claimed


class FiroChain(FiroPool):
    """Its epoch stays at 0, as a test network's may, and it remembers a job only for an address."""

    prefix, address = "", None

    def announce(self, job, header, seed, target):
        self.template = {"pprpcheader": header, "previousblockhash": header, "pprpcepoch": 0}
        self.template |= {"height": 900_000 + int(job), "target": f"{target:064x}"}

    def on_getblocktemplate(self, request, address):
        self.address = address
        return self.template

    def on_pprpcsb(self, header, mix, nonce):
        job = next(job for job, (known, *_) in self.jobs.items() if known == header)
        if not self.check_share(job, nonce, "0x" + mix):
            return "high-hash"
        self.new_job()
        return "duplicate"  # The real node says this of a block that it has just taken.


class EvrmoreChain(EvrmorePool, RavencoinChain):
    pass


def autolykos2(message, height, nonce):
    """Returns the hash as a number, for a height whose table has 2^26 elements."""
    padding = height.to_bytes(4, "big") + struct.pack(">1024Q", *range(1024))

    def blake(data):
        return hashlib.blake2b(data, digest_size=32).digest()

    def element(choice):
        index = int.from_bytes(choice, "big") % 2**26
        return blake(index.to_bytes(4, "big") + padding)[1:]

    seed = 2 * blake(element(blake(message + nonce)[-8:]) + message + nonce)
    total = sum(int.from_bytes(element(seed[k : k + 4]), "big") for k in range(32))
    return int.from_bytes(blake(total.to_bytes(32, "big")), "big")


class ErgoPool(Pool):
    """With a factor above 1, a job has a block's target, and a share may be that much easier."""

    prefix, factor, target = "0a1b", 1, 2**248

    def on_subscribe(self, *agent):
        return [None, self.prefix, 6] if agent else True

    def new_job(self):
        with self.lock:
            job = str(len(self.jobs))
            self.jobs[job] = (sha256d(job.encode()), 1000 + len(self.jobs))
            self.announce(job, *self.jobs[job])
            return job

    def announce(self, job, message, height):
        self.notify("mining.set_difficulty", self.factor)
        target = str(self.target // self.factor)
        self.notify(
            "mining.notify", job, height, message.hex(), "", "", "00000002", target, "", True
        )

    def on_submit(self, user, job, rest, unused, nonce):
        is_formed = unused and len(nonce) == 16 and nonce == self.prefix + rest
        return self.record(
            job,
            nonce,
            is_formed and autolykos2(*self.jobs[job], bytes.fromhex(nonce)) < self.target,
        )


class ErgoChain(ErgoPool):
    prefix = ""

    def announce(self, job, message, height):
        self.candidate = {"msg": message.hex(), "b": self.target, "h": height, "pk": "02"}

    def serve_rest(self, cleanup):
        chain = self

        class Node(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                self.respond(
                    200 if self.path == "/mining/candidate" else 404, json.dumps(chain.candidate)
                )

            def do_POST(self):
                nonce = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["n"]
                job = str(len(chain.jobs) - 1)
                if self.path == "/mining/solution" and chain.on_submit("", job, nonce, "-", nonce):
                    chain.new_job()
                    self.respond(200, "")
                else:
                    self.respond(400, '{"error": 400, "reason": "bad.request"}')

            def respond(self, status, body):
                self.send_response(status)
                self.end_headers()
                self.wfile.write(body.encode())

        return serve_http(cleanup, Node)


class IronFishPool(Pool):
    """Its setting `fishhash` is the function that hashes a header."""

    prefix, target = "00a1", 2**252

    def tell(self, method, **body):
        self.send({"id": len(self.calls), "method": method, "body": body})

    def new_job(self):
        with self.lock:
            job = len(self.jobs)
            self.jobs[job] = hashlib.shake_128(bytes(job)).digest(180)
            self.tell("mining.notify", miningRequestId=job, header=self.jobs[job].hex())
            return job

    def answer(self, call):
        with self.lock:
            self.calls.append(call)
            body = call["body"]
            if call["method"] == "mining.subscribe" and body["version"] == 3:
                self.tell("mining.subscribed", clientId=1, xn=self.prefix)
                self.tell("mining.set_target", target=f"{self.target:064x}")
                self.new_job()
            elif call["method"] == "mining.submit":
                job, nonce = body["miningRequestId"], body["randomness"]
                digest = self.fishhash(self.jobs[job][:172] + bytes.fromhex(nonce))
                is_good = (
                    nonce.startswith(self.prefix) and int.from_bytes(digest, "big") <= self.target
                )
                self.tell(
                    "mining.submitted", id=call["id"], result=self.record(job, nonce, is_good)
                )
