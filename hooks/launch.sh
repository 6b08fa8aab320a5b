#!/bin/sh
# The plugin's hook: run the installed memkit. It always exits 0, since 2 would cancel a compaction.

for program in \
    "$(command -v memkit)" \
    "${PIPX_BIN_DIR:+$PIPX_BIN_DIR/memkit}" \
    "${UV_TOOL_BIN_DIR:+$UV_TOOL_BIN_DIR/memkit}" \
    "${XDG_BIN_HOME:+$XDG_BIN_HOME/memkit}" \
    "${HOME:+$HOME/.local/bin/memkit}"
do
    # A relative entry in PATH would run a file of the project's.
    case $program in /* | [A-Za-z]:*) ;; *) continue ;; esac
    if [ -f "$program" ] && [ -x "$program" ]; then
        "$program" hook
        exit 0
    fi
done

# What the compaction hooks print reaches the summariser, so only a session's start gets the hint.
[ -t 0 ] && exit 0
payload=
while IFS= read -r line || [ -n "$line" ]; do payload=$payload$line; done
case $payload in
    *'"source":"compact"'* | *'"source": "compact"'*) ;;
    *'"hook_event_name":"SessionStart"'* | *'"hook_event_name": "SessionStart"'*)
        printf '{"systemMessage": "%s %s"}\n' \
            'The memkit plugin cannot find the memkit command, so no checkpoints are saved.' \
            'In a clone of memkit, run: pipx install . (or: uv tool install .)'
        ;;
esac
exit 0
