#include "extract/replay.h"

#include <inttypes.h>

#include "extract/script.h"
#include "mq/unload_writer.h"
#include "stream/escape.h"

/* One file is one unit of work, and MAXUMSGS is usually 10,000. */
enum { MESSAGES_PER_FILE = 5000 };

/* The report options that make a queue manager send a message. */
enum { REPORTS_THAT_FIRE = 0x4 | 0x100 | 0x800 | 0x200000 | 0x1000000 | 0x1 | 0x2 };

struct replay_file {
    struct outfile out;
    struct buf name, queue, other_qmgr;
    uint64_t messages;
};

struct unload_target {
    struct replay_file *file;
    unsigned files;
};

static const char *const skip_reasons[SKIP_COUNT] = {
    [SKIP_DAMAGED] = "damaged",
    [SKIP_NO_DATA] = "dumped without data",
    [SKIP_UNNAMED] = ("the queue is known only as qid:; dump again with the object catalogue, or "
                      "set column 5 with awk"),
    [SKIP_BAD_NAME] = "the destination cannot be an MQ name",
    [SKIP_COMPACTION] = "a compaction copy, or suspected of being one",
    [SKIP_VERSION] = ("its header's version is not known (assumed=version): check the fields, then "
                      "put AcceptVersion and the number in a layout file; see mqlog-layout(5)"),
    [SKIP_LAYOUT] = ("its header's fields may not be where the layout has them (assumed=layout); "
                     "see mqlog-layout(5)"),
    [SKIP_UNCOMMITTED] = "the put did not commit, or is not known to have",
    [SKIP_DOUBTED] = "its unload file may have been cut or changed (see doubt=)",
    [SKIP_NOT_LIVE] = "no longer on the queue (live=no)",
    [SKIP_NOT_KNOWN_LIVE] = "not known to be still on the queue (live=unknown)",
    [SKIP_TRANSMISSION] = "it has a transmission header",
    [SKIP_SYSTEM] = "bound for a SYSTEM queue",
    [SKIP_REPEAT] = "its MsgId is already written",
};

void replay_open(struct replay *replay)
{
    outfile_make_folder(replay->folder);
    outfile_begin(&replay->script, replay->folder, SPAN("reload.sh"), replay->replace);
}

static bool is_printable(char c)
{
    return c >= ' ' && c <= '~';
}

static bool can_be_name(const struct buf *name)
{
    return name->len <= NAME_SIZE && span_all(buf_span(name), is_printable);
}

static bool has_transmission_header(const struct chain *chain)
{
    for (size_t i = 0; i < chain->count; i++)
        if (chain->headers[i].kind == HEADER_XQH)
            return true;
    return strcmp(chain->labels.format, header_types[HEADER_XQH].format) == 0;
}

static enum skip reason_never_to_write(struct replay *replay, const struct row *row)
{
    const enum unpack_result result = unpack_row(&replay->message, row);

    unescape_into(&replay->queue, row->col[COL_QUEUE]);
    unescape_into(&replay->qmgr,
                  row_attr(row, row_has(row, ATTR_DESTQM) ? ATTR_DESTQM : ATTR_QMGR));
    if (result != UNPACK_WHOLE)
        return result == UNPACK_DAMAGED ? SKIP_DAMAGED : SKIP_NO_DATA;
    if (queue_is_unnamed(buf_span(&replay->queue)))
        return SKIP_UNNAMED;
    return can_be_name(&replay->queue) && can_be_name(&replay->qmgr) ? SKIP_NONE : SKIP_BAD_NAME;
}

static enum skip reason_to_hold_back(const struct replay *replay, const struct row *row)
{
    const struct span live = row_attr(row, ATTR_LIVE);

