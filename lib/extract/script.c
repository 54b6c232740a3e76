#include "extract/script.h"

/* In several parts, since C promises no string of over 4,095 characters. */
/* clang-format off */
static const char opening[] =
    "#!/bin/sh\n"
    "# Loads the unload files in this folder. Written by mqlog-extract -u.\n"
    "# Without -y it only says what it would do. A file that has been loaded is renamed, so\n"
    "# running it again loads nothing twice.\n"
    "\\unalias -a # some shells start with aliases, which would hide the functions below\n"
    "set -u\n"
    "\n"
    "confirmed=no\n"
    "if [ \"${1-}\" = -y ]; then\n"
    "    confirmed=yes\n"
    "    shift\n"
    "fi\n"
    "case $#:${1-} in\n"
    "1:[!-]*) qmgr=$1 ;;\n"
    "*) echo 'usage: sh reload.sh [-y] QMGR' >&2; exit 2 ;;\n"
    "esac\n"
    "CDPATH='' cd -- \"$(dirname -- \"$0\")\" || exit 2\n"
    "listed=/\n"
    "can_load=no\n"
    "\n"
    "give_up() {\n"
    "    printf 'reload.sh: %s\\n' \"$1\" >&2\n"
    "    exit 1\n"
    "}\n"
    "\n"
    "# unclear FILE\n"
    "unclear() {\n"
    "    give_up \"a load of $1 is running, or was interrupted or unclear. Once no dmpmqmsg runs:\n"
    "Look at the queue, and at what its readers have taken. If the messages arrived,\n"
    "rename the file to $1.loaded. Then remove $1.loading.\"\n"
    "}\n"
    "\n"
    "# made_again FILE\n"
    "made_again() {\n"
    "    give_up \"these files were made again after $1 was loaded, and may repeat its\n"
    "messages. If they are to be loaded too, move $1.loaded out of this folder.\"\n"
    "}\n"
    "\n"
    "# describe FILE QUEUE COUNT\n"
    "describe() {\n"
    "    listed=$listed$1/\n"
    "    can_load=yes\n"
    "    if [ -d \"$1.loading\" ]; then\n"
    "        unclear \"$1\"\n"
    "    elif [ -f \"$1.loaded\" ]; then\n"
    "        [ ! -f \"$1\" ] || made_again \"$1\"\n"
    "        printf '%s: already loaded\\n' \"$1\"\n"
    "    elif [ -f \"$1\" ] && [ -r \"$1\" ]; then\n"
    "        printf '%s: %s message(s) to put on %s\\n' \"$1\" \"$3\" \"$2\"\n"
    "    else\n"
    "        give_up \"$1 is missing, or cannot be read\"\n"
    "    fi\n"
    "}\n"
    "\n"
    "# mention ACTION FILE COUNT REASON [QMGR]\n"
    "mention() {\n"
    "    listed=$listed$2/\n"
    "    [ \"$1\" = load ] || printf '%s: %s message(s) left alone: %s %s\\n' \"$2\" \"$3\" \"$4\" \"${5-}\"\n"
    "}\n"
    "\n";

static const char judging[] =
    "# failure_in STATUS COUNT: reads what dmpmqmsg said, since its status does not give the MQ reason.\n"
    "# Prints \"none\" if it names no reason, \"early\" if it names only reasons that come before\n"
    "# any commit, and otherwise \"unclear\". A commit can fail and yet have been completed.\n"
    "# A put that is refused is early only in a file of up to 200 messages: a dmpmqmsg that\n"
    "# did not honour -t-1 would have committed each 200.\n"
    "failure_in() {\n"
    "    LC_ALL=C tr -c 'A-Za-z0-9_./%' '[\\n*]' | LC_ALL=C tr '[:lower:]' '[:upper:]' | {\n"
    "        found=none before=''\n"
    "        while read -r word; do\n"
    "            word=${word%.}\n"
    "            case $before:$word in\n"
    "            *:) continue ;;\n"
    "            *:MQRC_NONE) reason='' ;;\n"
    "            *:MQRC_*) reason=${word#MQRC_} ;;\n"
    "            RETURNED:2?\?\? | REASON:2?\?\? | CODE:2?\?\? | RC:2?\?\? | MQRC:2?\?\?) reason=$word ;;\n"
    "            *:MQCMIT | *:COMMIT | *:COMMITTED) [ \"$1\" = 0 ] || found=unclear; reason='' ;;\n"
    "            *) reason='' ;;\n"
    "            esac\n"
    "            before=$word\n"
    "            case $reason in\n"
    "            '') ;;\n"
    "            2035 | NOT_AUTHORIZED | 2042 | OBJECT_IN_USE | 2058 | Q_MGR_NAME_ERROR | \\\n"
    "                2059 | Q_MGR_NOT_AVAILABLE | 2082 | UNKNOWN_ALIAS_BASE_Q | \\\n"
    "                2085 | UNKNOWN_OBJECT_NAME | 2087 | UNKNOWN_REMOTE_Q_MGR | \\\n"
    "                2538 | HOST_NOT_AVAILABLE | 2540 | UNKNOWN_CHANNEL_NAME)\n"
    "                [ \"$found\" = unclear ] || found=early\n"
    "                ;;\n"
    "            2024 | SYNCPOINT_LIMIT_REACHED | 2030 | MSG_TOO_BIG_FOR_Q | \\\n"
    "                2031 | MSG_TOO_BIG_FOR_Q_MGR | 2051 | PUT_INHIBITED | 2053 | Q_FULL)\n"
    "                [ \"$2\" -le 200 ] || found=unclear\n"
    "                [ \"$found\" = unclear ] || found=early\n"
    "                ;;\n"
    "            *) found=unclear ;;\n"
    "            esac\n"
    "        done\n"
    "        echo \"$found\"\n"
    "    }\n"
    "}\n"
    "\n";

