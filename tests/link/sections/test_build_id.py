"""The build ID follows every byte of the output, however the work of hashing is shared."""

import os

import pytest

from binutils.link import background


def build_id(shop, last_byte, *words):
    text = f'.section .big,"a"; .space 1 << 20; .byte {last_byte}\n.data; .quad .big'
    elf = shop.link(shop.object("a", text), "--build-id", *words)
    return elf.section(".note.gnu.build-id").data()[16:]


@pytest.mark.parametrize("mode", ["-static", "--emit-relocs", "-r"])
def test_it_tells_large_sections_apart(shop, mode):
    assert build_id(shop, 1, mode) == build_id(shop, 1, mode) != build_id(shop, 2, mode)


def test_it_is_the_same_where_no_thread_can_start(shop, monkeypatch):
    def refuse(*_):
        raise RuntimeError("can't start new thread")

    usual = build_id(shop, 1)
    monkeypatch.setattr(background, "start_new_thread", refuse)
    assert build_id(shop, 1) == usual


@pytest.mark.parametrize("cores", [None, 1, 8])
def test_it_is_the_same_on_any_number_of_cores(shop, monkeypatch, cores):
    usual = build_id(shop, 1)
    monkeypatch.setattr(os, "cpu_count", lambda: cores)
    assert build_id(shop, 1) == usual
