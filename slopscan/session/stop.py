"""The end of a turn: any goal, then one final review, then at most one reminder."""

from slopscan.findings import Level, Result
from slopscan.session.conversation import Conversation, Origin, Phase
from slopscan.session.deadline import Deadline
from slopscan.session.events import SILENCE, Answer, Request
from slopscan.session.goal.pursuit import claim_goal, pursue
from slopscan.session.log import log_failure
from slopscan.session.protection import protected_among
from slopscan.session.review import Review, reminder
from slopscan.session.statistics import record_turn
from slopscan.session.switches import is_on
from slopscan.session.turn import Turn, contract_of
from slopscan.wording import listed

REVIEW_SECONDS = 50
_AFTER_REVIEW = (Phase.REVIEWED, Phase.REMINDED)
_BASE_NOTES = {
    Origin.SESSION: "No prompt was seen, so this covers everything since the session started.",
    Origin.HEAD: "No prompt or session start was seen, so this covers everything since HEAD, whoever wrote it.",
}


def end_turn(request: Request, conversation: Conversation, deadline: Deadline) -> Answer:
    state, workspace = conversation.state, conversation.workspace
    is_busy = request.is_waiting or (state.phase in _AFTER_REVIEW and request.is_continuation is not False)
    if not is_busy and (goal := claim_goal(request, workspace)):
        if follow_up := pursue(goal, request, workspace, deadline):
            # The turn stays open, so that one review covers all the work towards the goal.
            state.base = state.last_stop if state.phase in _AFTER_REVIEW else state.base
            state.phase, state.last_stop = Phase.WORKING, None
            return Answer(follow_up=follow_up)
        request = request._replace(is_continuation=False)
    return (
        _close(request, conversation, deadline)
        if workspace.is_repository and is_on("FINAL_REVIEW_ENFORCE")
        else SILENCE
    )


def _close(request: Request, conversation: Conversation, deadline: Deadline) -> Answer:
    state, turn = conversation.state, Turn(conversation)
    deadline.allow(REVIEW_SECONDS)
    if state.phase in _AFTER_REVIEW:
        if request.is_continuation is not False or request.is_aborted:
            return _after_review(request, turn)
        if state.last_stop and (state.last_stop.commit, state.last_stop.overlay) == (turn.now.commit, turn.now.overlay):
            return SILENCE
        turn.begin(Origin.LAST_STOP, Phase.WORKING, state.last_stop)
    if request.is_aborted:
        state.phase, state.last_stop = Phase.WORKING, turn.now
        return SILENCE
    if request.is_continuation or request.is_waiting:
        return SILENCE
    if not (turn.touched or turn.touched_inner_repositories):
        if state.phase is Phase.WORKING:
            _record(turn, standing={})
        turn.begin(Origin.LAST_STOP, Phase.IDLE)
        return SILENCE
    return _review(request, turn, deadline)


def _review(request: Request, turn: Turn, deadline: Deadline) -> Answer:
    conversation, state = turn.conversation, turn.state
    review = Review(contract_of(conversation), turn.touched, _notes(turn))
    state.phase, state.last_stop, state.pending = Phase.REVIEWED, turn.now, []
    # The brake is armed first: if it cannot be saved, no review goes out, and so none can repeat.
    conversation.save()
    unfinished = Answer(follow_up=review.render(None, "it ran out of time"))
    deadline.allow(REVIEW_SECONDS, unfinished if request.can_continue else SILENCE)
    try:
        result = _scan(turn)
    except Exception as error:
        log_failure("final review", error)
        return Answer(follow_up=review.render(None, str(error))) if request.can_continue else SILENCE
    workspace = conversation.workspace
    is_wanted = (workspace.settings.review or workspace.user_settings.review) == "always" or _has_news(result)
    if request.can_continue and is_wanted:
        return Answer(follow_up=review.render(result))
    turn.begin(Origin.LAST_STOP, Phase.IDLE)
    return SILENCE


def _after_review(request: Request, turn: Turn) -> Answer:
    may_remind = turn.state.phase is Phase.REVIEWED and not request.is_aborted
    turn.state.phase = Phase.REMINDED
    turn.conversation.save()
    errors = [finding for finding in _scan(turn).findings if finding.level is Level.ERROR]
    if errors and may_remind:
        turn.state.last_stop = turn.now
        return Answer(follow_up=reminder(errors))
    turn.begin(Origin.LAST_STOP, Phase.IDLE)
    return SILENCE


def _scan(turn: Turn) -> Result:
    """Also brings the turn's statistics up to date."""
    result = turn.scan()
    _record(turn, {one.fingerprint: one.rule for one in result.findings if one.level is not Level.HINT})
    return result


def _record(turn: Turn, standing: dict[str, str]) -> None:
    conversation, state = turn.conversation, turn.state
    state.raised |= standing
    started = state.base.time if state.base else 0
    record_turn(f"{conversation.folder.name} {started}", conversation.workspace.root, state.raised, standing)


def _has_news(result: Result) -> bool:
    return any(one.level is not Level.HINT for one in result.findings) or any(file.failed for file in result.skipped)


def _notes(turn: Turn) -> list[str]:
    conversation, state = turn.conversation, turn.state
    notes = []
    if inner := turn.touched_inner_repositories:
        notes.append(f"Not reviewed, as it is a repository of its own: {listed(inner)}")
    if protected := protected_among(turn.touched, conversation.workspace):
        notes.append(f"The `protected` setting forbids changing {listed(protected)}. Undo that, or tell the user why.")
    if state.origin in _BASE_NOTES:
        notes.append(_BASE_NOTES[state.origin])
    if state.base and conversation.workspace.was_shared(conversation.identity, state.base.time):
        notes.append(
            "Another session also worked in this checkout, so some of this may not be yours. Leave that alone."
        )
    return notes
