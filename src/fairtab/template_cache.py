"""Where compiled templates stay from one run to the next."""

from jinja2 import FileSystemBytecodeCache

from fairtab.resources import VERSION


def template_cache() -> FileSystemBytecodeCache | None:
    """Jinja's own folder under TMPDIR, which only this user can open. Nothing of an audit may go into it."""
    try:
        return FileSystemBytecodeCache(pattern=f"fairtab-{VERSION}-%s")
    except (RuntimeError, OSError):
        # Something that is not this user's has the folder's name.
        return None
