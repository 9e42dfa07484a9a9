# shellcheck shell=bash
# Bash completion for simverify. The words come from the program itself, so they stay current.

_simverify() {
    local program=$1 current=$2 previous=$3 words

    if ((COMP_CWORD == 1)); then
        words=$("$program" --help | sed -n 's/^  \([a-z0-9]*\) .*/\1/p')
    elif [[ $previous == --*reader ]]; then
        words=$("$program" readers | sed '1d; s/ .*//')
    elif [[ $previous == --*type ]]; then
        words="i8 i16 i32 i64 u8 u16 u32 u64 f16 bf16 f32 f64 e4m3fn e5m2 c64 c128"
    elif [[ $current == -* ]]; then
        words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE -- '--[a-z0-9-]+' | sort -u)
    fi
    mapfile -t COMPREPLY < <(compgen -W "${words:-}" -- "$current")
}

complete -o default -F _simverify simverify
