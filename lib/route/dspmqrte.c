#include "route/dspmqrte.h"

#include "base/hex.h"
#include "input/kind.h"
#include "route/items.h"
#include "route/run.h"

enum {
    AMQ_FIRST = 8650,
    AMQ_FINISHED = 8652,
    AMQ_STARTED = 8653,
    AMQ_UNORDERED = 8660,
    AMQ_QUEUE = 8666,
    AMQ_LAST = 8696
};

/* More than any AMQ message needs, however it is wrapped. */
enum { SENTENCE_LIMIT = 2048 };

/* What stands under a heading. Nothing marks its end but the indentation of what follows. */
struct section {
    size_t indent;     /* of the heading */
    bool has_indented; /* a member stood deeper, so the text has kept its indentation */
};

/* A descriptor, or a group that is not known. */
struct inner {
    bool is_open, is_descriptor;
    enum activity_group group; /* of a descriptor */
    struct section section;
};

struct reader {
    struct source *source;
    struct run run;
    struct draft draft;
    bool in_activity;
    bool has_heading; /* the open activity started with "Activity:" */
    struct section operation;
    struct inner inner;
    struct place stray; /* a line in the open activity that has no label */
    unsigned amq;       /* the message whose lines are being joined in `sentence`, or 0 */
    struct buf sentence;
    ARRAY(struct route_operation) summary; /* from AMQ8666 */
};

bool dspmqrte_recognises(struct span line)
{
    const unsigned amq = amq_number(line);
    struct dspmqrte_item item;

    if (kind_of_line(line) == INPUT_ROUTE_TEXT || (amq >= AMQ_FIRST && amq <= AMQ_LAST))
        return true;
    return item_take(&line, &item) &&
           (span_is(item.label, "ApplName") || span_is(item.label, "OperationType") ||
            (span_is(item.label, "Operation") && item.is_heading));
}

static void mark_damaged(struct reader *reader, const char *problem)
{
    if (!reader->draft.activity.is_damaged)
        damage(&reader->source->place, "an activity is incomplete: %s", problem);
    reader->draft.activity.is_damaged = true;
}

static void end_operation(struct reader *reader)
{
    const struct route_operation *operation = draft_operation(&reader->draft);

    if (operation && operation->name.len == 0)
        mark_damaged(reader, "an operation has no OperationType");
    else if (operation && operation->qmgr.len == 0)
        mark_damaged(reader, "an operation has no QMgrName");
    reader->inner.is_open = false;
}

static void end_activity(struct reader *reader)
{
    if (!reader->in_activity)
        return;
    reader->in_activity = false;
    reader->stray.line = 0;
    end_operation(reader);
    if (draft_operation(&reader->draft))
        run_add(&reader->run, &reader->draft);
    else
        warning(&reader->source->place, "an activity without operations was passed over");
}

static void start_activity(struct reader *reader)
{
    end_activity(reader);
    draft_start(&reader->draft);
    reader->in_activity = true;
    reader->has_heading = false;
}

static void start_operation(struct reader *reader, size_t indent)
{
    if (!reader->in_activity)
        start_activity(reader);
    end_operation(reader);
    draft_add_operation(&reader->draft);
    reader->operation = (struct section){.indent = indent};
}

/* A summary names the queues that the message passed, and not what was done there. */
static void add_summary(struct reader *reader)
{
    draft_start(&reader->draft);
    for (size_t i = 0; i < reader->summary.count; i++)
        *ARRAY_PUSH(reader->draft.activity.operations) = reader->summary.items[i];
    run_add(&reader->run, &reader->draft);
}

static void end_run(struct reader *reader)
{
    end_activity(reader);
    if (reader->run.printed.count == 0 && reader->summary.count)
        add_summary(reader);
    reader->summary.count = 0;
    run_finish(&reader->run);
}

static bool looks_whole(const struct route_operation *last)
{
    /* Until a Put has said where its name led, a remote queue would pass for a local one. */
    if (last && operation_is_put(last))
        return last->remote_qmgr.len || last->topic.len ||
               (last->queue.len && span_equal(last->queue, last->resolved_queue));
    return last && last->kind != OPERATION_RECEIVE &&
           (operation_object(last).len || last->feedback.len);
}

