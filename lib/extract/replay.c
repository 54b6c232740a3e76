#include "extract/replay.h"

#include <inttypes.h>

#include "extract/leftovers.h"
#include "mq/dead_letter.h"
#include "mq/unload_writer.h"
#include "stream/escape.h"

/* One file is one unit of work, and MAXUMSGS is usually 10,000. */
enum { MESSAGES_PER_FILE = 5000 };

/* The report options that make a queue manager send a message. */
enum { REPORTS_THAT_FIRE = 0x4 | 0x100 | 0x800 | 0x200000 | 0x1000000 | 0x1 | 0x2 };

struct replay_file {
    struct outfile out;
    struct script_file *listed;
};

/* The files being filled under one name: for a queue manager that is not known, and one that is. */
struct unload_target {
    struct replay_file *file[2];
    unsigned files;
};

/* The first message that was written with a `key`. */
struct first_of_key {
    uint64_t pos;
    struct group_position position;
};

void replay_open(struct replay *replay)
{
    const bool replace = replay->replace || manifest_is_empty(replay->folder);

    outfile_make_folder(replay->folder);
    leftovers_check(replay->folder, replay->replace);
    replay->put_back.accepted = HOLDS_ACCEPTABLE;
    outfile_begin(&replay->script.out, replay->folder, SPAN("reload.sh"), replace);
    manifest_begin(&replay->manifest, replay->folder, replace);
}

/* The queue manager that the message is bound for. It is empty if nothing names one. */
static struct span bound_for(const struct replay *replay)
{
    return replay->candidate.qmgr.len ? buf_span(&replay->candidate.qmgr) : replay->local_qmgr;
}

/* The queue manager whose files lie at the top of the folder. Any other has a folder of its own. */
static struct span local_qmgr(struct replay *replay, const struct row *row)
{
    if (replay->local_qmgr.len)
        return replay->local_qmgr;
    if (replay->first_qmgr.len == 0)
        unescape_into(&replay->first_qmgr,
                      row_attr(row, row_has(row, ATTR_QMGR) ? ATTR_QMGR : ATTR_DESTQM));
    return buf_span(&replay->first_qmgr);
}

/*
 * Any character but a letter, a digit, "_" or an inner "." becomes +XX. So no two names share a
 * file, none leaves the folder, and dmpmqmsg finds no % to expand.
 */
static void add_file_name(struct buf *out, struct span name)
{
    const bool is_reserved =
        span_is(name, "unknown") || span_is(name, "reload.sh") || span_is(name, MANIFEST_NAME);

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
    struct script_file *listed = file->listed = script_add_file(&replay->script);

    buf_set(&listed->queue, buf_span(&replay->candidate.queue));
    buf_set(&listed->qmgr, bound_for(replay));
    buf_set(&listed->name, buf_span(&replay->stem));
    if (number > 1)
        buf_printf(&listed->name, "-%u", number);
    buf_add(&listed->name, SPAN(".mq"));

    struct span name = buf_span(&listed->name);

    buf_set(folder, span_of(replay->folder));
    if (other.len) {
        buf_add_char(folder, '/');
        buf_add(folder, span_take_until(&name, '/'));
        outfile_make_folder(buf_string(folder));
    }
    outfile_begin(&file->out, buf_string(folder), name, replay->replace);
    unload_write_banner(&file->out.sink, buf_span(&replay->candidate.qmgr),
                        buf_span(&replay->candidate.queue));
    return file;
}

static struct replay_file *file_for(struct replay *replay, const struct row *row)
{
    const struct span qmgr = bound_for(replay);
    const struct span other = span_equal(qmgr, local_qmgr(replay, row)) ? NO_SPAN : qmgr;
    struct buf *stem = buf_clear(&replay->stem);

    add_file_name(stem, other);
    buf_separate(stem, "/");
    add_file_name(stem, buf_span(&replay->candidate.queue));
    if (replay->candidate.queue.len == 0)
        buf_add(stem, SPAN("unknown"));
    struct unload_target *destination =
        map_obtain(&replay->destinations, buf_span(stem), sizeof *destination);
    struct replay_file **file = &destination->file[qmgr.len > 0];

