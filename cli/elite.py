import typer


def register(app: typer.Typer, train: typer.Typer, sweep: typer.Typer) -> None:
    pass
