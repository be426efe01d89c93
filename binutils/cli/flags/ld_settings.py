"""From pyld's command line to `LinkOptions`."""

import os

from binutils.cli.options import Arguments
from binutils.diagnostics import UsageError
from binutils.link import options as kinds
from binutils.link.options import (
    DYNAMIC_FLAGS,
    Input,
    LinkOptions,
    Mode,
    is_input_format,
)
from binutils.numerals import c_number

Settings = dict[str, object]

# The fields that each option sets; a later option overrules an earlier one.
_FLAGS: dict[str, Settings] = {
    "nostdlib": {"default_folders": False},
    "shared": {"shared": True, "pie": False},
    "pie": {"pie": True, "shared": False},
    "no-pie": {"pie": False},
    "relocatable": {"relocatable": True},
    "emit-relocs": {"emit_relocations": True},
    "allow-multiple-definition": {"allow_duplicates": True},
    "no-undefined": {"undefined_in_objects": "error"},
    "allow-shlib-undefined": {"undefined_in_libraries": "ignore"},
    "no-allow-shlib-undefined": {"undefined_in_libraries": "error"},
    "warn-unresolved-symbols": {"undefined_only_warns": True},
    "error-unresolved-symbols": {"undefined_only_warns": False},
    "d": {"define_commons": True},
    "warn-common": {"warn_common": True},
    "no-dynamic-linker": {"interpreter": ""},
    "enable-new-dtags": {"new_dtags": True},
    "disable-new-dtags": {"new_dtags": False},
    "export-dynamic": {"export_dynamic": True},
    "no-export-dynamic": {"export_dynamic": False},
    "undefined-version": {"allow_undefined_versions": True},
    "no-undefined-version": {"allow_undefined_versions": False},
    "Bsymbolic": {"symbolic": "all"},
    "Bsymbolic-functions": {"symbolic": "functions"},
    "Bno-symbolic": {"symbolic": ""},
    "default-symver": {"default_version": True},
    "warn-textrel": {"text_relocations": ""},
    "nmagic": {"magic": "n"},
    "omagic": {"magic": "N"},
    "check-sections": {"check_sections": True},
    "no-check-sections": {"check_sections": False},
    "relax": {"relax": True},
    "no-relax": {"relax": False},
    "relax-gp": {"relax_gp": True},
    "no-relax-gp": {"relax_gp": False},
    "gc-sections": {"gc_sections": True},
    "no-gc-sections": {"gc_sections": False},
    "gc-keep-exported": {"gc_keep_exported": True},
    "eh-frame-hdr": {"eh_frame_header": True},
    "no-eh-frame-hdr": {"eh_frame_header": False},
    "ld-generated-unwind-info": {"describes_stubs": True},
    "no-ld-generated-unwind-info": {"describes_stubs": False},
    "discard-sframe": {"discards_sframe": True},
    "force-group-allocation": {"dissolves_groups": True},
    "strip-all": {"strip": "all"},
    "strip-debug": {"strip": "debug"},
    "discard-all": {"discard": "all"},
    "discard-locals": {"discard": "temporary"},
    "discard-none": {"discard": "none"},
    "print-map": {"map_path": "-"},
    "cref": {"cross_reference": True},
    "print-memory-usage": {"print_memory_usage": True},
    "print-gc-sections": {"print_gc_sections": True},
    "no-print-gc-sections": {"print_gc_sections": False},
    "trace": {"trace": True},
    "fatal-warnings": {"fatal_warnings": True},
    "no-fatal-warnings": {"fatal_warnings": False},
    "no-warnings": {"silent": True, "fatal_warnings": False},
}
_TEXTS = {
    "m": "emulation",
    "sysroot": "sysroot",
    "output": "output",
    "oformat": "output_format",
    "entry": "entry",
    "dynamic-linker": "interpreter",
    "soname": "soname",
    "init": "init",
    "fini": "fini",
    "Map": "map_path",
    "dependency-file": "dependency_path",
    "package-metadata": "package_metadata",
    "retain-symbols-file": "retained_symbols_path",
}
_LISTS = {
    "library-path": "library_folders",
    "rpath-link": "rpath_link",
    "undefined": "undefined",
    "require-defined": "required",
    "rpath": "rpath",
    "export-dynamic-symbol": "exported_patterns",
    "export-dynamic-symbol-list": "exported_lists",
    "dynamic-list": "dynamic_lists",
    "filter": "filters",
    "auxiliary": "auxiliary_filters",
    "audit": "auditors",
    "depaudit": "dependency_auditors",
    "version-script": "version_scripts",
}


