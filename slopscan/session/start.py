"""The start of a session, and of each turn."""

from slopscan import __version__
from slopscan.folders import shipped_folder
from slopscan.session.contract import Contract, starts_new_task, write_contract
from slopscan.session.conversation import Conversation, Origin, Phase
from slopscan.session.events import MARKER, MAX_CHARACTERS, SILENCE, Answer, Request
from slopscan.session.housekeeping import sweep_old_conversations, warm_cache
from slopscan.session.switches import is_on
from slopscan.session.turn import Turn, contract_of
from slopscan.session.workspace import Workspace
from slopscan.settings_files import read_text

_NOT_FROM_THE_USER = (MARKER, "<task-notification>", "<system-reminder>", "<system_notification>")


def start_session(conversation: Conversation) -> None:
    conversation.state.has_doctrine = True
    sweep_old_conversations()
    if conversation.workspace.is_repository:
        turn = Turn(conversation)
        if conversation.state.base is None:
            conversation.settle_here()
            turn.begin(Origin.SESSION, Phase.IDLE)
        _prepare_reviews(turn)


def take_prompt(request: Request, conversation: Conversation) -> Answer:
    if request.prompt.lstrip(' \t\n"').startswith(_NOT_FROM_THE_USER):
        return SILENCE
    state, workspace = conversation.state, conversation.workspace
    workspace.note_prompt(request.prompt)
    if workspace.is_repository:
        turn = Turn(conversation)
        conversation.settle_here()
        # Some hosts send no session start.
        if state.base is None:
            sweep_old_conversations()
            _prepare_reviews(turn)
        if state.phase is Phase.WORKING and state.base:
            turn.resume()
        else:
            turn.begin(Origin.PROMPT, Phase.WORKING)
        workspace.note_activity(conversation.identity)
        _record_prompt(request.prompt, conversation)
    if request.misses_session_start and not state.has_doctrine:
        state.has_doctrine = True
        return Answer(context=doctrine(workspace))
    return SILENCE


def doctrine(workspace: Workspace, notice: str = "") -> str:
    """`notice` says that the installed hooks are out of step. At most one such line is added."""
    own = (workspace.root / workspace.settings.doctrine).resolve()
    text = read_text(own) if workspace.relative(own) else None
    if workspace.settings.doctrine and text is None:
        notice = f"The setting `doctrine` names {workspace.settings.doctrine}, which is no file in this repository."
    text = text or (shipped_folder("checklist") / "doctrine.md").read_text(encoding="utf-8")
    notice = workspace.settings_error or version_mismatch(workspace.settings.required_version) or notice
    line = f"\n{MARKER} Tell the user: {notice}"[:500] if notice else ""
    return text.strip()[: MAX_CHARACTERS - len(line)] + line


def version_mismatch(required: str) -> str:
    if not required:
        return ""
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        fits = SpecifierSet(f"=={required}" if required[0].isdigit() else required).contains(__version__)
    except InvalidSpecifier:
        return f"The setting `required-version` is `{required}`, which is no version range such as `>=0.1`."
    return "" if fits else f"This project requires slopscan {required}, but {__version__} is installed."


def _record_prompt(prompt: str, conversation: Conversation) -> None:
    contract = Contract({}) if starts_new_task(prompt) else contract_of(conversation)
    contract.fields["prompt"] = prompt
    conversation.state.contract = contract.fields
    if is_on("INTENT_PRECOMPILE_ENFORCE"):
        write_contract(conversation.workspace, conversation.identity, contract)


def _prepare_reviews(turn: Turn) -> None:
    if is_on("FINAL_REVIEW_ENFORCE"):
        warm_cache(turn.conversation.workspace, len(turn.snapshots.now.ids))
