"""Test pools. They check shares with hashlib, ethash and kawpow, and use none of sluice's code."""

import contextlib
import hashlib
import http.server
import json
import socket
import threading
import time
from fractions import Fraction

import ethash
import kawpow


def sha256d(data):
    return hashlib.sha256(hashlib.sha256(data).digest()).digest()


def target_of(difficulty):
    return min(int((0xFFFF << 208) / Fraction(difficulty)), 2**256 - 1)


def seed_of(epoch):
    seed = bytes(32)
    for _ in range(epoch):
        seed = ethash.keccak_256(seed)
    return seed.hex()


class Pool:
    """Serves one miner at a time. A method is answered by on_METHOD, which returns the result."""

    def __init__(self, port=0, tls=None, **settings):
        vars(self).update(settings)
        self.listener = socket.create_server(("127.0.0.1", port))
        self.port = self.listener.getsockname()[1]
        self.url = f"stratum+tcp://127.0.0.1:{self.port}"
        self.tls = tls
        self.peer = None
        self.lock = threading.RLock()
        self.calls, self.good, self.bad, self.logins = [], [], [], []
        self.jobs, self.seen = {}, set()
        self.is_open = True
        self.thread = threading.Thread(target=self.serve, daemon=True)
        self.thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.is_open = False
        while self.thread.is_alive():
            self.hang_up()
            self.thread.join(0.01)

    def hang_up(self):
        with self.lock, contextlib.suppress(OSError):
            if self.peer:
                # SSLSocket's own method would take the TLS state away from the thread that reads.
                socket.socket.shutdown(self.peer, socket.SHUT_RDWR)

    def serve(self):
        """Runs in the only thread that closes sockets, and others use them only under the lock.

        A socket that is closed while in use can lose its descriptor to another pool's socket.
        """
        self.listener.settimeout(0.02)
        with self.listener:
            while self.is_open:
                with contextlib.suppress(OSError):
                    self.serve_miner(self.listener.accept()[0])

    def serve_miner(self, peer):
        if self.tls:
            peer = self.tls.wrap_socket(peer, server_side=True, do_handshake_on_connect=False)
        self.peer = peer
        try:
            with peer.makefile("rb") as lines:
                for line in lines:
                    self.answer(json.loads(line))
        finally:
            with self.lock:
                peer.close()

    def answer(self, call):
        with self.lock:
            self.calls.append(call)
            if "method" not in call:
                return
            handler = getattr(self, "on_" + call["method"].split(".")[-1], None)
            reply = {"result": None, "error": [20, "unknown method", None]}
            if handler:
                reply = self.shape(call, handler(*call["params"]))
            if reply is not None:
                self.send({"id": call["id"], **reply})
            if call["method"] == "mining.authorize":
                self.logins.append(time.monotonic())
                self.new_job()

    def shape(self, call, result):
        return {"result": result, "error": None}

    def write(self, data):
        with self.lock:
            self.peer.sendall(data)

    def send(self, message):
        self.write(json.dumps(message).encode() + b"\n")

    def notify(self, method, *params):
        self.send({"id": None, "method": method, "params": params})

    def record(self, job, share, is_good):
        is_good = is_good and (job, share) not in self.seen
        self.seen.add((job, share))
        (self.good if is_good else self.bad).append((job, share))
        return is_good

    def shares_of(self, job):
        return sum(of == job for of, _ in list(self.good))

    def on_authorize(self, user, password):
        return True


class BitcoinPool(Pool):
    size, mask, difficulty, extranonce = 4, None, 2**-14, "08000002"
    version = 0x32EF0000
    branch = ("11" * 32, "2f" * 32)
    more = ()

    def on_configure(self, extensions, parameters):
        return {"version-rolling": bool(self.mask), "version-rolling.mask": f"{self.mask or 0:08x}"}

    def on_subscribe(self, *agent):
        return [[], self.extranonce, self.size] if agent else True

    def new_job(self, clean=True):
        with self.lock:
            job = str(len(self.jobs))
            previous = sha256d(job.encode())
            self.jobs[job] = (previous, self.extranonce, self.size, target_of(self.difficulty))
            words = b"".join(previous[at : at + 4][::-1] for at in range(0, 32, 4))
            self.notify("mining.set_difficulty", self.difficulty)
            header = (f"{self.version:08x}", "1d00ffff", "504e86b9")
            parts = (job, words.hex(), "0100", "ff" * 5000, self.branch)
            self.notify("mining.notify", *parts, *header, clean, *self.more)
            return job

    def on_submit(self, user, job, second, ntime, nonce, *bits):
        previous, first, size, target = self.jobs[job]
        root = sha256d(bytes.fromhex("0100" + first + second + "ff" * 5000))
        for sibling in self.branch:
            root = sha256d(root + bytes.fromhex(sibling))
        mask = self.mask if bits else 0
        rolled = int(bits[0], 16) if bits else 0
        version = (self.version & ~mask) | (rolled & mask)
        end = b"".join(bytes.fromhex(word)[::-1] for word in (ntime, "1d00ffff", nonce))
        header = version.to_bytes(4, "little") + previous + root + end
        is_formed = len(second) == 2 * size and rolled & ~mask == 0
        passes = int.from_bytes(sha256d(header), "little") <= target
        return self.record(job, header, is_formed and passes)


