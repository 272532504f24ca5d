from faultcast.cli.output import FormatOption, Output, OutputOption


def recipes(format: FormatOption = None, output: OutputOption = None) -> None:
    """List the methods that --recipe can name."""
    from faultcast.workflows.recipes import recipes

    Output(format, output).write(recipes())