/* Ends a run of dspmqrte whose closing message (AMQ8652) has not been seen. */
static void break_off_run(struct reader *reader)
{
    reader->run.is_cut = reader->run.was_announced;
    if (reader->run.is_cut && reader->in_activity &&
        (reader->source->unterminated || !looks_whole(draft_operation(&reader->draft))))
        mark_damaged(reader, "the text ends inside it");
    else if (reader->run.is_cut)
        warning(&reader->source->place,
                "the text ends before dspmqrte finished (AMQ8652), so there may be more hops");
    end_run(reader);
}

static void read_options(struct reader *reader, struct span options)
{
    reader->run.traces_one = true;
    while (options.len) {
        struct span word = span_take_word(&options);

        if (!span_take(&word, SPAN("-i")))
            continue;
        word = word.len ? word : span_take_word(&options);
        reader->run.requested_id = draft_id(&reader->draft, hex_take(&word));
        reader->run.traces_one = reader->run.requested_id.len > 0;
    }
}

static void read_summary_line(struct reader *reader, struct span sentence)
{
    const bool is_english = span_find_nocase(sentence, "queue manager") != NOT_FOUND;
    struct span queue, qmgr;

    if (!quoted_name_take(&sentence, &queue) || !quoted_name_take(&sentence, &qmgr)) {
        damage(&reader->source->place, "an AMQ8666 message lacks its queue or its queue manager");
        return;
    }
    if (!is_english)
        warning(&reader->source->place,
                "AMQ8666 is not in English: its first name is taken for the queue");
    *ARRAY_PUSH(reader->summary) =
        (struct route_operation){.date = NO_MOMENT,
                                 .clock = NO_MOMENT,
                                 .queue = map_intern(reader->draft.names, queue),
                                 .qmgr = map_intern(reader->draft.names, qmgr)};
}

static void end_sentence(struct reader *reader)
{
    struct span sentence = buf_span(&reader->sentence), options;

    if (reader->amq == AMQ_STARTED && quoted_name_take(&sentence, &options))
        read_options(reader, options);
    else if (reader->amq == AMQ_QUEUE)
        read_summary_line(reader, sentence);
    reader->amq = 0;
    buf_clear(&reader->sentence);
}

static void continue_sentence(struct reader *reader, struct span line)
{
    buf_separate(&reader->sentence, " ");
    buf_add(&reader->sentence, span_first(line, SENTENCE_LIMIT));
    if (reader->sentence.len >= SENTENCE_LIMIT)
        end_sentence(reader);
}

static void start_sentence(struct reader *reader, unsigned amq, struct span line)
{
    end_sentence(reader);
    if (amq == AMQ_FINISHED)
        end_run(reader);
    if (amq == AMQ_STARTED) {
        break_off_run(reader);
        reader->run.was_announced = true;
        reader->run.place = reader->source->place;
    }
    reader->run.is_unordered |= amq == AMQ_UNORDERED;
    reader->amq = amq;
    continue_sentence(reader, line);
}

/* Takes note of a line, and says whether its indentation allows it to be in the section. */
static bool section_admits(struct section *section, size_t indent)
{
    section->has_indented |= indent > section->indent;
    return indent > section->indent || !section->has_indented;
}

static void open_inner(struct inner *inner, struct span heading, size_t indent)
{
    const bool embedded = span_is_nocase(heading, "EmbeddedMQMD");
    const bool is_descriptor = embedded || span_is_nocase(heading, "MQMD");

    if (inner->is_open && indent > inner->section.indent &&
        !(is_descriptor && inner->is_descriptor))
        return;
    *inner = (struct inner){.is_open = true,
                            .is_descriptor = is_descriptor,
                            .group = embedded ? GROUP_EMBEDDED_MQMD : GROUP_MQMD,
                            .section.indent = indent};
}

/*
 * Whether a label belongs to the inner group. Indentation decides where the label cannot: Feedback
 * is in descriptors and operations, and an application's group may use any label.
 */
