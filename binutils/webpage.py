"""Filling in a self-contained web page, in which nothing may run or load but its own parts."""

import base64
import hashlib
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from binutils import __version__


def render_page(package: str, name: str, scripts: list[str], **fields: object) -> str:
    """From `NAME.html`, `NAME.css` and the scripts, all in the package's `assets`.

    Fields are escaped. The template's content security policy names the two hashes.
    """

    def asset(file: str) -> str:
        return files(package).joinpath("assets", file).read_text("utf-8")

    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    style, script = asset(f"{name}.css"), "".join(map(asset, scripts))
    return environment.from_string(asset(f"{name}.html")).render(
        fields,
        version=__version__,
        style=Markup(style),
        script=Markup(script),
        style_hash=_hash(style),
        script_hash=_hash(script),
    )


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
