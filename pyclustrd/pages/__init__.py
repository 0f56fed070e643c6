"""Self-contained HTML pages: one base template, one stylesheet, and users' text always escaped."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pyclustrd import __version__


def render(template: Path, /, **context: Any) -> str:
    """Fill a template that extends "base.html". Only what it marks `|safe` escapes escaping."""
    environment = Environment(
        loader=FileSystemLoader([template.parent, Path(__file__).parent]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template.name).render(pyclustrd_version=__version__, **context)