    if (!*file || (*file)->listed->messages == MESSAGES_PER_FILE)
        *file = begin_file(replay, ++destination->files, other);
    activate(replay, *file);
    outfile_resume(&(*file)->out);
    return *file;
}

static void write_message(struct replay *replay, const struct row *row, struct sink *out)
{
    const struct descriptor *md = &replay->candidate.message.md;
    struct span rest;

    if (!rfh2_insert(&replay->rfh2, &replay->candidate.message, &rest))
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
    replay->with_reports += ((uint32_t)md->report & REPORTS_THAT_FIRE) != 0;
    replay->with_expiry += md->expiry != -1;
    replay->with_assumed_order += row_assumes(row, ASSUMED_ORDER);
    replay->written++;
}

/* The members of one group may well share a key. */
static void check_key(struct replay *replay, const struct row *row)
{
    const struct group_position *position = &replay->candidate.position;
    const struct span key = row_attr(row, ATTR_KEY);
    struct first_of_key *first = map_find(&replay->keys, key);

    if (!first) {
        first = map_add(&replay->keys, key, sizeof *first);
        *first = (struct first_of_key){row->pos, *position};
    } else if (!(first->position.is_member && position->is_member &&
                 memcmp(first->position.groupid, position->groupid, ID_SIZE) == 0)) {
        warning(&row->place,
                "the message at pos %" PRIu64 " has the key %.*s too, and both are written",
                first->pos, SPAN_ARG(key));
        replay->with_repeated_key++;
    }
}

/*
 * Whether mqlog-dlq -v is returning a sound message to the queue that it was unloaded from. That is
 * no replay, so it may go to any queue and share a MsgId. A log's put never left its queue this
 * way.
 */
static bool is_put_back(const struct row *row)
{
    return row->op == OP_MSG && span_is(row_attr(row, ATTR_UNCHOSEN), "yes") &&
           !row_has(row, ATTR_DESTQM) && !row_has(row, ATTR_DOUBT) &&
           (!row_has(row, ATTR_ASSUMED) || span_is(row_attr(row, ATTR_ASSUMED), "puttime")) &&
           (!row_has(row, ATTR_LIVE) || span_is(row_attr(row, ATTR_LIVE), "yes"));
}

struct span replay_add(struct replay *replay, const struct row *row)
{
    struct replay_candidate *candidate = &replay->candidate;
    struct span name = NO_SPAN;

    if (!row_is_message(row))
        return name;
    candidate_read(candidate, row);
    const bool goes_back = is_put_back(row);
    const enum hold hold =
        permit_ask(goes_back ? &replay->put_back : &replay->permit, candidate, row);

    if (hold == HOLD_NONE) {
        struct replay_file *file = file_for(replay, row);

        script_add_message(&replay->script, file->listed, candidate, !goes_back);
        write_message(replay, row, &file->out.sink);
        name = buf_span(&file->listed->name);
        replay->still_dead += !goes_back && row_has_dlh(row);
        groups_add(&replay->groups, buf_span(&candidate->queue), &candidate->position);
        if (row_has(row, ATTR_KEY))
            check_key(replay, row);
    } else {
        replay->held[hold]++;
        script_count_held(&replay->script, span_of(hold_names[hold].word));
    }
    manifest_add(&replay->manifest, row, candidate, name, hold);
    return name;
}

static void report_held(enum hold hold, uint64_t count)
{
    const struct hold_name *name = &hold_names[hold];
    const bool offers = (HOLD_BIT(hold) & HOLDS_ACCEPTABLE) && hold != HOLD_UNJUDGED;

    inform(NULL, "skipped %" PRIu64 " message%s: %s%s%s%s", count, plural(count), name->explanation,
           offers ? "; -A " : "", offers ? name->word : "", offers ? " accepts that risk" : "");
}

