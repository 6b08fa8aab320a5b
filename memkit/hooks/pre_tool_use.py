"""PreToolUse: deny a shell command that would show a protected file."""

from memkit.hooks.tool_call import ToolCall


def handle(call: ToolCall) -> dict[str, object]:
    command = call.input.get("command")
    if call.tool == "Bash" and isinstance(command, str) and call.protected.rules:
        from memkit.guard.denial import denial

        if found := denial(command, call.cwd, call.protected):
            return call.reply(permissionDecision="deny", permissionDecisionReason=found.reason)
    return call.reply()
