/*
 * Reads the text that dmpmqlog prints, line by line, and finds where each record begins and ends.
 * input/record.h turns a record's fields into a row. A run is one execution of dmpmqlog, which
 * opens with message AMQ7701 and closes with AMQ7702. One file may hold several.
 */
#include "input/readers.h"

#include "base/lsn.h"
#include "base/why.h"
#include "input/record.h"

struct dump {
    struct row_maker *maker;
    struct source *source;
    struct record record;
    struct shapes shapes;
    bool in_record;
    bool is_open;      /* a message has opened a run, and none has closed it */
    bool ended;        /* one has closed it since the last record began */
    bool has_problem;  /* dmpmqlog has reported one, and has not closed the run since */
    struct buf notice; /* a message that is not known, if no record has begun since */
    bool run_has_records, told_of_colour;
    bool has_records, has_puts_with_data, has_puts_without_data;
    uint64_t refused_line;   /* where dmpmqlog said that the queue manager is running */
    struct stray_line stray; /* outside the records */
};

static const struct place *here(const struct dump *dump)
{
    return &dump->source->place;
}

/*
 * Whether this run of dmpmqlog shows a stored message, "AQRH" in hex, within the next MiB. It waits
 * for that much text, so the answer is the same however the input arrives.
 */
static bool data_follows(struct dump *dump)
{
    struct source ahead;
    struct buf copy = {0};
    bool found = false;

    source_open_memory(&ahead, "", span_first(source_peek(dump->source, MIB), MIB));
    for (struct span line; !found && text_line(&ahead, INPUT_DUMP, &line);) {
        line = retyped_undo(&copy, line);
        if (amq_number(line) == 7701 || take_words(&line, "LOG FILE HEADER"))
            break;
        span_take_until(&line, ':');
        found = take_words(&line, "41 51 52 48");
    }
    buf_free(&copy);
    source_close(&ahead);
    return found;
}

/*
 * A put without hex lines is normal after dmpmqlog -d, and damage otherwise. The other puts of the
 * dump tell which.
 */
static bool lacks_data_on_purpose(struct dump *dump, bool cut_off)
{
    const struct record *record = &dump->record;

    if (!record_is_put(record) || dump->has_puts_with_data)
        return false;
    if (record->data.has_lines) {
        if (dump->has_puts_without_data)
            damage(here(dump), "earlier puts of this dump have no data, yet this one has: lines "
                               "may have been removed, so get a fresh copy of the dump");
        dump->has_puts_with_data = true;
        return false;
    }
    if (!dump->has_puts_without_data && (cut_off || data_follows(dump)))
        return false;
    dump->has_puts_without_data = true;
    return true;
}

/* What follows the record, if it is the last of its run. */
static enum sequel end_of_run(const struct dump *dump)
{
    return dump->is_open || dump->has_problem ? SEQUEL_OTHER : SEQUEL_END;
}

static void end_record(struct dump *dump, bool at_end_of_input, enum sequel sequel)
{
    struct record *record = &dump->record;

    if (!dump->in_record)
        return;
    dump->in_record = false;
    if (!record->is_header) {
        dump->has_records = dump->run_has_records = true;
        if (at_end_of_input && !record_has_its_fields(record)) {
            flaw_note(&record->flaw, "the dump ends inside this record", here(dump)->line);
            if (!record_has(record, LABEL_QID))
                buf_clear(&record->queue); /* the name may be cut */
            /* Guess a position just before the true one, so that a whole copy wins a merge. */
            if (!record->has_lsn)
                record->pos +=
                    smaller((size_t)dump->maker->last_size, LSN_GAP) - (dump->maker->last_size > 0);
        } else if (!record->type && record->type_name.len) {
            notify_symptom(
                &why_texts[WHY_TYPE], SEVERITY_WARNING,
                &(struct place){here(dump)->file, record->line, record->has_lsn ? record->pos : 0},
                "unknown record type \"%.*s\"", SPAN_ARG(record->type_name));
        }
    }
    record_send(record, dump->maker, here(dump)->file, lacks_data_on_purpose(dump, at_end_of_input),
                sequel);
    if (dump->maker->watcher.record_sent && !record->is_header)
        dump->maker->watcher.record_sent(dump->maker->watcher.context, record);
}

static void begin_record(struct dump *dump)
{
    end_record(dump, false, SEQUEL_OTHER);
    record_start(&dump->record, here(dump)->line);
    dump->record.pos = dump->maker->last_pos + 1; /* until its own is read */
    dump->in_record = true;
    dump->ended = false;
    buf_clear(&dump->notice);
}

static void begin_run(struct dump *dump)
{
    end_record(dump, false, end_of_run(dump));
    if (dump->run_has_records) {
        dump->has_problem = dump->run_has_records = false;
        buf_clear(&dump->record.closing);
    }
    dump->has_puts_with_data = dump->has_puts_without_data = false;
    record_start_run(&dump->record);
}