static const char loading[] =
    "# load FILE QUEUE COUNT. Only one process can make the mark FILE.loading, and it stays\n"
    "# until the result is known. With -t-1, dmpmqmsg loads all of a file or none of it.\n"
    "load() {\n"
    "    mkdir \"$1.loading\" || give_up \"cannot mark $1 as being loaded\"\n"
    "    if [ ! -f \"$1.loaded\" ]; then\n"
    "        sync . 2>/dev/null # so that the mark outlasts a crash\n"
    "        said=$(dmpmqmsg -m \"$qmgr\" -o \"$2\" -f \"$1\" -t-1 2>&1)\n"
    "        status=$?\n"
    "        [ -z \"$said\" ] || printf '%s\\n' \"$said\" >&2\n"
    "        case $status:$(printf '%s\\n' \"$said\" | failure_in \"$status\" \"$3\") in\n"
    "        0:none) ;;\n"
    "        [!0]*:early | 12[67]:none) # the shell gives 126 or 127 if dmpmqmsg cannot be started\n"
    "            rmdir \"$1.loading\"\n"
    "            give_up \"$1 was not loaded. Mend the cause, and run this again.\"\n"
    "            ;;\n"
    "        *) unclear \"$1\" ;;\n"
    "        esac\n"
    "        mv -f \"$1\" \"$1.loaded\" || give_up \"$1 was loaded, but could not be renamed\"\n"
    "        printf '%s: loaded\\n' \"$1\"\n"
    "    fi\n"
    "    rmdir \"$1.loading\" || give_up \"$1 was loaded, but $1.loading could not be removed\"\n"
    "}\n"
    "\n";

static const char closing[] =
    "}\n"
    "\n"
    "each_file describe\n"
    "for file in *.mq.loaded; do\n"
    "    case $listed in\n"
    "    */\"${file%.loaded}\"/*) ;;\n"
    "    *) [ ! -f \"$file\" ] || made_again \"${file%.loaded}\" ;;\n"
    "    esac\n"
    "done\n"
    "if [ -n \"$meant_for\" ] && [ \"$meant_for\" != \"$qmgr\" ]; then\n"
    "    give_up \"these files were made with -m $meant_for, not for $qmgr\"\n"
    "fi\n"
    "if [ \"$can_load\" = no ]; then\n"
    "    [ \"$confirmed\" = no ] || give_up 'there is no file that this script can load'\n"
    "    echo 'There is no file that this script can load.'\n"
    "    exit 0\n"
    "fi\n"
    "echo 'This makes copies. Any originals that are still on a queue must be removed first.'\n"
    "if [ \"$confirmed\" = yes ]; then\n"
    "    each_file load\n"
    "else\n"
    "    echo 'Nothing was loaded. To load, run this again with -y.'\n"
    "fi\n";
/* clang-format on */

/* Inside single quotes nothing is special but the quote. */
static void add_quoted(struct buf *out, struct span word)
{
    buf_add_char(out, '\'');
    for (size_t i = 0; i < word.len; i++)
        buf_add(out, word.ptr[i] == '\'' ? SPAN("'\\''") : span_part(word, i, 1));
    buf_add_char(out, '\'');
}

void script_begin(struct buf *out, struct span qmgr)
{
    buf_add_string(out, opening);
    buf_add_string(out, judging);
    buf_add_string(out, loading);
    buf_add_string(out, "meant_for=");
    add_quoted(out, qmgr);
    buf_add_string(out, "\n\neach_file() {\n    :\n");
}

bool script_add_file(struct buf *out, struct span file, struct span queue, struct span other_qmgr,
                     uint64_t messages)
{
    const bool loads = queue.len && other_qmgr.len == 0;

    buf_add_string(out, loads ? "    \"$1\" " : "    mention \"$1\" ");
    add_quoted(out, file);
    buf_add_char(out, ' ');
    if (loads) {
        add_quoted(out, queue);
        buf_add_char(out, ' ');
    }
    buf_add_u64(out, messages);
    if (other_qmgr.len) {
        buf_add_string(out, " 'they are bound for queue manager' ");
        add_quoted(out, other_qmgr);
    } else if (!loads) {
        buf_add_string(out, " 'the input named no queue, so load them by hand'");
    }
    buf_add_char(out, '\n');
    return loads;
}

void script_end(struct buf *out)
{
    buf_add_string(out, closing);
}
