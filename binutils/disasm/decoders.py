"""From a machine's name to its decoder."""

import re

from binutils.arch.decoder import Decoder, DecoderSetup
from binutils.arch.machines import DECODED_NAMES, family_module
from binutils.diagnostics import UsageError
from binutils.suggestions import alternatives


def decoder_for(setup: DecoderSetup) -> Decoder:
    name = setup.machine.lower()
    for family, (_, pattern) in DECODED_NAMES.items():
        if re.fullmatch(pattern, name):
            decoder: Decoder = family_module(family, "decode").make_decoder(setup)
            return decoder
    known = alternatives([word for usual, _ in DECODED_NAMES.values() for word in usual.split()])
    raise UsageError(f"cannot disassemble for machine '{setup.machine}': try {known}")