static bool is_inside(struct inner *inner, struct span label, size_t indent)
{
    if (!inner->is_open)
        return false;
    if (!inner->is_descriptor)
        inner->is_open = indent > inner->section.indent;
    else if (field_by_label(GROUP_OPERATION, label) && !span_is_nocase(label, "Feedback"))
        inner->is_open = false;
    else
        inner->is_open = section_admits(&inner->section, indent);
    return inner->is_open;
}

static void read_heading(struct reader *reader, struct span heading, size_t indent)
{
    if (span_is_nocase(heading, "Activity")) {
        start_activity(reader);
        reader->has_heading = true;
    } else if (span_is_nocase(heading, "Operation")) {
        start_operation(reader, indent);
    } else if (span_is_nocase(heading, "TraceRoute") || span_is_nocase(heading, "Message")) {
        reader->inner.is_open = false;
    } else if (!field_by_label(GROUP_OPERATION, heading) &&
               !field_by_label(GROUP_ACTIVITY, heading)) {
        open_inner(&reader->inner, heading, indent);
    }
}

/* Text without headings still has the label that each activity or operation starts with. */
static void supply_heading(struct reader *reader, struct span label, size_t indent)
{
    const struct route_operation *operation =
        reader->in_activity ? draft_operation(&reader->draft) : NULL;

    if (span_is_nocase(label, "ApplName") &&
        (!reader->in_activity || (operation && !reader->has_heading)))
        start_activity(reader);
    else if (span_is_nocase(label, "OperationType") && (!operation || operation->name.len))
        start_operation(reader, indent);
}

static const struct activity_field *find_field(struct reader *reader, struct span label,
                                               size_t indent)
{
    if (is_inside(&reader->inner, label, indent))
        return reader->inner.is_descriptor ? field_by_label(reader->inner.group, label) : NULL;
    supply_heading(reader, label, indent);
    const struct activity_field *field = field_by_label(GROUP_OPERATION, label);

    if (field)
        return !reader->has_heading || section_admits(&reader->operation, indent) ? field : NULL;
    field = field_by_label(GROUP_ACTIVITY, label);
    return field ? field : field_by_label(GROUP_TRACE_ROUTE, label);
}

static void read_item(struct reader *reader, const struct dspmqrte_item *item, size_t indent)
{
    if (item->is_heading) {
        read_heading(reader, item->label, indent);
        return;
    }
    const struct activity_field *field = find_field(reader, item->label, indent);

    if (!field || !reader->in_activity)
        return;
    if (reader->stray.line)
        warning(&reader->stray, "a line inside an activity has no label, and was passed over");
    reader->stray.line = 0;
    if (item->is_cut)
        mark_damaged(reader, "a value has no closing quote");
    else
        draft_set(&reader->draft, field, item->value);
}

static bool is_hyphen(char c)
{
    return c == '-';
}

static void read_line(struct reader *reader, struct span whole)
{
    struct span line = span_skip_blanks(whole);
    const size_t indent = whole.len - line.len;
    const unsigned amq = amq_number(line);
    struct dspmqrte_item item;

    line = span_trim_end(line);
    if (amq) {
        start_sentence(reader, amq, line);
    } else if (line.len >= 8 && span_all(line, is_hyphen)) {
        end_sentence(reader);
        end_activity(reader);
    } else if (item_take(&line, &item)) {
        end_sentence(reader);
        do
            read_item(reader, &item, indent);
        while (item_take(&line, &item));
    } else if (reader->amq) {
        continue_sentence(reader, line);
    } else if (line.len && reader->in_activity && reader->has_heading) {
        reader->stray = reader->source->place;
    }
}

void dspmqrte_read(struct routes *routes, struct source *source)
{
    struct reader reader = {.source = source,
                            .run.routes = routes,
                            .draft = {.names = &routes->names, .place = &source->place}};

    for (struct span line; source_plain_line(source, &line);) {
        if (kind_of_line(line) == INPUT_STREAM) {
            source_unread(source);
            break;
        }
        read_line(&reader, line);
    }
    end_sentence(&reader);
    break_off_run(&reader);
    draft_free(&reader.draft);
    buf_free(&reader.sentence);
    free(reader.summary.items);
}
