"""Routes each event to its behaviour. Each is imported only when needed, as most hooks must be quick."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from slopscan.session.deadline import Deadline
from slopscan.session.events import SILENCE, Answer, Event, Request
from slopscan.session.log import log_failure
from slopscan.session.switches import is_on
from slopscan.session.workspace import Workspace

if TYPE_CHECKING:
    from slopscan.session.conversation import Conversation

_SWITCHES = {
    Event.PRE_SHELL: "PERM_GATE_ENFORCE",
    Event.POST_EDIT: "SCOPE_REFRESH_ENFORCE",
    Event.POST_TOOL: "SCOPE_REFRESH_ENFORCE",
}


def respond(request: Request, deadline: Deadline, check_install: Callable[[Workspace], str]) -> Answer:
    """`check_install` gives a sentence when the installed hooks are out of step with this version."""
    if not is_on(_SWITCHES.get(request.event, "HOOKS_ENFORCE")):
        return SILENCE
    workspace = Workspace(request.folder)
    match request.event:
        case Event.PRE_SHELL:
            from slopscan.session.gate import guard_command

            return guard_command(request, workspace) if request.command else SILENCE
        case Event.PRE_EDIT:
            from slopscan.session.protection import guard_edit

            return guard_edit(request)
        case Event.SESSION_START:
            return _start(request, workspace, deadline, check_install)
    from slopscan.session.conversation import opened, settled_workspace

    if request.event is not Event.PROMPT or not workspace.is_repository:
        workspace = settled_workspace(request.conversation, workspace)
    with opened(request.conversation, workspace) as conversation:
        is_repeat = request.event in (Event.PROMPT, Event.STOP) and conversation.is_echo(request)
        return SILENCE if is_repeat else _advance(request, conversation, deadline)


def _start(
    request: Request, workspace: Workspace, deadline: Deadline, check_install: Callable[[Workspace], str]
) -> Answer:
    from slopscan.session.conversation import opened
    from slopscan.session.start import doctrine, start_session

    answer = Answer(context=doctrine(workspace, check_install(workspace)))
    deadline.allow(15, answer)
    try:
        with opened(request.conversation, workspace) as conversation:
            if conversation.is_echo(request):
                return SILENCE
            start_session(conversation)
    except Exception as error:
        log_failure("session start", error)
    return answer


def _advance(request: Request, conversation: "Conversation", deadline: Deadline) -> Answer:
    if request.event is Event.PROMPT:
        from slopscan.session.start import take_prompt

        return take_prompt(request, conversation)
    if request.event is Event.POST_TOOL:
        pending, conversation.state.pending = conversation.state.pending, []
        return Answer(context="\n".join(pending))
    if request.event is Event.POST_EDIT:
        from slopscan.session.edits import follow_edit

        is_tracked = request.paths and conversation.workspace.is_repository
        return follow_edit(request, conversation, deadline) if is_tracked else SILENCE
    from slopscan.session.stop import end_turn

    return end_turn(request, conversation, deadline)