static void read_lsn_line(struct dump *dump, struct span rest)
{
    struct record *record = &dump->record;

    begin_record(dump);
    record->has_lsn = (span_take(&rest, SPAN(" - LSN ")) || take_words(&rest, "- LSN")) &&
                      span_starts(span_skip_blanks(rest), SPAN("<")) &&
                      lsn_take(&rest, &record->pos);
    if (!record->has_lsn)
        flaw_note(&record->flaw, "the record's LSN is cut short or not understood",
                  here(dump)->line);
}

/* dmpmqlog's closing message can land inside a record, so it ends only one that is whole. */
static void end_run(struct dump *dump)
{
    const struct record *record = &dump->record;
    const struct hexdump *data = &record->data;

    dump->ended = true;
    dump->is_open = dump->has_problem = false;
    if (record->is_header || (record_has_its_fields(record) &&
                              (!data->has_lines || data->offset + data->width >= data->claimed)))
        end_record(dump, false, record->closing.len ? SEQUEL_END : SEQUEL_CLOSING);
}

/* The first problem of a run is the cause of any others. */
static void note_problem(struct dump *dump, struct span message)
{
    dump->has_problem = true;
    if (dump->record.closing.len)
        return;
    buf_set(&dump->record.closing, message);
    notify_symptom(
        &why_closed_with_error, SEVERITY_WARNING, here(dump),
        "dmpmqlog reported a problem, so the log may go on after the dump's last record: %.*s",
        SPAN_ARG(message));
}

/* The texts come in many languages, so only the number counts. */
static void read_amq_message(struct dump *dump, unsigned number, struct span line)
{
    enum { LONGEST_MESSAGE = 200 };
    const struct span message = span_first(line, LONGEST_MESSAGE);

    switch (number) {
    case 7701:
        begin_run(dump);
        dump->is_open = true;
        dump->ended = dump->has_problem = false;
        buf_clear(&dump->record.closing);
        break;
    case 7702:
        end_run(dump);
        break;
    case 7005:
        dump->refused_line = here(dump)->line;
        dump->ended = true;
        dump->is_open = false;
        break;
    case 7714:
    case 7718:
    case 7719:
    case 7738:
        break;
    case 7716: /* it says only that the run failed, so a message just before it tells more */
        note_problem(dump, dump->notice.len ? buf_span(&dump->notice) : message);
        end_run(dump);
        break;
    default:
        if (number == 7715 || (number >= 7721 && number <= 7726) || number == 7730)
            note_problem(dump, message);
        else
            buf_set(&dump->notice, message);
    }
}

/* A second type or HLG line means that the line which opens a record is lost. */
static void notice_lost_opening(struct dump *dump, enum label label)
{
    const struct record *record = &dump->record;

    if (label != LABEL_HLG && label != LABEL_TYPE)
        return;
    if (dump->in_record ? record->is_header || record_has(record, LABEL_TYPE) : dump->has_records) {
        begin_record(dump);
        flaw_note(&dump->record.flaw, "the record's LOG RECORD line is missing", here(dump)->line);
    }
}

/* A notice never quotes a value, which may be a password. Only types that matter get one. */
static void skip_unknown(struct dump *dump, struct span name)
{
    const struct record *record = &dump->record;

    if (record->is_header || record->op == OP_OTHER || record->op == OP_CHECKPOINT ||
        record->op == OP_PURGE)
        return;
    if (name.len)
        warning(here(dump),
                "skipped the unknown field \"%.*s\"; a Label line in a layout file can name or "
                "ignore it, see mqlog-layout(5)",
                SPAN_ARG(span_first(name, 40)));
    else
        caution(here(dump), "skipped a line that is not understood");
}

static void read_fields(struct dump *dump, struct span line)
{
    for (struct span rest = line; rest.len;) {
        const struct span from_field = rest;
        const struct dump_field field = field_take(dump->record.vocabulary, &rest);

        notice_lost_opening(dump, field.label);
        if (!dump->in_record) {
            stray_note(&dump->stray, dump->source, line);
            return;
        }
        dump->record.ends_at_slot = field.label == LABEL_SLOT;
        if (field.label == LABEL_UNKNOWN && (!dump->record.is_header || field.name.len == 0)) {
            if (dump->maker->watcher.unknown_field)
                dump->maker->watcher.unknown_field(dump->maker->watcher.context, &dump->record,
                                                   &field);
            record_unknown_fields(&dump->record, from_field);
            skip_unknown(dump, field.name);
            return;
        }
        /* A number that the input ends in may have lost digits. */
        if (field.label != LABEL_SLOT || !dump->source->unterminated || rest.len)
            record_field(&dump->record, &field, here(dump));
    }
}