def _each(field: str, *values: str) -> dict[str, Settings]:
    return {value: {field: value} for value in values}


def _unresolved(in_objects: str, in_libraries: str) -> Settings:
    return {"undefined_in_objects": in_objects, "undefined_in_libraries": in_libraries}


_CHOICES: dict[str, dict[str, Settings]] = {
    "hash-style": _each("hash_style", "gnu", "sysv", "both"),
    "sort-section": _each("sort_section", "name", "alignment"),
    "orphan-handling": _each("orphan_handling", "place", "warn", "error", "discard"),
    "compress-debug-sections": _each("compress_debug", "zlib", "zlib-gnu", "zstd")
    | {"zlib-gabi": {"compress_debug": "zlib"}, "none": {"compress_debug": ""}},
    "build-id": _each("build_id", "sha1", "md5", "uuid")
    | {"": {"build_id": "sha1"}, "none": {"build_id": ""}},
    "unresolved-symbols": {
        "report-all": _unresolved("error", "error"),
        "ignore-all": _unresolved("ignore", "ignore"),
        "ignore-in-object-files": _unresolved("ignore", "error"),
        "ignore-in-shared-libs": _unresolved("error", "ignore"),
    },
}
_KEYWORDS: dict[str, Settings] = {
    "now": {"bind_now": True},
    "lazy": {"bind_now": False},
    "relro": {"relro": True},
    "norelro": {"relro": False},
    "execstack": {"executable_stack": True},
    "noexecstack": {"executable_stack": False},
    "separate-code": {"separate_code": True},
    "noseparate-code": {"separate_code": False},
    "defs": {"undefined_in_objects": "error"},
    "undefs": {"undefined_in_objects": "ignore"},
    "muldefs": {"allow_duplicates": True},
    "text": {"text_relocations": "error"},
    "notext": {"text_relocations": "allow"},
    "textoff": {"text_relocations": "allow"},
    "nocopyreloc": {"copy_relocations": False},
    "pack-relative-relocs": {"pack_relative_relocations": True},
    "nopack-relative-relocs": {"pack_relative_relocations": False},
    "dynamic-undefined-weak": {"dynamic_undefined_weak": True},
    "nodynamic-undefined-weak": {"dynamic_undefined_weak": False},
    "cet-report=none": {"feature_report": ""},
    "cet-report=warning": {"feature_report": "warning"},
    "cet-report=error": {"feature_report": "error"},
    "start-stop-gc": {"bounds_keep_sections": False},
    "nostart-stop-gc": {"bounds_keep_sections": True},
    **{
        f"start-stop-visibility={name}": {"bounds_visibility": number}
        for number, name in enumerate(("default", "internal", "hidden", "protected"))
    },
}
_IDLE_KEYWORDS = (
    "combreloc",
    "nocombreloc",
    "nocommon",
    "nomark-plt",
    "nomemory-seal",
    "sectionheader",
    "nounique",
    "nounique-symbol",
    "noextern-protected-data",
    "noindirect-extern-access",
)
_X86_FEATURES = ("ibt", "ibtplt", "shstk", "x86-64-baseline", "x86-64-v2", "x86-64-v3", "x86-64-v4")
_SIZES = {
    "max-page-size": "max_page_size",
    "common-page-size": "common_page_size",
    "stack-size": "stack_size",
}
_MODES = {
    "whole-archive": {"whole_archive": True},
    "no-whole-archive": {"whole_archive": False},
    "as-needed": {"as_needed": True},
    "no-as-needed": {"as_needed": False},
    "copy-dt-needed-entries": {"copies_needed": True},
    "no-copy-dt-needed-entries": {"copies_needed": False},
    "Bstatic": {"static": True},
    "Bdynamic": {"static": False},
    "nmagic": {"static": True},
    "omagic": {"static": True},
}
_INPUTS = {
    "": kinds.FILE,
    "library": kinds.LIBRARY,
    "script": kinds.SCRIPT,
    "defsym": kinds.ASSIGNMENT,
    "just-symbols": kinds.SYMBOLS_ONLY,
    "start-group": kinds.GROUP_START,
    "end-group": kinds.GROUP_END,
}


