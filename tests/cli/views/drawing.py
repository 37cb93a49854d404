import io

from rich.console import Console


def drawn(view, subject, width=200, now=0, **options):
    """A view as plain text."""
    console = Console(file=io.StringIO(), width=width, color_system=None)
    console.print(view(subject, width, now, **options))
    return "\n".join(line.rstrip() for line in console.file.getvalue().splitlines())