    if (row->outcome == OUTCOME_COMPACTION || row_assumes(row, ASSUMED_COMPACTION))
        return SKIP_COMPACTION;
    if (row_assumes(row, ASSUMED_LAYOUT))
        return SKIP_LAYOUT;
    if (row_assumes(row, ASSUMED_VERSION))
        return SKIP_VERSION;
    if (row->op == OP_PUT && (row->outcome != OUTCOME_COMMITTED || row_assumes(row, ASSUMED_GAP)))
        return SKIP_UNCOMMITTED;
    if (row_doubts(row) & (DOUBT_UNTERMINATED | DOUBT_UNEVEN | DOUBT_SQUEEZED))
        return SKIP_DOUBTED;
    if (live.len && !span_is(live, "yes"))
        return span_is(live, "no") ? SKIP_NOT_LIVE : SKIP_NOT_KNOWN_LIVE;
    if (has_transmission_header(&replay->message.chain))
        return SKIP_TRANSMISSION;
    if (span_starts(buf_span(&replay->queue), SPAN("SYSTEM.")))
        return SKIP_SYSTEM;
    return map_find(&replay->msgids, KEY_OF(replay->message.md.msgid)) ? SKIP_REPEAT : SKIP_NONE;
}

/* The queue manager that the message is bound for, unless that is the local one. */
static struct span other_qmgr(struct replay *replay, const struct row *row)
{
    const struct span bound_for = buf_span(&replay->qmgr);

    if (replay->local_qmgr.len)
        return span_equal(bound_for, replay->local_qmgr) ? NO_SPAN : bound_for;
    if (!row_has(row, ATTR_DESTQM))
        return NO_SPAN;
    if (row_has(row, ATTR_QMGR))
        return span_equal(row_attr(row, ATTR_QMGR), row_attr(row, ATTR_DESTQM)) ? NO_SPAN
                                                                                : bound_for;
    warning(
        NULL,
        "messages bound for queue manager %.*s are taken to be local: name the local one with -m",
        SPAN_ARG(bound_for));
    return NO_SPAN;
}

/*
 * Any character but a letter, a digit, "_" or an inner "." becomes +XX. So no two names share a
 * file, none leaves the folder, and dmpmqmsg finds no % to expand.
 */
static void add_file_name(struct buf *out, struct span name)
{
    const bool is_reserved = span_is(name, "unknown") || span_is(name, "reload.sh");

    for (size_t i = 0; i < name.len; i++) {
        const char c = name.ptr[i];

        if ((is_alnum(c) || c == '_' || c == '.') && (i > 0 || (c != '.' && !is_reserved)))
            buf_add_char(out, c);
        else
            buf_printf(out, "+%02X", span_byte(name, i));
    }
}

static void activate(struct replay *replay, struct replay_file *file)
{
    if (replay->active && replay->active != file)
        outfile_pause(&replay->active->out);
    replay->active = file;
}

static struct replay_file *begin_file(struct replay *replay, unsigned number, struct span other)
{
    struct replay_file *file = memory_zeroed(1, sizeof *file);
    struct buf *folder = &replay->subfolder;

    activate(replay, file);
    *ARRAY_PUSH(replay->files) = file;
    buf_set(&file->queue, buf_span(&replay->queue));
    buf_set(&file->other_qmgr, other);
    buf_set(&file->name, buf_span(&replay->stem));
    if (number > 1)
        buf_printf(&file->name, "-%u", number);
    buf_add(&file->name, SPAN(".mq"));

    struct span name = buf_span(&file->name);

    buf_set(folder, span_of(replay->folder));
    if (other.len) {
        buf_add_char(folder, '/');
        buf_add(folder, span_take_until(&name, '/'));
        outfile_make_folder(buf_string(folder));
    }
    outfile_begin(&file->out, buf_string(folder), name, replay->replace);
    unload_write_banner(&file->out.sink, buf_span(&replay->qmgr), buf_span(&replay->queue));
    return file;
}

static struct replay_file *file_for(struct replay *replay, const struct row *row)
{
    const struct span other = other_qmgr(replay, row);
    struct buf *stem = buf_clear(&replay->stem);

    add_file_name(stem, other);
    buf_separate(stem, "/");
    add_file_name(stem, buf_span(&replay->queue));
    if (replay->queue.len == 0)
        buf_add(stem, SPAN("unknown"));
    struct unload_target *destination =
        map_obtain(&replay->destinations, buf_span(stem), sizeof *destination);

    if (!destination->file || destination->file->messages == MESSAGES_PER_FILE)
        destination->file = begin_file(replay, ++destination->files, other);
    activate(replay, destination->file);
    outfile_resume(&destination->file->out);
    return destination->file;
}

