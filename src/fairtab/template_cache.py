"""Where compiled templates stay from one run to the next."""

from jinja2 import FileSystemBytecodeCache

from fairtab.resources import VERSION


def template_cache() -> FileSystemBytecodeCache:
    """Jinja's own folder under TMPDIR, which only this user can open. Nothing of an audit may go into it."""
    return FileSystemBytecodeCache(pattern=f"fairtab-{VERSION}-%s")
