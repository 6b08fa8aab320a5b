"""The `memkit` command."""


def main() -> None:
    from memkit.cli.app import run

    run()


if __name__ == "__main__":
    main()