static void read_fields_by_shape(struct dump *dump)
{
    const struct span text = source_buffered(dump->source);
    size_t len;
    const struct shape *shape = shape_find(&dump->shapes, dump->record.vocabulary, text, &len);

    if (!shape)
        return;
    record_fields(&dump->record, text.ptr, shape->fields, shape->count, here(dump));
    dump->record.ends_at_slot = shape->ends_at_slot;
    source_skip(dump->source, len, shape->lines);
}

static void read_header_flag(struct dump *dump, struct span flag)
{
    const struct dump_field kind = {LABEL_KEPT, SPAN("kind"),
                                    span_has(flag, "RETAIN") ? SPAN("linear") : SPAN("circular")};

    if (span_has(flag, "CIRCULAR") || span_has(flag, "RETAIN"))
        record_field(&dump->record, &kind, here(dump));
}

static void read_line(struct dump *dump, struct span whole)
{
    struct span line = span_trim(whole);
    unsigned number;

    if (line_is_decoration(line))
        return;
    if (dump->in_record && is_digit(line.ptr[0]) &&
        hexdump_line(&dump->record.data, dump->source, whole))
        return;
    if (span_starts(line, SPAN("LOG")) &&
        (span_take(&line, SPAN("LOG RECORD")) || take_words(&line, "LOG RECORD"))) {
        read_lsn_line(dump, line);
        read_fields_by_shape(dump);
    } else if (span_starts(line, SPAN("LOG")) && take_words(&line, "LOG FILE HEADER")) {
        begin_run(dump);
        begin_record(dump);
        dump->record.is_header = true;
    } else if (line.ptr[0] == 'A' && (number = amq_number(line)) != 0) {
        read_amq_message(dump, number, line);
    } else if (dump->in_record && dump->record.is_header && span_take(&line, SPAN("->"))) {
        read_header_flag(dump, line);
    } else if (!dump->in_record || !is_upper(line.ptr[0]) ||
               !hexdump_line(&dump->record.data, dump->source, whole)) {
        read_fields(dump, line);
    }
}

/* mqlog-check passes failures on, so the quotation is a notice of its own. */
static void refuse_stray_text(const struct dump *dump)
{
    failure(&(struct place){.file = dump->stray.place.file}, "no log record was found");
    inform(&dump->stray.place, "the first line that is not understood is \"%s\"", dump->stray.text);
}

static void report_ending(struct dump *dump)
{
    const struct place unknown = dump->stray.place, file = {.file = here(dump)->file};

    if (dump->refused_line && dump->has_records)
        caution(&(struct place){file.file, dump->refused_line, 0},
                "one run of dmpmqlog dumped nothing, as the queue manager was running (AMQ7005)");
    if (dump->refused_line && !dump->has_records)
        failure(&(struct place){file.file, dump->refused_line, 0},
                "the queue manager is running, so dmpmqlog dumped nothing (AMQ7005): stop it with "
                "endmqm, or dump a copy of its log with a dummy queue manager; see GETTING A DUMP "
                "in mqlog(7)");
    else if (!dump->has_records && unknown.line)
        refuse_stray_text(dump);
    else if (!dump->has_records)
        failure(&file,
                "the dump holds no log record: check the start (-n, -s or -b) given to dmpmqlog");
    else if (dump->is_open)
        notify_symptom(&why_texts[WHY_CUT], SEVERITY_CAUTION, &file,
                       "the dump has no closing message (AMQ7702), so it may be cut short");
    if (dump->has_records && unknown.line && !dump->maker->told_of_skipping)
        caution(&unknown, "skipped text outside the records, such as the words of a ticket, or the "
                          "rest of a record that was cut");
}

static bool is_of_hex_line(char c)
{
    return c == ' ' || c == ':' || is_digit(c) || (c >= 'A' && c <= 'F');
}

/* Such a line has not been retyped, and the text beside its hex is the message's own. */
static bool starts_as_hex(struct span line)
{
    return is_digit(line.ptr[0]) && span_all(span_first(line, sizeof "00000:  41"), is_of_hex_line);
}

void dump_read(struct row_maker *maker, struct source *source)
{
    struct dump dump = {.maker = maker, .source = source, .record.vocabulary = &maker->vocabulary};
    struct buf copy = {0}, held = {0};

    for (struct span line; text_line(source, INPUT_DUMP, &line);) {
        if (line.len == 0)
            continue;
        /* Until a put has been seen, data_follows may move the source's buffer under the line. */
        if (!dump.has_puts_with_data && !dump.has_puts_without_data) {
            buf_set(&held, line);
            line = buf_span(&held);
        }
        dump.told_of_colour = dump.told_of_colour || warn_of_colour(here(&dump), line);
        read_line(&dump, starts_as_hex(line) ? line : retyped_undo(&copy, line));
    }
    end_record(&dump, !dump.ended, end_of_run(&dump));
    report_ending(&dump);
    buf_free(&copy);
    buf_free(&held);
    buf_free(&dump.notice);
    record_free(&dump.record);
    shapes_free(&dump.shapes);
}
