"""After an edit: keeps the contract current, and tells the agent early of what is cheapest to mend early."""

from slopscan.findings import Finding, Level
from slopscan.session.contract import NAME, Contract, is_held_by, read_contract, write_contract
from slopscan.session.conversation import Conversation, Phase
from slopscan.session.deadline import Deadline
from slopscan.session.events import MARKER, SILENCE, Answer, Request
from slopscan.session.housekeeping import is_warming
from slopscan.session.log import log_failure
from slopscan.session.turn import Turn, contract_of
from slopscan.wording import listed, printable, shortened

_SCAN_SECONDS = 12
_MOST_FINDINGS = 5
_DUPLICATION = 2


def follow_edit(request: Request, conversation: Conversation, deadline: Deadline) -> Answer:
    workspace, state = conversation.workspace, conversation.state
    names = [workspace.relative((request.folder / path).resolve()) for path in request.paths]
    paths = [name for name in names if name and name != NAME]
    if not paths:
        return _follow_contract(request, conversation) if NAME in names else SILENCE
    contract = _update_contract(conversation, paths)
    workspace.note_activity(conversation.identity)
    if state.phase is Phase.IDLE:
        state.phase = Phase.WORKING
    conversation.save()
    lines = [_reminder(contract, paths)]
    deadline.allow(_SCAN_SECONDS, Answer(context=lines[0]) if request.takes_context else SILENCE)
    try:
        # A scan would repeat the warming's work and hold the agent up. The review still gives these findings.
        lines += [] if is_warming(workspace) else _news(conversation, paths)
    except Exception as error:
        log_failure("scan after an edit", error)
    if request.takes_context:
        return Answer(context="\n".join(lines))
    state.pending = [lines[0], *state.pending[1:], *lines[1:]][: 2 * _MOST_FINDINGS]
    return SILENCE


def _follow_contract(request: Request, conversation: Conversation) -> Answer:
    root = conversation.workspace.root
    if read_contract(root) is None and (root / NAME).exists():
        return Answer(context=f"{MARKER} {NAME} is no JSON object now. Mend it.") if request.takes_context else SILENCE
    _update_contract(conversation, [])
    return SILENCE


def _update_contract(conversation: Conversation, paths: list[str]) -> Contract:
    """Also puts back the prompt, if the agent changed it."""
    contract = contract_of(conversation)
    for path in paths:
        contract.note_edit(path)
    if is_held_by(conversation.workspace, conversation.identity):
        write_contract(conversation.workspace, conversation.identity, contract)
    return contract


def _reminder(contract: Contract, paths: list[str]) -> str:
    intent = " ".join(contract.strings("intent"))
    if not intent:
        return f"{MARKER} Scope: fill in `intent`, `files` and `acceptance` in {NAME}."
    strays = [path for path in paths if contract.declared and not contract.declares(path)]
    warning = f" You did not declare {listed(strays)}: is that needed for this?" if strays else ""
    return printable(f"{MARKER} Scope: {shortened(intent, 200)}{warning}")


def _news(conversation: Conversation, paths: list[str]) -> list[str]:
    from slopscan.report.text import finding_line

    raised = conversation.state.raised
    findings = Turn(conversation).scan().findings
    news = [one for one in findings if one.path in paths and _is_urgent(one) and one.fingerprint not in raised]
    raised.update((one.fingerprint, one.rule) for one in news[:_MOST_FINDINGS])
    return [finding_line(one) for one in news[:_MOST_FINDINGS]]


def _is_urgent(finding: Finding) -> bool:
    """The rest, such as unused code, is normal in the middle of a task."""
    return finding.level is Level.ERROR or (finding.item == _DUPLICATION and finding.level is Level.WARNING)