def read_options(arguments: Arguments) -> LinkOptions:
    options = LinkOptions()
    mode, saved = Mode(), []
    for name, value in arguments.ordered:
        if name == "just-symbols" and not os.path.isfile(value) and _is_run_path(value):
            name = "rpath"
        elif name == "default-script" and "script" not in arguments:
            name = "script"
        if name in _INPUTS:
            options.inputs.append(Input(_INPUTS[name], value, mode))
        elif name == "push-state":
            saved.append(mode)
        elif name == "pop-state":
            if not saved:
                raise UsageError("--pop-state has no --push-state before it")
            mode = saved.pop()
        elif name == "format":
            if not is_input_format(value):
                raise UsageError(f"-b {value}: the input formats are ELF and binary")
            mode = mode.changed(binary=value == "binary")
        else:
            mode = mode.changed(**_MODES[name]) if name in _MODES else mode
            vars(options).update(_settings(options, name, value))
    if options.relocatable and (
        options.is_position_independent or options.output_format == "binary"
    ):
        raise UsageError("-r makes an object, so it excludes -shared, -pie and --oformat binary")
    return options


def _is_run_path(value: str) -> bool:
    """A folder need not exist where the link is made. A missing object is still an error."""
    return os.path.isdir(value) or (value.startswith(("/", "$")) and value[-2:] != ".o")


def _settings(options: LinkOptions, name: str, value: str) -> Settings:
    """The fields that an option sets. One that adds to a collection does so here."""
    if name in _TEXTS:
        return {_TEXTS[name]: value}
    if name == "build-id" and value.startswith("0x"):
        return {"build_id": _hexadecimal_bytes(value)}
    if name in _CHOICES:
        if value not in _CHOICES[name]:
            choices = ", ".join(filter(None, _CHOICES[name]))
            raise UsageError(f"--{name}: '{value}' is not one of {choices}")
        return _CHOICES[name][value]
    if name == "z":
        return _keyword(options, value)
    if name == "why-extract":
        return {"why_extract_path": value or "-"}
    if name == "Ttext-segment":
        return {"text_segment": _number(f"-{name}", value, 16)}
    _collect(options, name, value)
    return _FLAGS.get(name, {})


def _collect(options: LinkOptions, name: str, value: str) -> None:
    if name in _LISTS:
        getattr(options, _LISTS[name]).append(value)
    elif name.startswith("dynamic-list-"):
        options.dynamic_kinds.append(name.removeprefix("dynamic-list-"))
    elif name == "wrap":
        options.wrapped.add(value)
    elif name == "trace-symbol":
        options.traced_symbols.add(value)
    elif name == "exclude-libs":
        options.excluded_libraries += value.replace(":", ",").split(",")
    elif name in ("Ttext", "Tdata", "Tbss"):
        options.section_starts["." + name[1:]] = _number(f"-{name}", value, 16)
    elif name == "section-start":
        section, _, address = value.partition("=")
        options.section_starts[section] = _number(f"--{name}={section}", address, 16)


def values_of(option: str) -> list[str]:
    return list(filter(None, _CHOICES[option]))


def keywords() -> list[str]:
    """All that -z takes."""
    sizes = [f"{name}=" for name in _SIZES]
    return [*_KEYWORDS, *DYNAMIC_FLAGS, *_X86_FEATURES, *_IDLE_KEYWORDS, *sizes]


def _keyword(options: LinkOptions, word: str) -> Settings:
    key, _, text = word.partition("=")
    if key in _SIZES:
        size = _number(f"-z {key}", text, 0)
        if key != "stack-size" and size.bit_count() != 1:
            raise UsageError(f"-z {key}: {text} is not a power of two")
        return {_SIZES[key]: size}
    if word in DYNAMIC_FLAGS:
        options.dynamic_flags.append(word)
    elif word in _X86_FEATURES:
        options.forced_features.append(word)
    elif word not in _KEYWORDS and word not in _IDLE_KEYWORDS:
        raise UsageError(f"option -z {word} is not supported")
    return _KEYWORDS.get(word, {})


def _number(option: str, text: str, base: int) -> int:
    number = c_number(text, base)
    if number is None or not 0 <= number < 1 << 64:
        what = "a hexadecimal address" if base == 16 else "a size"
        raise UsageError(f"{option}: '{text}' is not {what}")
    return number


def _hexadecimal_bytes(text: str) -> str:
    try:
        return "0x" + bytes.fromhex(text[2:].replace("-", "").replace(":", "")).hex()
    except ValueError:
        raise UsageError(f"--build-id: '{text}' is not whole bytes in hexadecimal") from None
