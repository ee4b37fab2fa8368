"""The end of `thieves run`: a table for a small study, and a summary for a large one."""

from typing import TYPE_CHECKING

from pipeline._cli.analysis_output import print_analysis
from pipeline._cli.options import Format
from pipeline._cli.output import print_paragraphs
from pipeline._plurals import counted
from pipeline._presentation import ANALYSES
from pipeline._store import Folder
from pipeline._tasks import say

if TYPE_CHECKING:
    from pipeline import RunResult

_MOST_ROWS = 60


def print_results(result: "RunResult", folder: Folder, form: Format, opens_dashboard: bool) -> None:
    if result.ended_by == "done" and not (result.games_played or opens_dashboard):
        say("To play new deals, add --next.")
    rates = result.win_rates.drop("won_seeds")
    if form != Format.table:
        print_analysis("win_rates", rates, form)
    elif len(rates) > _MOST_ROWS:
        _print_summary(result, folder, opens_dashboard)
    elif not rates.is_empty():
        print_analysis("win_rates", rates, form, bare=True)
        _print_verdicts(result)


def _print_verdicts(result: "RunResult") -> None:
    if result.winnability.is_empty():
        return
    print()
    print_analysis("winnability", result.winnability, Format.table, bare=True)
    was_deep = any("deep=true" in label for label in result.win_rates["strategy"])
    if result.winnability["unknown"].sum() and not was_deep:
        print(f"\n{ANALYSES['winnability'].note}")


def _print_summary(result: "RunResult", folder: Folder, opens_dashboard: bool) -> None:
    from pipeline._presentation import game_name, run_headlines

    headlines = list(run_headlines(result.win_rates, result.winnability))
    for rules in dict.fromkeys(headline.rules for headline in headlines):
        print(f"\n{game_name(rules)}")
        for line in (headline for headline in headlines if headline.rules == rules):
            reason = line.caveat.reason if line.caveat else ""
            print_paragraphs(f"{line.figure} {line.sentence} {reason}", bullet="- ")
    print()
    for caveat in [headline.caveat for headline in headlines if headline.caveat][:1]:
        print(f"For a better first figure: {folder.command(*caveat.command)}")
    rule_sets = counted(result.win_rates["rules"].n_unique(), "rule set")
    print(f"For the win rates under all {rule_sets}: {folder.command('analyse', 'win-rates')}")
    if not opens_dashboard:
        print(f"Next, explore the charts and replay games: {folder.command('dashboard')}")
