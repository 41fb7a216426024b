"""from_help.py PROGRAM FOLDER: writes the man page and the shell completions from --help."""

import gzip
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

OPTION = re.compile(r"^  (?:-(\w), |    )--([\w-]+)(?:=(\S+))? +(.*(?:\n {8,}.*)*)", re.MULTILINE)
PATHS = {"FILE", "DIR", "PATTERN", "[PATTERN]"}


@dataclass
class Option:
    short: str
    long: str
    value: str  # as --help shows it; empty for a flag
    help: str
    choices: list[str]

    def spellings(self) -> list[str]:
        return [f"-{self.short}"] * bool(self.short) + [f"--{self.long}"]


@dataclass
class Command:
    name: str
    operand: str
    summary: str
    own: list[Option]
    shared: list[Option]
    example: str

    def options(self) -> list[Option]:
        return self.own + self.shared


def output(*words: str) -> str:
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


def read_options(text: str, engines: list[str]) -> list[Option]:
    options = []
    for short, long, value, lines in OPTION.findall(text):
        help = " ".join(lines.split())
        listed = re.search(r"(?:\w+, )+\w+ or \w+$", help) if value == "LEVEL" else None
        choices = re.split(", | or ", listed[0]) if listed else value.split("|") * ("|" in value)
        options.append(Option(short, long, value, help, engines if long == "engine" else choices))
    return options


def read_commands(program: str, overview: str) -> list[Command]:
    commands = []
    for line in overview.split("\n\n")[2].splitlines():
        name, operand, summary = re.findall(r"  (\w+) +(\[?[A-Z]\S*[A-Z]\]?)? +(.*)", line)[0]
        text = output(program, name, "--help")
        engines = re.findall(r"^Engines: (.*)", text, re.MULTILINE)[0].split(", ")
        own, shared = (read_options(part, engines) for part in text.split("of every command:"))
        example = re.findall(r"^Example: (.*)", text, re.MULTILINE)[0]
        commands.append(Command(name, operand, summary, own, shared, example))
    return commands


def roff(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("^", "\\(ha")


def man_options(options: list[Option]) -> list[str]:
    lines = []
    for option in options:
        names = ", ".join(f"\\fB{roff(name)}\\fR" for name in option.spellings())
        choices = f"; one of {', '.join(option.choices)}" if option.long == "engine" else ""
        lines += [".TP", f"{names} \\fI{roff(option.value)}\\fR", roff(option.help + choices)]
    return lines


def man_page(commands: list[Command], version: str, purpose: str) -> list[str]:
    lines = [f'.TH VIVACE 1 "" "{version}"', ".nh", ".ad l", ".SH NAME"]
    lines += [f"vivace \\- {purpose.removeprefix('vivace ').rstrip('.')}", ".SH SYNOPSIS", ".nf"]
    lines += [f"\\fBvivace {c.name}\\fR \\fI{c.operand}\\fR [\\fIOPTION\\fR...]" for c in commands]
    lines += [".fi", ".SH DESCRIPTION", roff(purpose)]
    lines += ["A PATTERN is a file, \\- for standard input, or an apgcode.", ".SH COMMANDS"]
    for command in commands:
        lines += [f".SS {command.name}", roff(command.summary + "."), *man_options(command.own)]
    lines += [".SH OPTIONS OF EVERY COMMAND", *man_options(commands[0].shared)]
    lines += [".SH EXAMPLES", ".nf", *(roff(command.example) for command in commands), ".fi"]
    lines += [".SH EXIT STATUS", "0 done, 1 bad input or a failed run, 2 wrong usage,"]
    return [*lines, "130 interrupted.", ".SH SEE ALSO", "The full manual is in share/doc/vivace."]


BASH = """\
_vivace() {
    local word=$2 before=$3 words
    [[ $word != = ]] || word=
    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
    if ((COMP_CWORD == 1)); then
        words='%s --help --version'
    else
        case "${COMP_WORDS[1]} $before $word" in
%s
        *) compopt -o default 2>/dev/null ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -F _vivace vivace"""


def bash(commands: list[Command]) -> list[str]:
    cases = []
    for command in commands:
        for option in command.options():
            if option.value and option.value not in PATHS:
                patterns = " | ".join(f"'{command.name} {name} '*" for name in option.spellings())
                cases.append(f"{patterns}) words='{' '.join(option.choices)}' ;;")
        names = " ".join(f"--{option.long}" for option in command.options())
        cases.append(f"'{command.name} '*' -'*) words='{names}' ;;")
    body = "\n".join(" " * 8 + case for case in cases)
    return [BASH % (" ".join(command.name for command in commands), body)]


def zsh_specs(option: Option) -> list[str]:
    help = re.sub(r"[][\\]", r"\\\g<0>", option.help)
    listed = f"({' '.join(option.choices)})" if option.choices else " "
    action = {"FILE": "_files", "DIR": "_files -/"}.get(option.value, listed)
    value = ":{}:{}".format(option.value.replace(":", "\\:"), action) if option.value else ""
    joins = ["+", "="][not option.short :] if option.value else ["", ""]
    return [f"{name}{joins[i]}[{help}]{value}" for i, name in enumerate(option.spellings())]


def zsh(commands: list[Command]) -> list[str]:
    described = shlex.join(f"{command.name}:{command.summary}" for command in commands)
    lines = ["#compdef vivace", "if ((CURRENT == 2)); then", f"    local commands=({described})"]
    lines += ["    _describe command commands", "    return", "fi", "shift words", "((CURRENT--))"]
    lines.append("case $words[1] in")
    for command in commands:
        specs = [spec for option in command.options() for spec in zsh_specs(option)]
        if command.operand:
            specs.append(f"1:{command.operand}:{'_files' if command.operand in PATHS else ' '}")
        lines += [f"{command.name}) _arguments -s \\"]
        lines += [*(f"    {shlex.quote(spec)} \\" for spec in specs), "    ;;"]
    return [*lines, "esac"]


def fish(commands: list[Command]) -> list[str]:
    rules = []
    for command in commands:
        rules.append(["-n", "__fish_use_subcommand", "-f", "-a", command.name])
        rules[-1] += ["-d", command.summary]
        for option in command.options():
            rule = ["-n", f"__fish_seen_subcommand_from {command.name}", "-l", option.long]
            rule += ["-s", option.short] * bool(option.short)
            rule += ["-r" if option.value in PATHS else "-x"] * bool(option.value)
            rule += ["-a", " ".join(option.choices)] * bool(option.choices)
            rules.append([*rule, "-d", option.help])
    return [shlex.join(["complete", "-c", "vivace", *rule]) for rule in rules]


def main(program: str, folder: str) -> None:
    overview = output(program, "--help")
    commands = read_commands(program, overview)
    page = man_page(commands, output(program, "--version").strip(), overview.splitlines()[0])
    Path(folder, "vivace.1.gz").write_bytes(gzip.compress("\n".join([*page, ""]).encode(), mtime=0))
    for shell in (bash, zsh, fish):
        Path(folder, f"vivace.{shell.__name__}").write_text("\n".join([*shell(commands), ""]))


if __name__ == "__main__":
    main(*sys.argv[1:])