static void report(const struct replay *replay)
{
    for (enum hold hold = HOLD_DAMAGED; hold < HOLD_COUNT; hold++)
        if (replay->held[hold])
            report_held(hold, replay->held[hold]);
    if (replay->with_repeated_key)
        inform(NULL,
               "%" PRIu64 " message%s with the key of an earlier one: check " MANIFEST_NAME
               " for duplicates before loading",
               replay->with_repeated_key, plural(replay->with_repeated_key));
    if (replay->with_assumed_order)
        inform(NULL,
               "%" PRIu64 " message%s joined from pieces in the order of the log, which is taken "
               "to be their true order (assumed=order): check before loading",
               replay->with_assumed_order, plural(replay->with_assumed_order));
    if (replay->still_dead)
        inform(NULL,
               "%" PRIu64 " message%s would be loaded with a dead-letter header: to send a dead "
               "letter to its destination, choose it with mqlog-dlq -x",
               replay->still_dead, plural(replay->still_dead));
    if (replay->with_reports)
        inform(NULL, "%" PRIu64 " message%s with report options: the reports will be sent again",
               replay->with_reports, plural(replay->with_reports));
    if (replay->with_expiry)
        inform(NULL, "%" PRIu64 " message%s with an expiry: it starts afresh on loading",
               replay->with_expiry, plural(replay->with_expiry));
    if (replay->written == 0)
        inform(NULL, "there is no message to reload");
    else if (replay->loadable == 0)
        inform(NULL,
               "wrote %" PRIu64 " message%s, of which reload.sh can load none: it needs a named "
               "queue on the local queue manager",
               replay->written, plural(replay->written));
    else if (replay->follows_a_load)
        inform(NULL,
               "wrote %" PRIu64 " message%s, which may repeat those already loaded from %s: "
               "reload.sh will refuse while a .loaded file is there",
               replay->written, plural(replay->written), replay->folder);
    else
        inform(NULL, "wrote %" PRIu64 " message%s; next, run: sh %s/reload.sh QMGR",
               replay->written, plural(replay->written), replay->folder);
}

/* Syncs all files before naming any. reload.sh is named last, so it never lacks a file. */
static void commit_files(struct replay *replay)
{
    struct map names = {0};

    for (size_t i = 0; i < replay->files.count; i++) {
        struct replay_file *file = replay->files.items[i];

        activate(replay, file);
        outfile_resume(&file->out);
        outfile_sync(&file->out);
        file->listed->sum = cksum_of_file(file->out.hidden.ptr);
        map_obtain(&names, buf_span(&file->listed->name), 0);
        if (file->listed->queue.len &&
            (!replay->local_qmgr.len ||
             span_equal(buf_span(&file->listed->qmgr), replay->local_qmgr)))
            replay->loadable += file->listed->messages;
    }
    script_write(&replay->script, replay->local_qmgr);
    outfile_sync(&replay->script.out);
    outfile_sync(&replay->manifest.file);

    /* A load may have begun while the input was being read. */
    replay->follows_a_load = leftovers_check(replay->folder, replay->replace);
    if (replay->follows_a_load)
        leftovers_keep_manifest(replay->folder);
    leftovers_warn_of_files(replay->folder, &names);
    map_free(&names);
    for (size_t i = 0; i < replay->files.count; i++)
        outfile_commit(&replay->files.items[i]->out);
    outfile_commit(&replay->manifest.file);
    outfile_commit(&replay->script.out);
}

void replay_finish(struct replay *replay)
{
    groups_settle(&replay->groups, false);
    groups_warn(&replay->groups);
    groups_free(&replay->groups);
    commit_files(replay);
    report(replay);
    for (size_t i = 0; i < replay->files.count; i++) {
        struct replay_file *file = replay->files.items[i];

        outfile_free(&file->out);
        free(file);
    }
    free(replay->files.items);
    script_free(&replay->script);
    manifest_free(&replay->manifest);
    candidate_free(&replay->candidate);
    permit_free(&replay->permit);
    permit_free(&replay->put_back);
    rfh2_builder_free(&replay->rfh2);
    buf_free(&replay->stem);
    buf_free(&replay->subfolder);
    buf_free(&replay->first_qmgr);
    map_free(&replay->destinations);
    map_free(&replay->keys);
}