class SickPool(BitcoinPool):
    """Its sickness is "mute" (to shares), "rejects", "redirects", "hangs up" or None."""

    sickness = None

    def on_subscribe(self, *agent):
        if self.sickness == "hangs up":
            raise OSError
        return super().on_subscribe(*agent)

    def new_job(self, clean=True):
        job = super().new_job(clean)
        if self.sickness == "redirects":
            self.notify("client.reconnect")
        return job

    def on_submit(self, *share):
        if self.sickness == "hangs up":
            raise OSError
        return not self.sickness and super().on_submit(*share)

    def shape(self, call, result):
        is_ignored = call["method"] == "mining.submit" and self.sickness in ("mute", "redirects")
        return None if is_ignored else super().shape(call, result)


class DagPool(Pool):
    """Speaks ethminer's plain stratum, and hangs up on any other."""

    difficulty, epoch, prefix = 2**-23, 0, ""

    def on_subscribe(self, *params):
        if params:
            raise OSError
        return True

    def new_job(self):
        with self.lock:
            job = str(len(self.jobs))
            self.jobs[job] = (sha256d(job.encode()).hex(), self.epoch, target_of(self.difficulty))
            self.announce(job, self.jobs[job][0], seed_of(self.epoch), self.jobs[job][2])
            return job

    def announce(self, job, header, seed, target):
        self.notify("mining.notify", job, "0x" + header, "0x" + seed, hex(target), True)

    def hash(self, epoch, header, nonce, mix):
        return ethash.hash(epoch, header, nonce)

    def check_share(self, job, nonce, mix=None):
        header, epoch, target = self.jobs[job]
        final, true_mix = self.hash(epoch, bytes.fromhex(header), int(nonce, 16), mix)
        is_formed = len(nonce) == 18 and nonce.startswith("0x" + self.prefix)
        is_true = mix in (None, "0x" + true_mix.hex()) and int(final.hex(), 16) <= target
        return self.record(job, nonce, is_formed and is_true)

    def on_submit(self, user, job, nonce, header, mix):
        return header == "0x" + self.jobs[job][0] and self.check_share(job, nonce, mix)


class EthereumStratumPool(DagPool):
    def on_subscribe(self, *params):
        return [["mining.notify", "1", "EthereumStratum/1.0.0"], self.prefix] if params else True

    def announce(self, job, header, seed, target):
        self.notify("mining.set_difficulty", self.difficulty)
        self.notify("mining.notify", job, seed, header, True)

    def on_submit(self, user, job, rest):
        return self.check_share(job, "0x" + self.prefix + rest)


class KawpowPool(DagPool):
    """The kawpow package checks the final hash for a given mix, but cannot check the mix itself."""

    difficulty, prefix = 2**-26, "0001"

    def on_subscribe(self, *params):
        return [None, self.prefix] if params else True

    def announce(self, job, header, seed, target):
        height = 7500 * self.epoch + 3 * int(job)
        self.notify("mining.set_target", f"{target:064x}")
        self.notify("mining.notify", job, header, seed, f"{target:064x}", True, height, "1b00ffff")

    def hash(self, epoch, header, nonce, mix):
        claimed = bytes.fromhex(mix[2:])
        return kawpow.light_verify(header, claimed, nonce), claimed


class RavencoinChain(KawpowPool):
    prefix = ""

    def announce(self, job, header, seed, target):
        self.template = {"pprpcheader": header, "previousblockhash": header}
        self.template |= {"height": 1, "target": f"{target:064x}"}

    def on_getblocktemplate(self, request):
        return self.template

    def on_pprpcsb(self, header, mix, nonce):
        job = next(job for job, (known, *_) in self.jobs.items() if known == header)
        return self.check_share(job, "0x" + nonce, "0x" + mix)


class EthProxyPool(DagPool):
    pushes = True
    on_subscribe = None

    def announce(self, job, header, seed, target):
        self.work = ["0x" + header, "0x" + seed, hex(target)]
        if self.pushes and self.peer:
            self.send({"id": 0, "result": self.work})

    def on_eth_submitLogin(self, *login):
        self.new_job()
        return True

    def on_eth_getWork(self):
        return self.work

    def on_eth_submitWork(self, nonce, header, mix):
        job = next(job for job, (known, *_) in self.jobs.items() if "0x" + known == header)
        return self.check_share(job, nonce, mix)


def serve_http(cleanup, handler):
    """Serves HTTP on loopback until the test ends, and returns the URL."""
    server = cleanup.enter_context(http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler))
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    cleanup.callback(server.shutdown)
    return f"http://127.0.0.1:{server.server_port}"


def serve_as_node(cleanup, chain, intercept=lambda call, headers: None):
    """Serves `chain` over HTTP and returns its URL.

    `intercept` sees each call first, and may return a status and a body to send instead.
    """

    def answer(call):
        result = getattr(chain, "on_" + call["method"])(*call["params"])
        if result is True:
            chain.new_job()
        return 200, json.dumps({"id": call["id"], "result": result})

    class Node(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            call = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status, body = intercept(call, self.headers) or answer(call)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode())

    return serve_http(cleanup, Node)
