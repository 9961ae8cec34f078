"""Boneh, Lynn and Shacham's signature, as one writes it for Charm. sigsieve reads this file."""

from charm.toolbox.pairinggroup import G1, G2, ZR, pair


class Bls:
    def __init__(self, group):
        self.group = group

    def keygen(self):
        g, x = self.group.random(G2), self.group.random(ZR)
        return {"g": g, "y": g**x}, x

    def sign(self, sk, msg):
        return self.group.hash(msg, G1) ** sk

    def verify(self, pk, sig, msg):
        return pair(sig, pk["g"]) == pair(self.group.hash(msg, G1), pk["y"])
