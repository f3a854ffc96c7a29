"""The part of `subloom check` that reads the words: grammar, spelling and terms."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine import languages
from engine.cli import notify
from engine.errors import UserError
from engine.subtitles.checks import Finding
from engine.subtitles.cue import Cue

# The rest is imported on need, so that a check of style alone starts as quickly as it can.
if TYPE_CHECKING:
    from engine.correct.proposal import Proposal
    from engine.translate.glossary import Glossary


@dataclass(frozen=True, slots=True)
class Wording:
    # Those that were checked.
    kinds: list[str] = field(default_factory=list)
    proposals: "list[Proposal]" = field(default_factory=list)
    # Why grammar was not checked, though the language has a corrector.
    failure: str = ""

    def applied_to(self, cues: list[Cue]) -> list[Cue]:
        if not self.proposals:
            return cues
        from engine.correct.proposal import mended

        by_id = defaultdict(list)
        for proposal in self.proposals:
            by_id[proposal.cue_id].append(proposal)
        return [replace(cue, target=mended(cue.target, by_id[cue.id])) for cue in cues]


def glossaries(
    file: Path | None, series: str | None, source: str | None, target: str
) -> "list[Glossary]":
    """With no source language, all that the series has into `target`."""
    if file and not source:
        raise UserError(f"{file}: give --from, the language of its terms")
    from engine.memory.series import open_series

    folder = open_series(series).folder
    found = [file] if file else sorted(folder.glob(f"glossary.{source or '*'}.{target}.csv"))
    if not found:
        return []
    from engine.translate.glossary.files import read_glossary

    return [read_glossary(path, (source or path.name.split(".")[1], target)) for path in found]


def term_findings(cues: list[Cue], glossaries: "list[Glossary]") -> list[Finding]:
    if not glossaries:
        return []
    from engine.translate.glossary.flags import term_faults, waiver

    return [
        Finding(waiver(fault.entry), cue.id, fault.message)
        for glossary in glossaries
        for row, cue in enumerate(cues)
        for fault in term_faults(cues, row, glossary)
    ]


def check(
    cues: list[Cue], language: str, kinds: list[str], glossaries: "list[Glossary]", source: str
) -> Wording:
    """Says which of `kinds` the language lacks, and refuses if that leaves nothing to check."""
    if kinds == ["style"]:
        return Wording()
    from tqdm import tqdm

    from engine.cli.progress import download_bar
    from engine.correct.brief import Brief
    from engine.correct.passages import LONGEST_CUE
    from engine.correct.proofreader import KINDS, offered_kinds, open_proofreader
    from engine.correct.proposal import GRAMMAR

    offered = offered_kinds(language)
    wanted = [kind for kind in kinds if kind in offered]
    if lacking := [kind for kind in kinds if kind in KINDS and kind not in offered]:
        message = f"there is no {' or '.join(lacking)} check for {languages.name(language)}"
        if GRAMMAR in offered and not languages.has_spaces(language):
            message += "; the grammar check finds wrong characters"
        if lacking == kinds:
            raise UserError(message)
        notify(f"Note: {message}.")
    if not wanted:
        return Wording()

    for cue in (cue for cue in cues if len(cue.target) > LONGEST_CUE):
        notify(
            f"Note: cue {cue.id} has over {LONGEST_CUE:,} characters; its words are not checked."
        )
    failure = ""
    try:
        with download_bar(desc="Downloading") as progress:
            reader = open_proofreader(language, wanted, notify, progress)
    except UserError as error:
        if not set(kinds) - {GRAMMAR, *lacking}:
            raise
        wanted, failure = [kind for kind in wanted if kind != GRAMMAR], str(error)
        reader = open_proofreader(language, wanted)
    brief = Brief(tuple(term for each in glossaries for term in Brief.of(each).terms), source)
    proposals: list[Proposal] = []
    with tqdm(total=len(cues), unit=" cues", delay=2, leave=False, disable=None) as bar:
        for batch in reader.batches(cues, range(len(cues)), brief):
            proposals += (each for found in batch.values() for each in found if each.kind in wanted)
            bar.update(len(batch))
    return Wording(wanted, proposals, failure)
