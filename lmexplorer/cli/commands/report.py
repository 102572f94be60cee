"""List, edit or write out the report of a saved project. Items are numbered as in the list, from 1."""

import argparse

from lmexplorer.api.projects import load_project, save_report
from lmexplorer.cli.terminal import Terminal
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import check_target
from lmexplorer.figures.report.contents import Heading, Paragraph, Report


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("project", metavar="PROJECT", help="a .lmxp file")
    add("--out", metavar="FILE", help="a .pdf, .html, .md or .tex file; without it, the items are listed")
    add("--title", metavar="TEXT", help="the report's title")
    add("--author", metavar="TEXT", help="who wrote it")
    for name, kind in (("heading", Heading), ("paragraph", Paragraph)):
        about = f"add a {name}, as the next item"
        add(f"--{name}", dest="added", type=kind, action="append", default=[], metavar="TEXT", help=about)
    add("--rename", nargs=2, action="append", default=[], metavar=("N", "TITLE"), help="rename a figure")
    add("--remove", action="append", default=[], metavar="N", help="leave an item out")
    add("--order", default="", metavar="N,N,...", help="put these items first, in this order")
    add("--save", action="store_true", help="keep the changes in the project")


def run(args: argparse.Namespace) -> None:
    if args.out:
        check_target(args.out, args.project)
    with Terminal() as monitor:
        project = load_project(args.project, monitor)
        report, before = project.report, _listing(project.report)
        _edit(report, args)
        if args.out:
            save_report(report, args.out, monitor=monitor)
        if args.save:
            project.save()
        elif not args.out and _listing(report) != before:
            monitor.notice("The project is unchanged: add --save to keep this.")
    if not args.out:
        print(_listing(report))


def _edit(report: Report, args: argparse.Namespace) -> None:
    if args.title is not None:
        report.title = args.title
    if args.author is not None:
        report.author = args.author
    report.add(*args.added)
    for number, title in args.rename:
        report.rename(_place(number, report), title)
    first = [_place(number, report) for number in args.order.split(",") if number]
    removed = {_place(number, report) for number in args.remove}
    order = dict.fromkeys([*first, *range(len(report.items))])
    report.items = [report.items[place] for place in order if place not in removed]


def _place(number: str, report: Report) -> int:
    if not (number.strip().isdecimal() and 1 <= int(number) <= len(report.items)):
        raise UserError(f"There is no item “{number}”: the report has {len(report.items)}.")
    return int(number) - 1


def _listing(report: Report) -> str:
    items = [f"{number:3}  {line}" for number, line in enumerate(report.outline(), 1)]
    return "\n".join(filter(None, [report.title, report.author, *(items or ["The report is empty."])]))
