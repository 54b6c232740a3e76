#include "extract/script.h"

static const char opening[] =
    "#!/bin/sh\n"
    "# Loads the unload files in this folder. Written by mqlog-extract -u.\n"
    "# Without -y it only says what it would do. A file that has been loaded is renamed, so\n"
    "# running it again loads nothing twice.\n"
    "set -u\n"
    "\n"
    "confirmed=no\n"
    "if [ \"${1-}\" = -y ]; then\n"
    "    confirmed=yes\n"
    "    shift\n"
    "fi\n"
    "case $#:${1-} in\n"
    "1:[!-]*) qmgr=$1 ;;\n"
    "*) echo 'usage: sh reload.sh [-y] QMGR' >&2 && exit 2 ;;\n"
    "esac\n"
    "CDPATH='' cd -- \"$(dirname -- \"$0\")\" || exit 2\n"
    "\n"
    "stop() {\n"
    "    printf 'reload.sh: %s\\n' \"$1\" >&2\n"
    "    exit 1\n"
    "}\n"
    "\n"
    "# describe FILE QUEUE COUNT\n"
    "describe() {\n"
    "    if [ -d \"$1.loading\" ]; then\n"
    "        stop \"a load of $1 is running, or was interrupted or unclear. Look at the queue. If "
    "the messages "
    "are\n"
    "there, rename the file to $1.loaded. Then remove $1.loading.\"\n"
    "    elif [ -f \"$1\" ] && [ -f \"$1.loaded\" ]; then\n"
    "        stop \"$1 was made again after being loaded. If it is to be loaded too, remove "
    "$1.loaded.\"\n"
    "    elif [ -f \"$1\" ]; then\n"
    "        printf '%s: %s message(s) to put on %s\\n' \"$1\" \"$3\" \"$2\"\n"
    "    elif [ -f \"$1.loaded\" ]; then\n"
    "        printf '%s: already loaded\\n' \"$1\"\n"
    "    else\n"
    "        stop \"$1 is missing\"\n"
    "    fi\n"
    "}\n"
    "\n"
    "# load FILE QUEUE COUNT. With -t-1, dmpmqmsg loads all of a file or none of it. Its status "
    "is\n"
    "# the MQ reason modulo 256, so 0 can hide reason 2048, and 217 is a broken connection. After\n"
    "# those, or a signal, the result is not known, and the mark stays.\n"
    "load() {\n"
    "    mkdir \"$1.loading\" || stop \"cannot mark $1 as being loaded\"\n"
    "    if [ -f \"$1\" ]; then\n"
    "        said=$(dmpmqmsg -m \"$qmgr\" -o \"$2\" -f \"$1\" -t-1 2>&1)\n"
    "        status=$?\n"
    "        [ -z \"$said\" ] || printf '%s\\n' \"$said\" >&2\n"
    "        case $status:$said in\n"
    "        0:*MQRC_[!N]* | 0:*MQRC_NO[!N]* | 0:*eturned*2048* | 0:*eason*2048* | 0:*RC?2048* | "
    "\\\n"
    "            129:* | 1[345][0-9]:* | 217:* | 25[6-9]:* | 2[6-9][0-9]:* | 3[0-9][0-9]:*)\n"
    "            describe \"$@\"\n"
    "            ;;\n"
    "        [!0]*)\n"
    "            rmdir \"$1.loading\"\n"
    "            stop \"$1 was not loaded. Mend the cause, and run this again.\"\n"
    "            ;;\n"
    "        esac\n"
    "        mv -f \"$1\" \"$1.loaded\" || stop \"$1 was loaded, but could not be renamed\"\n"
    "        printf '%s: loaded\\n' \"$1\"\n"
    "    fi\n"
    "    rmdir \"$1.loading\"\n"
    "}\n"
    "\n"
    "# mention ACTION FILE COUNT REASON\n"
    "mention() {\n"
    "    [ \"$1\" = load ] || printf '%s: %s message(s) left alone: %s %s\\n' \"$2\" \"$3\" \"$4\" "
    "\"${5-}\"\n"
    "}\n"
    "\n";

static const char closing[] =
    "}\n"
    "\n"
    "each_file describe\n"
    "if [ -n \"$meant_for\" ] && [ \"$meant_for\" != \"$qmgr\" ]; then\n"
    "    stop \"these files were made with -m $meant_for, not for $qmgr\"\n"
    "fi\n"
    "echo 'This makes copies. Any originals that are still on a queue must be removed first.'\n"
    "if [ \"$confirmed\" = yes ]; then\n"
    "    each_file load\n"
    "else\n"
    "    echo 'Nothing was loaded. To load, run this again with -y.'\n"
    "fi\n";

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
    buf_add_string(out, "meant_for=");
    add_quoted(out, qmgr);
    buf_add_string(out, "\n\neach_file() {\n    :\n");
}

void script_add_file(struct buf *out, struct span file, struct span queue, struct span other_qmgr,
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
}

void script_end(struct buf *out)
{
    buf_add_string(out, closing);
}