static void write_message(struct replay *replay, const struct row *row, struct sink *out)
{
    const struct descriptor *md = &replay->message.md;
    struct span rest;

    if (!rfh2_insert(&replay->rfh2, &replay->message, &rest))
        warning(&row->place, "stored properties that an MQRFH2 cannot hold are left out; "
                             "mqlog-extract -o saves them");
    if (!unload_write_message(out, md, buf_span(&replay->rfh2.front), rest))
        warning(&row->place,
                "a text field of the descriptor has a control character, which is written as ?");
    if (row_has(row, ATTR_DOUBT))
        warning(&row->place,
                "the message may not be all that was on the queue (doubt=%.*s): check it before "
                "loading",
                SPAN_ARG(row_attr(row, ATTR_DOUBT)));
    if (!id_is_zero(md->msgid))
        map_obtain(&replay->msgids, KEY_OF(md->msgid), 0);
    replay->with_reports += ((uint32_t)md->report & REPORTS_THAT_FIRE) != 0;
    replay->with_expiry += md->expiry != -1;
    replay->written++;
}

struct span replay_add(struct replay *replay, const struct row *row)
{
    if (!row_is_message(row))
        return NO_SPAN;
    enum skip skip = reason_never_to_write(replay, row);

    if (skip == SKIP_NONE && !replay->takes_all)
        skip = reason_to_hold_back(replay, row);
    if (skip != SKIP_NONE) {
        replay->skipped[skip]++;
        return NO_SPAN;
    }
    struct replay_file *file = file_for(replay, row);

    write_message(replay, row, &file->out.sink);
    file->messages++;
    return buf_span(&file->name);
}

static void report(const struct replay *replay)
{
    for (enum skip skip = SKIP_DAMAGED; skip < SKIP_COUNT; skip++)
        if (replay->skipped[skip])
            inform(NULL, "skipped %" PRIu64 " message%s: %s%s", replay->skipped[skip],
                   plural(replay->skipped[skip]), skip_reasons[skip],
                   skip >= SKIP_COMPACTION ? "; -a overrides this" : "");
    if (replay->with_reports)
        inform(NULL, "%" PRIu64 " message%s with report options: the reports will be sent again",
               replay->with_reports, plural(replay->with_reports));
    if (replay->with_expiry)
        inform(NULL, "%" PRIu64 " message%s with an expiry: it starts afresh on loading",
               replay->with_expiry, plural(replay->with_expiry));
    if (replay->written)
        inform(NULL, "wrote %" PRIu64 " message%s; next, run: sh %s/reload.sh QMGR",
               replay->written, plural(replay->written), replay->folder);
    else
        inform(NULL, "there is no message to reload");
}

/* Syncs all files before naming any. reload.sh is named last, so it never lacks a file. */
static void commit_files(struct replay *replay)
{
    struct buf *script = &replay->script.sink.pending;

    script_begin(script, replay->local_qmgr);
    for (size_t i = 0; i < replay->files.count; i++) {
        struct replay_file *file = replay->files.items[i];

        activate(replay, file);
        outfile_resume(&file->out);
        outfile_sync(&file->out);
        script_add_file(script, buf_span(&file->name), buf_span(&file->queue),
                        buf_span(&file->other_qmgr), file->messages);
    }
    script_end(script);
    outfile_sync(&replay->script);
    for (size_t i = 0; i < replay->files.count; i++)
        outfile_commit(&replay->files.items[i]->out);
    outfile_commit(&replay->script);
}

void replay_finish(struct replay *replay)
{
    commit_files(replay);
    report(replay);
    for (size_t i = 0; i < replay->files.count; i++) {
        struct replay_file *file = replay->files.items[i];

        outfile_free(&file->out);
        buf_free(&file->name);
        buf_free(&file->queue);
        buf_free(&file->other_qmgr);
        free(file);
    }
    free(replay->files.items);
    outfile_free(&replay->script);
    unpacked_row_free(&replay->message);
    rfh2_builder_free(&replay->rfh2);
    buf_free(&replay->queue);
    buf_free(&replay->qmgr);
    buf_free(&replay->stem);
    buf_free(&replay->subfolder);
    map_free(&replay->destinations);
    map_free(&replay->msgids);
}
